#include "problems/sudoku/hunt/hunt_planner.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "common/util/hash.h"
#include "common/util/status.h"
#include "common/util/words.h"
#include "problems/sudoku/grid/canon.h"
#include "problems/sudoku/hunt/climber.h"
#include "problems/sudoku/hunt/crowding.h"
#include "problems/sudoku/hunt/hunt_records.h"
#include "problems/sudoku/hunt/hunt_strategy.h"
#include "problems/sudoku/hunt/pool.h"
#include "problems/sudoku/job/jobs.h"
#include "problems/sudoku/job/puzzle_blocks.h"
#include "problems/sudoku/solver/generator.h"

namespace dragnet::sudoku {
namespace {

constexpr uint32_t kHuntSnapshotVersion = 1;
// For each thread. Less would leave threads waiting for a commit, and more would spend their time
// on puzzles that were the best a while ago.
constexpr double kSecondsPerPass = 0.1;
constexpr double kSecondsLeased = 0.3;
constexpr size_t kFewestLeased = 2;
// Bounds the snapshot, which holds them.
constexpr size_t kMostLeased = 16'384;
constexpr uint64_t kRandomPuzzlesAtOnce = 8;
// For each number of clues on the way to the target.
constexpr uint64_t kMostSteppingStonesSaved = 1000;
constexpr uint8_t kPromiseOfSeeds = 128;
constexpr size_t kSearchedTwinsRemembered = 1 << 16;
constexpr int kMostCensuses = 96;
constexpr double kLeastCensusSeconds = 0.1;

class HuntPlanner final : public Planner {
 public:
  explicit HuntPlanner(const v1::SudokuOptions& options)
      : options_(options), target_(options.clues()), known_(options.known()) {}

  absl::Status Start(PlannerHost& host) override { return Begin(host); }

  absl::Status Resume(PlannerHost& host, std::string_view snapshot) override {
    if (!state_.ParseFromArray(snapshot.data(), snapshot.size()) ||
        state_.version() != kHuntSnapshotVersion) {
      return absl::DataLossError("the hunt's snapshot is damaged or from a later release");
    }
    for (const auto& leased : state_.leased()) {
      DRAGNET_ASSIGN_OR_RETURN(const Grid puzzle, PuzzleIn(leased.puzzle()));
      Lease(leased.pass(), leased.item(),
            {puzzle, static_cast<uint8_t>(leased.promise()), leased.loose()});
    }
    for (const v1::SudokuLevel& level : state_.so_far().levels()) levels_[level.clues()] = level;
    return Begin(host);
  }

  absl::StatusOr<std::string> Save() override {
    DRAGNET_ASSIGN_OR_RETURN(const PoolMark mark, pool_->Sync());
    state_.set_version(kHuntSnapshotVersion);
    state_.set_pool_generation(mark.generation);
    state_.set_pool_bytes(mark.bytes);
    state_.clear_leased();
    for (const auto& [place, entry] : leased_) {
      auto& leased = *state_.add_leased();
      leased.set_pass(place.first);
      leased.set_item(place.second);
      AppendPacked(entry.puzzle, *leased.mutable_puzzle());
      leased.set_promise(entry.promise);
      leased.set_loose(entry.loose);
    }
    UpdateAnswer();
    return state_.SerializeAsString();
  }

