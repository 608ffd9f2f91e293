// hunt: the planner emits each find, packed and in minlex form.

#include <absl/container/flat_hash_set.h>
#include <google/protobuf/any.pb.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>
#include <vector>

#include "common/util/status.h"
#include "common/util/words.h"
#include "problems/sudoku/grid/canon.h"
#include "problems/sudoku/hunt/climber.h"
#include "problems/sudoku/hunt/hunt_planner.h"
#include "problems/sudoku/hunt/hunt_records.h"
#include "problems/sudoku/hunt/hunt_strategy.h"
#include "problems/sudoku/job/jobs.h"
#include "problems/sudoku/job/puzzle_blocks.h"
#include "problems/sudoku/search/expander.h"
#include "problems/sudoku/solver/batch.h"
#include "problems/sudoku/solver/plain_solver.h"

namespace dragnet::sudoku {
namespace {

class HuntRunner final : public ItemRunner {
 public:
  HuntRunner(int target, std::string_view puzzles, SimdLevel level,
             std::shared_ptr<Expander> expander)
      : target_(target), puzzles_(puzzles), expander_(std::move(expander)) {
    if (AsksForPromises(puzzles)) climber_.emplace(level);
  }

  absl::Status Run(uint64_t item, ItemSink& sink) override {
    const std::optional<Grid> puzzle =
        item < puzzles_.size() / kPackedSize
            ? UnpackGrid(puzzles_.substr(item * kPackedSize, kPackedSize))
            : std::nullopt;
    if (!puzzle) return Failure("the pass has no puzzle {}", item);
    const int clues = CountClues(*puzzle);
    const bool may_climb = climber_ && clues >= TwinSearch::kFewestClues;
    const std::vector<Grid> solutions =
        may_climb ? PlainSolutions(*puzzle, 2) : std::vector<Grid>();
    const Expansion expansion = ExpansionFor(clues, solutions.size() > 1, target_);
    const bool climbed = may_climb && expansion.by_twins && Climb(*puzzle, solutions, sink);
    const auto neighbours =
        ExpandForHunt(*expander_, *puzzle, climbed ? expansion.after_twins : expansion.moves,
                      target_, sink.stop());
    if (!neighbours) return absl::OkStatus();
    for (const Grid& neighbour : *neighbours) sink.AddRecord(BytesOf(Pack(neighbour)));
    sink.CountNodes(expander_->TakeGuesses());
    return absl::OkStatus();
  }

 private:
  bool Climb(const Grid& puzzle, std::span<const Grid> solutions, ItemSink& sink) {
    const auto entries = climber_->Expand(puzzle, solutions, target_, sink.stop());
    if (!entries) return false;
    for (const PoolEntry& entry : *entries) {
      std::string record;
      AppendPacked(entry.puzzle, record);
      record += static_cast<char>(entry.promise);
      if (entry.loose) record += kLooseMark;
      sink.AddRecord(record);
    }
    return true;
  }

  int target_;
  std::string puzzles_;
  std::shared_ptr<Expander> expander_;
  std::optional<Climber> climber_;
};

class HuntJob final : public SudokuJob {
 public:
  using SudokuJob::SudokuJob;

  std::string title() const override {
    return fmt::format("sudoku hunt for {} clues", options_.clues());
  }
  std::string records_field() const override { return "puzzles"; }

  std::unique_ptr<Planner> NewPlanner() const override { return NewHuntPlanner(options_); }

  absl::StatusOr<std::unique_ptr<Kernel>> NewKernel(const KernelOptions& kernel) const override {
    const auto lender = std::make_shared<ExpanderLender>(kernel.simd);
    return MakeKernel([this, lender,
                       level = kernel.simd](std::string_view pass_input) -> RunnerOrError {
      return std::make_unique<HuntRunner>(options_.clues(), pass_input, level, lender->Borrow());
    });
  }

  absl::Status Check(std::string_view /*pass_input*/, uint64_t /*item*/, std::string_view record,
                     BlockReader& /*blocks*/) const override {
    const HuntRecord parts(record);
    if (!parts.loose) return CheckMinimalRecord(parts.packed, /*in_minlex_form=*/true).status();
    const std::optional<Grid> puzzle = UnpackGrid(parts.packed);
    if (puzzle && PlainIsLoose(*puzzle, TwinSearch::kMostSolutions)) return absl::OkStatus();
    return Failure("the record is not a puzzle with a few solutions and no redundant clue");
  }

  // The planner fails the hunt if its plain code refutes a new puzzle of a record class. Old ones
  // come again and again, so here the fast code keeps a bad worker from causing that.
  absl::Status CheckResult(std::string_view pass_input, Range /*items*/,
                           std::string_view packed_records) const override {
    std::vector<Grid> rare;
    DRAGNET_RETURN_IF_ERROR(ForEachRecord(packed_records, [&](uint64_t item, auto record) {
      const HuntRecord parts(record);
      const std::optional<Grid> puzzle = UnpackGrid(parts.packed);
      if (!puzzle) return Failure("a record of item {} is not a packed puzzle", item);
      const int clues = CountClues(*puzzle);
      const bool may_be_loose = AsksForPromises(pass_input) && clues >= TwinSearch::kFewestClues &&
                                clues <= TwinSearch::kMostClues + 1;
      if (parts.loose && !may_be_loose) {
        return Failure("item {} cannot lead to a loose puzzle of {} clues", item, clues);
      }
      if (!parts.loose && IsRecordClass(clues)) rare.push_back(*puzzle);
      return absl::OkStatus();
    }));
    if (rare.empty()) return absl::OkStatus();
    const auto verdicts = CheckAll(*MakeSolver(BestSimdLevel()), StopFlag(), rare).value();
    Minlexer minlexer(BestSimdLevel());
    for (size_t i = 0; i < rare.size(); ++i) {
      if (verdicts[i] == Verdict::kMinimal && minlexer.Minlex(rare[i]) == rare[i]) continue;
      return Failure("{} is not a minimal puzzle in minlex form", ToText(rare[i]));
    }
    return absl::OkStatus();
  }

