// `mnk solve` by the prover. An item is a question and a node budget, and its record is a finding.
#include <memory>
#include <utility>

#include "common/status.h"
#include "problems/mnk/job/checker.h"
#include "problems/mnk/job/game_job.h"
#include "problems/mnk/job/proof_messages.h"
#include "problems/mnk/job/proof_planner.h"

namespace dragnet::mnk {
namespace {

class ProofRunner final : public ItemRunner {
 public:
  ProofRunner(const Position& position, Prover& prover, v1::MnkProofPass pass)
      : position_(position), prover_(prover), pass_(std::move(pass)) {}

  absl::Status Run(uint64_t item, ItemSink& sink) override {
    DRAGNET_ASSIGN_OR_RETURN(const Question question, QuestionOfItem(position_, pass_, item));
    const Finding finding = prover_.Prove(
        question,
        {.nodes = pass_.items(static_cast<int>(item)).node_budget(), .stop = &sink.stop()});
    sink.CountNodes(finding.nodes);
    sink.AddRecord(ToProto(finding).SerializeAsString());
    return absl::OkStatus();
  }

 private:
  const Position& position_;
  Prover& prover_;
  const v1::MnkProofPass pass_;
};

// Holds the table, which stays warm from pass to pass.
class ProofKernel final : public Kernel {
 public:
  ProofKernel(const Position& position, std::unique_ptr<Prover> prover)
      : position_(position), prover_(std::move(prover)) {}

  absl::StatusOr<std::unique_ptr<ItemRunner>> NewRunner(std::string_view pass_input) override {
    DRAGNET_ASSIGN_OR_RETURN(v1::MnkProofPass pass, ParseProofPass(pass_input));
    return std::make_unique<ProofRunner>(position_, *prover_, std::move(pass));
  }

 private:
  const Position& position_;
  const std::unique_ptr<Prover> prover_;
};

class ProofJob final : public GameJob {
 public:
  using GameJob::GameJob;

  std::unique_ptr<Planner> NewPlanner() const override { return NewProofPlanner(*this); }

  absl::StatusOr<std::unique_ptr<Kernel>> NewKernel(const KernelOptions& kernel) const override {
    DRAGNET_ASSIGN_OR_RETURN(auto prover, Prover::Create(game(), {kernel.simd, memory()}));
    return std::make_unique<ProofKernel>(position(), std::move(prover));
  }

  absl::Status Check(std::string_view pass_input, uint64_t item, std::string_view record,
                     BlockReader& /*blocks*/) const override {
    DRAGNET_ASSIGN_OR_RETURN(const v1::MnkProofPass pass, ParseProofPass(pass_input));
    DRAGNET_ASSIGN_OR_RETURN(const Question question, QuestionOfItem(position(), pass, item));
    DRAGNET_ASSIGN_OR_RETURN(const Finding finding, ParseFinding(record));
    return CheckFinding(question, finding);
  }
};

}  // namespace

std::unique_ptr<Job> NewProofJob(const v1::MnkOptions& options, const Position& position) {
  return std::make_unique<ProofJob>(options, position);
}

}  // namespace dragnet::mnk