  absl::Status OnResult(PlannerHost& host, PassId pass, Range items, const Totals& totals,
                        std::string_view packed_records) override {
    if (finished()) return absl::OkStatus();
    // Those that come with no promise of their own get one from their parent.
    std::map<uint64_t, std::vector<Grid>> neighbours;
    DRAGNET_RETURN_IF_ERROR(
        ForEachRecord(packed_records, [&](uint64_t item, std::string_view bytes) {
          const HuntRecord record(bytes);
          DRAGNET_ASSIGN_OR_RETURN(const Grid puzzle, PuzzleIn(record.packed));
          if (record.promise)
            return DiscoverByClimbing(host, {puzzle, *record.promise, record.loose});
          neighbours[item].push_back(puzzle);
          return absl::OkStatus();
        }));
    for (uint64_t item = items.begin; item < items.end; ++item) {
      const auto parent = leased_.extract({pass, item});
      if (parent.empty())
        return Failure("the hunt has no record of item {} of pass {}", item, pass);
      const int clues = CountClues(parent.mapped().puzzle);
      leased_seconds_ -= SecondsFor(parent.mapped());
      crowding_.CountExpanded(parent.mapped().puzzle);
      if (!parent.mapped().loose) CountExpanded(host, parent.mapped().puzzle);
      std::vector<Grid>& fresh = neighbours[item];
      std::erase_if(fresh, [&](const Grid& puzzle) { return pool_->Knows(puzzle); });
      const uint8_t promise = PromiseOfNeighbours(clues, fresh, target_);
      for (const Grid& puzzle : fresh) DRAGNET_RETURN_IF_ERROR(Discover(host, {puzzle, promise}));
    }
    answer().set_nodes(answer().nodes() + totals.nodes);
    return Advance(host);
  }

  absl::Status OnPassComplete(PlannerHost& host, PassId /*pass*/,
                              const Totals& /*totals*/) override {
    return Advance(host);
  }

  absl::Status OnTick(PlannerHost& host) override { return Advance(host); }

  Progress Report(const Progress& /*open_passes*/) const override {
    Progress progress = {.stage = fmt::format("{} found", WithCommas(state_.so_far().count()))};
    if (options_.count() > 0) progress.fraction = 1.0 * state_.so_far().count() / options_.count();
    if (options_.time() > 0) {
      progress.fraction = std::max(progress.fraction, elapsed_ / options_.time());
      progress.seconds_left = std::max(0.0, options_.time() - elapsed_);
    }
    progress.fraction = std::min(progress.fraction, 1.0);
    std::map<int, int> nearest;
    for (const auto& [clues, level] : levels_) nearest[Remoteness(clues, target_)] = clues;
    for (int shown = 0; const auto& [remoteness, clues] : nearest) {
      if (++shown > 3 || pool_ == nullptr) break;
      const uint64_t waiting = pool_->waiting(clues) + LeasedWith(clues);
      const uint64_t all = levels_.at(clues).expanded() + waiting;
      progress.stage +=
          fmt::format("; {} clues: {} ({} waiting)", clues, WithCommas(all), WithCommas(waiting));
    }
    if (pool_ != nullptr) {
      const auto so_far = std::make_shared<v1::SudokuAnswer>(state_.so_far());
      *so_far->add_history() = Census(state_.start_seconds() + elapsed_);
      progress.so_far = so_far;
    }
    return progress;
  }

 private:
  static absl::StatusOr<Grid> PuzzleIn(std::string_view bytes) {
    const std::optional<Grid> puzzle = UnpackGrid(bytes);
    if (!puzzle) return Failure("the hunt was given something that is not a packed puzzle");
    return *puzzle;
  }

  v1::SudokuAnswer& answer() { return *state_.mutable_so_far(); }
  bool finished() const { return !state_.so_far().reason().empty(); }
  bool has_enough() const {
    return options_.count() > 0 && state_.so_far().count() >= options_.count();
  }

  double SecondsFor(const PoolEntry& entry) const {
    return ExpansionFor(CountClues(entry.puzzle), entry.loose, target_).seconds;
  }

  uint64_t LeasedWith(int clues) const {
    return std::count_if(leased_.begin(), leased_.end(), [&](const auto& leased) {
      return !leased.second.loose && CountClues(leased.second.puzzle) == clues;
    });
  }