  // The output is distinct puzzles of the size sought, and the answer counts all that was saved.
  absl::Status ConfirmAnswer(const google::protobuf::Any& packed,
                             Evidence& evidence) const override {
    absl::flat_hash_set<PackedGrid> finds;
    DRAGNET_RETURN_IF_ERROR(evidence.ReadOutput([&](std::string_view record) {
      const Grid find = UnpackGrid(record).value_or(Grid{});
      if (std::cmp_not_equal(CountClues(find), options_.clues())) {
        return Failure("the find {} does not have {} clues", ToText(find), options_.clues());
      }
      return finds.insert(Pack(find)).second ? absl::OkStatus()
                                             : Failure("the find {} is there twice", ToText(find));
    }));
    if (packed.type_url().empty()) return absl::OkStatus();
    v1::SudokuAnswer answer;
    DRAGNET_RETURN_IF_ERROR(Unpack(packed, answer));
    if (answer.count() != finds.size()) {
      return Failure("it claims {}, and has {}", Counted(answer.count(), "find"),
                     WithCommas(finds.size()));
    }
    std::map<uint32_t, int64_t> excess;  // by clues
    DRAGNET_RETURN_IF_ERROR(evidence.ReadEmitted([&](std::string_view record) {
      ++excess[CountClues(UnpackGrid(record).value_or(Grid{}))];
      return absl::OkStatus();
    }));
    for (const v1::SudokuLevel& level : answer.levels()) excess[level.clues()] -= level.saved();
    for (const auto& [clues, puzzles] : excess) {
      // A find beyond --count is emitted again when a later run reports it.
      if (puzzles == 0 || (puzzles > 0 && clues == options_.clues())) continue;
      return Failure("it has {} puzzles of {} clues than it claims to have saved",
                     puzzles > 0 ? "more" : "fewer", clues);
    }
    return absl::OkStatus();
  }

  // Puzzles of other sizes are emitted too, as seeds for later hunts.
  absl::Status CheckEmitted(std::string_view record) const override {
    return CheckMinimalRecord(record, /*in_minlex_form=*/true).status();
  }

  AuditScope audit_scope() const override { return {.keeps_ledger = false}; }

  bool Continues(const google::protobuf::Any& earlier) const override {
    v1::SudokuOptions options;
    return earlier.UnpackTo(&options) && options.command() == v1::SUDOKU_COMMAND_HUNT &&
           options.clues() == options_.clues();
  }

 private:
  void AddJson(const v1::SudokuAnswer& answer, Json& object) const override {
    object["clues"] = options_.clues();
    object["reason"] = answer.reason();
    object["dropped"] = answer.dropped();
    Json& pool = object["pool"] = Json::array();
    for (const v1::SudokuLevel& level : answer.levels()) {
      pool.push_back({{"clues", level.clues()},
                      {"waiting", level.waiting()},
                      {"expanded", level.expanded()},
                      {"saved", level.saved()},
                      {"first_seconds", std::round(level.first_seconds() * 1000) / 1000}});
    }
  }

  std::string Summary(const v1::SudokuAnswer& answer) const override {
    constexpr std::string_view kRow = "\n{:>5} {:>13} {:>13} {:>9}  {}";
    std::string text =
        fmt::format("{} of {} clues", Counted(answer.count(), "minimal puzzle"), options_.clues());
    text += fmt::format(kRow, "clues", "waiting", "expanded", "saved", "first after");
    for (const v1::SudokuLevel& level : answer.levels()) {
      text += fmt::format(kRow, level.clues(), WithCommas(level.waiting()),
                          WithCommas(level.expanded()), WithCommas(level.saved()),
                          Duration(level.first_seconds()));
    }
    if (answer.dropped() > 0) {
      text += fmt::format("\n{} dropped to keep within --memory and --disk",
                          Counted(answer.dropped(), "puzzle"));
    }
    if (answer.reason() == "full") text += "\nThe pool is full: raise --memory or --disk to go on";
    return text;
  }
};

}  // namespace

JobOrError OpenHuntJob(v1::SudokuOptions options) {
  if (options.clues() < kFewestHuntedClues || options.clues() > kMostHuntedClues) {
    return BadInput("--clues must be from {} to {}", kFewestHuntedClues, kMostHuntedClues);
  }
  if (!std::isfinite(options.time()) || options.time() < 0)
    return BadInput("--time must be above zero");
  if (options.memory() > kMostPoolMib || options.disk() > kMostPoolMib) {
    return BadInput("--memory and --disk must be at most {} MiB", kMostPoolMib);
  }
  DRAGNET_RETURN_IF_ERROR(ValidatePuzzles(options.puzzles(), /*sorted=*/false, "puzzles"));
  DRAGNET_RETURN_IF_ERROR(ValidatePuzzles(options.known(), /*sorted=*/true, "known"));
  return std::make_unique<HuntJob>(std::move(options));
}

}  // namespace dragnet::sudoku
