#include "problems/queens/job/sweep.h"

#include <google/protobuf/any.pb.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "common/util/atomic_file.h"
#include "common/util/log.h"
#include "common/util/status.h"
#include "common/util/words.h"
#include "problems/queens/job/answers.h"
#include "problems/queens/job/kernel.h"
#include "problems/queens/job/passes.h"

namespace dragnet::queens {
namespace {

// Empty if the record is malformed.
v1::QueensAnswer BoardIn(std::string_view record) {
  v1::QueensAnswer answer;
  if (!answer.ParseFromArray(record.data(), static_cast<int>(record.size()))) answer.Clear();
  return answer;
}

class SweepJob : public Job {
 public:
  explicit SweepJob(v1::QueensOptions options) : options_(std::move(options)) {}

  std::string title() const override {
    return fmt::format("queens {}x{} to {}", options_.rows(), options_.columns(),
                       BoardName({static_cast<int>(options_.last_rows()),
                                  static_cast<int>(options_.last_columns()), options_.torus()})) +
           TitleFlags(options_);
  }

  std::unique_ptr<Planner> NewPlanner() const override { return NewSweepPlanner(options_); }

  absl::StatusOr<std::unique_ptr<Kernel>> NewKernel(const KernelOptions& options) const override {
    return NewQueensKernel(options_, options.simd);
  }

  absl::Status Check(std::string_view pass_input, uint64_t /*item*/, std::string_view record,
                     BlockReader& /*blocks*/) const override {
    return CheckPlacement(options_, pass_input, record);
  }

  std::string WhyNoItems(std::string_view pass_input) const override {
    return WhyNoPlacements(options_, pass_input);
  }

  bool prints_records() const override { return true; }

  std::string RecordLine(std::string_view record) const override {
    return Verdict(options_, BoardIn(record)) + '.';
  }

  void RecordJson(std::string_view record, Json& object) const override {
    const v1::QueensAnswer answer = BoardIn(record);
    AddAnswerFields(options_, answer, object);
    object["core_seconds"] = answer.core_seconds();
  }

  absl::Status AnswerJson(const google::protobuf::Any& any, Json& object) const override {
    v1::QueensSweepAnswer answer;
    DRAGNET_RETURN_IF_ERROR(Unpack(any, answer));
    object["boards"] = answer.boards();
    object["given_up"] = answer.given_up();
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> AnswerText(const google::protobuf::Any& any,
                                         const Display& /*display*/) const override {
    v1::QueensSweepAnswer answer;
    DRAGNET_RETURN_IF_ERROR(Unpack(any, answer));
    return fmt::format("{}{}.\n", Counted(answer.boards(), "board"),
                       answer.given_up() > 0
                           ? fmt::format(", of which {} ran out of time", answer.given_up())
                           : "");
  }

 private:
  const v1::QueensOptions options_;
};

}  // namespace

absl::Status CheckSweep(const v1::QueensOptions& options) {
  if (!IsSweep(options)) {
    return options.last_columns() == 0 && !options.squares_only() && options.each_seconds() == 0
               ? absl::OkStatus()
               : BadInput("a sweep needs last_rows");
  }
  if (options.last_rows() < options.rows() || options.last_columns() < options.columns() ||
      std::max(options.last_rows(), options.last_columns()) > kMaxSide) {
    return BadInput("a sweep's sides must rise, to at most {}", kMaxSide);
  }
  if (options.squares_only() &&
      (options.rows() != options.columns() || options.last_rows() != options.last_columns())) {
    return BadInput("a sweep of square boards must begin and end with one");
  }
  if (!std::isfinite(options.each_seconds()) || options.each_seconds() < 0) {
    return BadInput("the time for each board must be a number of seconds");
  }
  if (options.each_seconds() > 0 && options.queens() != 0) {
    return BadInput("--each gives bounds on the fewest queens, so it does not go with --queens");
  }
  if (options.unique() || options.certify()) {
    return BadInput("--unique and --certify are for one board, and not for a sweep");
  }
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Job>> OpenSweep(v1::QueensOptions options) {
  for (const auto& [rows, columns] : BoardsOf(options)) {
    DRAGNET_RETURN_IF_ERROR(
        CheckVariant(QuestionOf(OptionsForBoard(options, rows, columns, false), 0)));
  }
  // A method that does not fit the largest board at all is refused now, and not after the others.
  DRAGNET_RETURN_IF_ERROR(
      MakePass(OptionsForBoard(options, static_cast<int>(options.last_rows()),
                               static_cast<int>(options.last_columns()), options.first()),
               std::max(1, static_cast<int>(options.queens())))
          .status());
  return std::make_unique<SweepJob>(std::move(options));
}

std::vector<graphs::Sides> BoardsOf(const v1::QueensOptions& sweep) {
  return graphs::BoardRange{
      .first = {static_cast<int>(sweep.rows()), static_cast<int>(sweep.columns())},
      .last = {static_cast<int>(sweep.last_rows()), static_cast<int>(sweep.last_columns())},
      .squares = sweep.squares_only()}
      .Boards();
}

absl::Status WriteBfile(const std::string& column, bool by_rows, const OutputReader& read,
                        const std::string& path) {
  DRAGNET_ASSIGN_OR_RETURN(const auto file, AtomicFile::Create(path));
  bool ended = false;
  DRAGNET_RETURN_IF_ERROR(read([&](std::string_view record) {
    const v1::QueensAnswer board = BoardIn(record);
    if (ended) return absl::OkStatus();
    ended = board.has_at_least();
    if (ended || (column == "queens" && board.example().empty())) {
      LogWarning("{}x{} {}", board.rows(), board.columns(),
                 ended ? "ran out of time, so the b-file ends before it"
                       : "has no placement, and so no line");
      return absl::OkStatus();
    }
    const uint64_t value = column == "queens"      ? board.queens()
                           : column == "solutions" ? board.solutions()
                                                   : board.classes();
    return file->Write(fmt::format("{} {}\n", by_rows ? board.rows() : board.columns(), value));
  }));
  return file->Commit();
}

}  // namespace dragnet::queens