  v1::SudokuCensus Census(double seconds) const {
    v1::SudokuCensus census;
    census.set_seconds(seconds);
    auto& puzzles = *census.mutable_puzzles();
    for (const auto& [clues, level] : levels_) {
      puzzles[clues] = level.expanded() + pool_->waiting(clues);
    }
    for (const auto& [place, entry] : leased_) {
      if (!entry.loose) ++puzzles[CountClues(entry.puzzle)];
    }
    return census;
  }

  // The history is in every snapshot, so a full one loses the census that it would miss least.
  void AddToHistory(double seconds) {
    auto& history = *answer().mutable_history();
    *history.Add() = Census(seconds);
    if (history.size() <= kMostCensuses) return;
    const auto gap = [&](int i) { return history[i + 1].seconds() - history[i - 1].seconds(); };
    int least = 1;
    for (int i = 2; i + 1 < history.size(); ++i) {
      if (gap(i) < gap(least)) least = i;
    }
    history.erase(history.begin() + least);
  }

  bool IsCensusDue(double seconds) const {
    const auto& history = state_.so_far().history();
    return history.empty() || seconds - history.rbegin()->seconds() >=
                                  std::max(kLeastCensusSeconds, seconds / kMostCensuses);
  }

  absl::Status Begin(PlannerHost& host) {
    DRAGNET_ASSIGN_OR_RETURN(const std::filesystem::path directory, host.Directory());
    const auto bytes = [](uint64_t mib, uint64_t usual) { return (mib == 0 ? usual : mib) << 20; };
    const PoolLimits limits = {bytes(options_.memory(), kDefaultPoolMemoryMib),
                               bytes(options_.disk(), kDefaultPoolDiskMib)};
    DRAGNET_ASSIGN_OR_RETURN(pool_, Pool::Open(directory, target_, limits,
                                               {state_.pool_generation(), state_.pool_bytes()}));
    dropped_before_ = answer().dropped();

    // A restart goes on with the time that was left, and a new run gets all of its own.
    const std::string options_hash = Sha256({options_.SerializeAsString()});
    if (finished() || options_hash != state_.options_hash())
      state_.set_start_seconds(host.seconds());
    state_.set_options_hash(options_hash);
    answer().clear_reason();

    DRAGNET_RETURN_IF_ERROR(AddSeeds(host));
    for (const std::string& packed : std::exchange(*state_.mutable_surplus(), {})) {
      DRAGNET_ASSIGN_OR_RETURN(const Grid puzzle, PuzzleIn(packed));
      DRAGNET_ASSIGN_OR_RETURN(const bool is_known, known_.Contains(puzzle, host));
      if (!is_known) DRAGNET_RETURN_IF_ERROR(ReportFind(host, packed));
    }
    return Advance(host);
  }

  absl::Status AddSeeds(PlannerHost& host) {
    const std::string hash = Sha256({options_.puzzles().SerializeAsString()});
    if (hash == state_.seeds_hash()) return absl::OkStatus();
    const uint8_t promise = Climbs(target_) ? kHighestPromise : kPromiseOfSeeds;
    PuzzleCursor seeds(options_.puzzles(), host);
    for (uint64_t i = 0; i < seeds.list().count() && !pool_->full(); ++i) {
      DRAGNET_ASSIGN_OR_RETURN(const Grid seed, seeds.At(i));
      DRAGNET_RETURN_IF_ERROR(pool_->Add({seed, promise}).status());
      LevelOf(host, CountClues(seed));
    }
    if (!pool_->full()) state_.set_seeds_hash(hash);
    return absl::OkStatus();
  }

  v1::SudokuLevel& LevelOf(PlannerHost& host, int clues) {
    const auto [level, is_new] = levels_.try_emplace(clues);
    if (is_new) level->second.set_first_seconds(host.seconds());
    return level->second;
  }

  bool IsWorthSaving(int clues, const v1::SudokuLevel& level) const {
    if (clues == target_ || IsRecordClass(clues)) return true;
    const auto is_nearer = [&](const auto& other) {
      return Remoteness(other.first, target_) < Remoteness(clues, target_);
    };
    return level.saved() < kMostSteppingStonesSaved &&
           std::none_of(levels_.begin(), levels_.end(), is_nearer);
  }

