#include "sdk/shipped/problem.h"

#include <google/protobuf/any.pb.h>

#include <nlohmann/json.hpp>

#include "common/programs/shipping.h"
#include "common/util/json_text.h"
#include "common/util/printable.h"
#include "common/util/program.h"
#include "common/util/status.h"
#include "sdk/outlined_job.h"
#include "sdk/shipped/kernel.h"

namespace dragnet::sdk {
namespace {

bool IsSound(const v1::CustomOutline& outline) {
  const Json arguments = ParseJson(outline.arguments_json(), /*deepest=*/1);
  return arguments.is_object() &&
         std::ranges::none_of(arguments, [](const Json& value) { return value.is_structured(); }) &&
         outline.title() == Printable(outline.title(), outline.title().size()) &&
         outline.has_items() && outline.items() <= kMaxItems && outline.node_budget() > 0 &&
         v1::CustomGoal_IsValid(outline.goal()) &&
         (outline.tree() || outline.goal() == v1::CUSTOM_GOAL_ALL) &&
         std::cmp_less_equal(outline.counters_size() + outline.histograms_size(), kMaxSums);
}

class ShippedJob final : public OutlinedJob {
 public:
  ShippedJob(v1::ShippedOptions options, std::unique_ptr<Job> own)
      : OutlinedJob(options.outline()), options_(std::move(options)), own_(std::move(own)) {}

  bool runs_programs() const override { return true; }

  absl::StatusOr<std::unique_ptr<Kernel>> NewKernel(const KernelOptions& options) const override {
    return NewShippedKernel(options_, has_plain_twin_, options);
  }

  absl::Status Check(std::string_view pass_input, uint64_t item, std::string_view record,
                     BlockReader& blocks) const override {
    return own_ != nullptr ? own_->Check(pass_input, item, record, blocks)
                           : OutlinedJob::Check(pass_input, item, record, blocks);
  }

  AuditScope audit_scope() const override {
    AuditScope scope = OutlinedJob::audit_scope();
    scope.has_plain_twin = has_plain_twin_;
    return scope;
  }

 private:
  // A coordinator runs no program, so it leaves this to the one on the worker.
  absl::Status CheckLine(std::string_view line, std::optional<int64_t> /*value*/,
                         BlockReader& /*blocks*/) const override {
    return line.find('\n') == std::string_view::npos ? absl::UnimplementedError("")
                                                     : Failure("a record is not one line");
  }

  const v1::ShippedOptions options_;
  const std::unique_ptr<Job> own_;
  mutable std::atomic<bool> has_plain_twin_ = false;
};

class ShippedProblem final : public Problem {
 public:
  explicit ShippedProblem(std::shared_ptr<const Problem> own) : own_(std::move(own)) {}

  std::string name() const override { return kShippedProblem; }
  uint32_t version() const override { return 1; }
  bool runs_programs() const override { return true; }
  void AddCommands(Command& /*root*/) const override {}

  absl::StatusOr<std::unique_ptr<Job>> Open(const google::protobuf::Any& any) const override {
    v1::ShippedOptions options;
    DRAGNET_RETURN_IF_ERROR(Unpack(any, options));
    DRAGNET_RETURN_IF_ERROR(CheckShippedFiles({options.program()}));
    if (!IsSound(options.outline())) return BadInput("the shipped program's outline is malformed");
    std::unique_ptr<Job> own;
    if (own_ != nullptr && options.program().sha256() == ProgramHash()) {
      google::protobuf::Any own_options;
      own_options.PackFrom(options.options());
      DRAGNET_ASSIGN_OR_RETURN(own, own_->Open(own_options));
    }
    return std::make_unique<ShippedJob>(std::move(options), std::move(own));
  }

 private:
  const std::shared_ptr<const Problem> own_;
};

}  // namespace

std::shared_ptr<const Problem> NewShippedProblem(std::shared_ptr<const Problem> own) {
  return std::make_shared<ShippedProblem>(std::move(own));
}

}  // namespace dragnet::sdk