  absl::Status Discover(PlannerHost& host, const PoolEntry& entry) {
    DRAGNET_ASSIGN_OR_RETURN(const bool is_new, pool_->Add(entry));
    return is_new && !entry.loose ? SaveIfWorthy(host, entry.puzzle) : absl::OkStatus();
  }

  absl::Status DiscoverByClimbing(PlannerHost& host, PoolEntry entry) {
    if (entry.promise == kAlreadyExpanded && !entry.loose)
      return DiscoverExpanded(host, entry.puzzle);
    entry.promise = std::max(1, entry.promise - crowding_.PromiseLost(entry.puzzle));
    return Discover(host, entry);
  }

  absl::Status DiscoverExpanded(PlannerHost& host, const Grid& puzzle) {
    DRAGNET_ASSIGN_OR_RETURN(const bool is_new, pool_->Remember(puzzle));
    if (!is_new) {
      const uint64_t fingerprint = Fingerprint(puzzle);
      searched_twins_[fingerprint % kSearchedTwinsRemembered] = fingerprint;
      return absl::OkStatus();
    }
    CountExpanded(host, puzzle);
    return SaveIfWorthy(host, puzzle);
  }

  bool WasSearchedAsTwin(const Grid& puzzle) const {
    const uint64_t fingerprint = Fingerprint(puzzle);
    return searched_twins_[fingerprint % kSearchedTwinsRemembered] == fingerprint;
  }

  void CountExpanded(PlannerHost& host, const Grid& puzzle) {
    v1::SudokuLevel& level = LevelOf(host, CountClues(puzzle));
    level.set_expanded(level.expanded() + 1);
  }

  absl::Status SaveIfWorthy(PlannerHost& host, const Grid& puzzle) {
    const int clues = CountClues(puzzle);
    v1::SudokuLevel& level = LevelOf(host, clues);
    if (!IsWorthSaving(clues, level)) return absl::OkStatus();
    DRAGNET_ASSIGN_OR_RETURN(const bool is_known, known_.Contains(puzzle, host));
    if (is_known) return absl::OkStatus();
    const PackedGrid packed = Pack(puzzle);
    // These are the finds that people publish, and rare enough to check every one.
    if (IsRecordClass(clues)) {
      DRAGNET_RETURN_IF_ERROR(
          CheckMinimalRecord(BytesOf(packed), /*in_minlex_form=*/true).status());
    }
    level.set_saved(level.saved() + 1);
    if (clues != target_ || has_enough()) DRAGNET_RETURN_IF_ERROR(host.EmitAside(BytesOf(packed)));
    return clues == target_ ? ReportFind(host, BytesOf(packed)) : absl::OkStatus();
  }

  absl::Status ReportFind(PlannerHost& host, std::string_view packed) {
    if (has_enough()) {
      state_.add_surplus(std::string(packed));
      return absl::OkStatus();
    }
    answer().set_count(answer().count() + 1);
    return host.Emit(packed);
  }

  absl::Status Advance(PlannerHost& host) {
    if (finished()) return absl::OkStatus();
    elapsed_ = host.seconds() - state_.start_seconds();
    if (IsCensusDue(host.seconds())) AddToHistory(host.seconds());
    const size_t threads = std::max(1, host.threads());
    while (true) {
      if (has_enough()) return Finish(host, "count");
      if (options_.time() > 0 && elapsed_ >= options_.time()) return Finish(host, "time");
      if (pool_->full()) return Finish(host, "full");
      const bool hungry =
          leased_seconds_ < kSecondsLeased * threads || leased_.size() < kFewestLeased * threads;
      if (!hungry || leased_.size() >= kMostLeased) return absl::OkStatus();
      DRAGNET_ASSIGN_OR_RETURN(const bool opened, OpenPass(host, threads));
      if (opened) continue;
      // Puzzles that are out may yet bring better ones than chance would.
      if (!leased_.empty()) return absl::OkStatus();
      DRAGNET_RETURN_IF_ERROR(AddRandomPuzzles(host));
    }
  }

  // False if the pool is empty.
  absl::StatusOr<bool> OpenPass(PlannerHost& host, size_t threads) {
    std::vector<PoolEntry> entries;
    Pass pass = {.output = false, .transient = true};
    double seconds = 0;
    while ((seconds < kSecondsPerPass * threads || entries.size() < threads) &&
           entries.size() < kMostLeased / 4) {
      DRAGNET_ASSIGN_OR_RETURN(const std::optional<PoolEntry> entry, pool_->Take());
      if (!entry) break;
      if (WasSearchedAsTwin(entry->puzzle)) {
        CountExpanded(host, entry->puzzle);
        continue;
      }
      entries.push_back(*entry);
      AppendPacked(entry->puzzle, pass.input);
      seconds += SecondsFor(*entry);
    }
    if (entries.empty()) return false;
    if (Climbs(target_)) pass.input += kAsksForPromises;
    pass.items = entries.size();
    pass.title = fmt::format("the neighbours of {}", Counted(entries.size(), "puzzle"));
    DRAGNET_ASSIGN_OR_RETURN(const PassId id, host.OpenPass(pass));
    for (size_t item = 0; item < entries.size(); ++item) Lease(id, item, entries[item]);
    return true;
  }

  void Lease(PassId pass, uint64_t item, const PoolEntry& entry) {
    leased_[{pass, item}] = entry;
    leased_seconds_ += SecondsFor(entry);
  }

  absl::Status AddRandomPuzzles(PlannerHost& host) {
    const StopFlag never;
    const auto puzzles = GeneratePuzzles(*MakeSolver(SimdLevel::kPortable), never, options_.seed(),
                                         state_.random_puzzles(), kRandomPuzzlesAtOnce);
    state_.set_random_puzzles(state_.random_puzzles() + kRandomPuzzlesAtOnce);
    Minlexer minlexer(SimdLevel::kPortable);
    for (const Grid& puzzle : puzzles.value()) {
      DRAGNET_RETURN_IF_ERROR(Discover(host, {minlexer.Minlex(puzzle)}));
    }
    return absl::OkStatus();
  }

  absl::Status Finish(PlannerHost& host, const std::string& reason) {
    for (const auto& [place, entry] : std::exchange(leased_, {})) {
      DRAGNET_RETURN_IF_ERROR(pool_->PutBack(entry));
    }
    AddToHistory(host.seconds());
    answer().set_reason(reason);
    UpdateAnswer();
    return host.Finish(answer());
  }

  void UpdateAnswer() {
    answer().set_dropped(dropped_before_ + pool_->dropped());
    answer().clear_levels();
    for (auto& [clues, level] : levels_) {
      level.set_clues(clues);
      level.set_waiting(pool_->waiting(clues));
      *answer().add_levels() = level;
    }
  }

  const v1::SudokuOptions& options_;
  const int target_;
  PuzzleSet known_;
  v1::SudokuHuntSnapshot state_;
  std::unique_ptr<Pool> pool_;
  std::map<std::pair<PassId, uint64_t>, PoolEntry> leased_;
  double leased_seconds_ = 0;
  // Fingerprints of some that may be waiting though they were searched. To lose one costs only
  // time.
  std::vector<uint64_t> searched_twins_ = std::vector<uint64_t>(kSearchedTwinsRemembered);
  Crowding crowding_;
  std::map<int, v1::SudokuLevel> levels_;  // by clues
  uint64_t dropped_before_ = 0;
  double elapsed_ = 0;
};

}  // namespace

std::unique_ptr<Planner> NewHuntPlanner(const v1::SudokuOptions& options) {
  return std::make_unique<HuntPlanner>(options);
}

}  // namespace dragnet::sudoku
