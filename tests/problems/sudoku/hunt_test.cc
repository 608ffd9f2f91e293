// The pool, the finds directory, and the hunt's planner on a host that can lose a commit.

#include <gmock/gmock.h>
#include <google/protobuf/any.pb.h>

#include <deque>
#include <map>
#include <set>

#include "common/util/hash.h"
#include "common/util/status.h"
#include "problems/sudoku/grid/canon.h"
#include "problems/sudoku/hunt/crowding.h"
#include "problems/sudoku/hunt/finds.h"
#include "problems/sudoku/hunt/hunt_records.h"
#include "problems/sudoku/hunt/pool.h"
#include "problems/sudoku/job/jobs.h"
#include "problems/sudoku/job/puzzle_blocks.h"
#include "problems/sudoku/job/search_pass.h"
#include "problems/sudoku/solver/plain_solver.h"
#include "tests/problems/sudoku/fixtures.h"

namespace dragnet::sudoku {
namespace {

namespace fs = std::filesystem;

#define ASSERT_OK(status) ASSERT_EQ(status, absl::OkStatus())

class SudokuOnDisk : public testing::Test {
 protected:
  static constexpr PoolLimits kRoomy = {1 << 30, 1 << 30};

  SudokuOnDisk() {
    std::string pattern = fs::temp_directory_path() / "sudoku-test-XXXXXX";
    directory_ = mkdtemp(pattern.data());
  }
  ~SudokuOnDisk() override { fs::remove_all(directory_); }

  // The pool asks nothing of a puzzle but its number of clues.
  PoolEntry Entry(int clues, int promise) {
    PoolEntry entry = {.promise = static_cast<uint8_t>(promise)};
    for (int cell = 0; cell < clues; ++cell) entry.puzzle[cell] = 1 + random_.Below(9);
    return entry;
  }

  std::unique_ptr<Pool> OpenPool(PoolMark mark = {}, PoolLimits limits = kRoomy) {
    return Pool::Open(directory_, 39, limits, mark).value();
  }

  static std::vector<Grid> Drain(Pool& pool) {
    std::vector<Grid> taken;
    while (const auto entry = pool.Take().value()) taken.push_back(entry->puzzle);
    return taken;
  }

  uint64_t DiskUsed() const {
    uint64_t bytes = 0;
    for (const auto& file : fs::directory_iterator(directory_)) bytes += file.file_size();
    return bytes;
  }

  Random random_{1};
  fs::path directory_;
};

using SudokuPool = SudokuOnDisk;
using SudokuFinds = SudokuOnDisk;
using SudokuHunt = SudokuOnDisk;

TEST_F(SudokuPool, GivesTheMostPromisingFirstAndEachOnce) {
  const std::vector<PoolEntry> order = {Entry(39, 0), Entry(40, 0), Entry(38, 200),
                                        Entry(38, 7), Entry(38, 7), Entry(36, 255)};
  const auto pool = OpenPool();
  for (const int i : {5, 4, 0, 2, 3, 1}) EXPECT_TRUE(pool->Add(order[i]).value());
  EXPECT_EQ(pool->waiting(38), 3);
  for (const PoolEntry& entry : order) {
    EXPECT_FALSE(pool->Add(entry).value());
    EXPECT_EQ(pool->Take().value()->puzzle, entry.puzzle);
    EXPECT_FALSE(pool->Add(entry).value());
  }
  ASSERT_OK(pool->PutBack(order[2]));
  EXPECT_EQ(Drain(*pool), std::vector{order[2].puzzle});
}

TEST_F(SudokuPool, WeighsCluesAgainstPromiseInAClimb) {
  const std::vector<PoolEntry> order = {Entry(38, 1),   Entry(37, 200), Entry(36, 220),
                                        Entry(37, 100), Entry(31, 255), Entry(30, 255)};
  auto pool = OpenPool();
  for (const int i : {5, 3, 0, 2, 4, 1}) ASSERT_OK(pool->Add(order[i]).status());
  pool = OpenPool(pool->Sync().value());
  for (const PoolEntry& entry : order) EXPECT_EQ(pool->Take().value()->puzzle, entry.puzzle);
}

TEST_F(SudokuPool, RanksLoosePuzzlesWithTheCommonOnesAndDoesNotCountThem) {
  std::vector<PoolEntry> order = {Entry(38, 1), Entry(38, 180), Entry(37, 200), Entry(38, 160)};
  order[1].loose = order[3].loose = true;
  auto pool = OpenPool();
  for (const int i : {3, 1, 0, 2}) ASSERT_OK(pool->Add(order[i]).status());
  pool = OpenPool(pool->Sync().value());
  EXPECT_EQ(pool->waiting(38), 1);
  EXPECT_FALSE(pool->Add({Disguised(order[1].puzzle, random_), 9, /*loose=*/true}).value());
  for (const PoolEntry& entry : order) {
    const PoolEntry taken = pool->Take().value().value();
    EXPECT_EQ(std::pair(taken.puzzle, taken.loose), std::pair(entry.puzzle, entry.loose));
  }
}

TEST_F(SudokuPool, DropsLoosePuzzlesAtALimitAndRemembersThoseTaken) {
  const auto pool = OpenPool({}, {40 * 400, 1 << 20});
  std::vector<PoolEntry> taken;
  for (int i = 0; i < 2000; ++i) {
    PoolEntry entry = Entry(39, i % 200);
    entry.loose = true;
    ASSERT_TRUE(pool->Add(entry).value());
    if (i % 20 == 0) taken.push_back(pool->Take().value().value());
  }
  EXPECT_FALSE(pool->full());
  for (const PoolEntry& entry : taken) EXPECT_FALSE(pool->Add(entry).value());
  EXPECT_EQ(pool->dropped() + taken.size() + Drain(*pool).size(), 2000);
}

TEST_F(SudokuPool, KeepsOneOfAFamilyOnlyWhereTwinsAreNotWanted) {
  // Either way round, these four clues give each house the same digits.
  const Grid one = FromText("12.......21......." + std::string(63, '.')).value();
  const auto twins = [&](int clues) {
    std::pair<PoolEntry, PoolEntry> pair = {{one}, {}};
    for (int cell = kCells - clues + 4; cell < kCells; ++cell) {
      pair.first.puzzle[cell] = 1 + random_.Below(9);
    }
    pair.second = pair.first;
    for (const int cell : {0, 9}) std::swap(pair.second.puzzle[cell], pair.second.puzzle[cell + 1]);
    return pair;
  };
  auto pool = OpenPool();
  for (const int clues : {30, 31, 37, 38, 39}) {
    const auto [first, second] = twins(clues);
    EXPECT_TRUE(pool->Add(first).value());
    pool = OpenPool(pool->Sync().value());
    const bool one_serves = clues == 31 || clues == 37;
    EXPECT_EQ(pool->Knows(second.puzzle), one_serves) << clues;
    EXPECT_EQ(pool->Add(second).value(), !one_serves) << clues;
  }
}

TEST(SudokuCrowding, CostsACommonShapePromiseUntilOthersHaveHadTheirTurn) {
  Random random(1);
  const Grid common = Examples(38).front();
  const Grid other = Examples(17).front();
  Crowding crowding;
  EXPECT_EQ(crowding.PromiseLost(common), 0);
  for (int i = 0; i < 5000; ++i) crowding.CountExpanded(Disguised(common, random));
  const int lost = crowding.PromiseLost(common);
  EXPECT_GT(lost, 0);
  EXPECT_EQ(crowding.PromiseLost(other), 0);
  for (int i = 0; i < 300'000; ++i) crowding.CountExpanded(other);
  EXPECT_LT(crowding.PromiseLost(common), lost);
}

TEST_F(SudokuPool, RemembersAPuzzleThatNeverWaited) {
  const PoolEntry entry = Entry(37, 9);
  auto pool = OpenPool();
  EXPECT_TRUE(pool->Remember(entry.puzzle).value());
  EXPECT_FALSE(pool->Remember(entry.puzzle).value());
  pool = OpenPool(pool->Sync().value());
  EXPECT_FALSE(pool->Add(entry).value());
  EXPECT_THAT(Drain(*pool), testing::IsEmpty());
}

TEST_F(SudokuPool, GoesBackToEitherOfItsLastTwoMarks) {
  constexpr PoolLimits kTight = {40 * 400, 1 << 20};
  for (const bool earlier : {false, true}) {
    auto pool = OpenPool({}, kTight);
    std::set<Grid> taken;
    const auto work = [&] {
      for (int i = 0; i < 500; ++i) {
        ASSERT_OK(pool->Add(Entry(35 + i % 4, i % 7)).status());
        if (i % 10 == 0) taken.insert(pool->Take().value()->puzzle);
      }
    };
    work();
    PoolMark mark = pool->Sync().value();
    auto expected = std::pair(taken, pool->waiting(38));
    work();
    if (const PoolMark later = pool->Sync().value(); !earlier) {
      mark = later;
      expected = {taken, pool->waiting(38)};
    }
    work();
    pool = OpenPool(mark, kTight);
    EXPECT_EQ(pool->waiting(38), expected.second);
    for (const Grid& puzzle : expected.first) EXPECT_TRUE(pool->Knows(puzzle));
    for (const Grid& puzzle : Drain(*pool)) EXPECT_FALSE(expected.first.contains(puzzle));
  }
}

TEST_F(SudokuPool, KeepsWithinItsLimitsByDroppingTheLeastPromising) {
  for (const PoolLimits limits : {PoolLimits{40 * 1000, 1 << 30}, PoolLimits{1 << 30, 130'000}}) {
    const auto pool = OpenPool({}, limits);
    std::set<Grid> best;
    for (int i = 0; i < 20'000; ++i) {
      const PoolEntry entry = i % 100 == 0 ? Entry(38, 9) : Entry(37 + i % 2, i % 9);
      if (entry.promise == 9) best.insert(entry.puzzle);
      ASSERT_TRUE(pool->Add(entry).value());
      if (i % 1000 == 0) {
        ASSERT_OK(pool->Sync().status());
      }
      if (i % 50 == 0) {
        ASSERT_LE(DiskUsed(), limits.disk_bytes);
      }
      ASSERT_LE(pool->waiting(37) + pool->waiting(38), 1000);
    }
    EXPECT_FALSE(pool->full());
    EXPECT_EQ(pool->dropped() + pool->waiting(37) + pool->waiting(38), 20'000);
    const std::vector<Grid> left = Drain(*pool);
    EXPECT_EQ(std::set(left.begin(), left.begin() + best.size()), best);
  }
}

TEST_F(SudokuPool, IsFullRatherThanForgetful) {
  const auto pool = OpenPool({}, {40 * 100, 1 << 30});
  std::vector<Grid> taken;
  while (!pool->full()) {
    ASSERT_LE(taken.size(), 100);
    ASSERT_OK(pool->Add(Entry(37, 0)).status());
    ASSERT_OK(pool->Add(Entry(38, 0)).status());
    taken.push_back(pool->Take().value()->puzzle);
  }
  for (const Grid& puzzle : taken) EXPECT_TRUE(pool->Knows(puzzle));
  EXPECT_FALSE(OpenPool(pool->Sync().value())->full());
}

TEST_F(SudokuPool, NoticesEveryTruncationAndEveryChangedByte) {
  auto pool = OpenPool();
  ASSERT_OK(pool->Add(Entry(38, 1)).status());
  ASSERT_OK(pool->Sync().status());
  ASSERT_OK(pool->Add(Entry(38, 2)).status());
  ASSERT_OK(pool->Take().status());
  const PoolMark mark = pool->Sync().value();
  std::string bytes(mark.bytes, '\0');
  std::ifstream(directory_ / "pool-0").read(bytes.data(), bytes.size());
  const auto open_with = [&](const std::string& contents) {
    std::ofstream(directory_ / "pool-0") << contents;
    return Pool::Open(directory_, 39, kRoomy, mark).status().code();
  };
  for (size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] ^= 0x10;
    EXPECT_EQ(open_with(changed), absl::StatusCode::kDataLoss) << at;
    EXPECT_EQ(open_with(bytes.substr(0, at)), absl::StatusCode::kDataLoss) << at;
  }
  EXPECT_EQ(open_with(bytes + "left by a crash"), absl::StatusCode::kOk);
}

TEST_F(SudokuFinds, AppendEachPuzzleOnceAndMendATornLine) {
  const std::vector<Grid> puzzles = Examples(18);
  const fs::path file = directory_ / "18-clues.txt";
  for (size_t torn = 0; torn <= kCells; ++torn) {
    std::ofstream(file) << "# mine\n"
                        << ToText(puzzles[0]) << '\n'
                        << ToText(puzzles[1]).substr(0, torn);
    const auto finds = FindsDirectory::Open(directory_).value();
    for (const int i : {0, 1, 2, 1}) ASSERT_OK(finds->Add(puzzles[i]));
    EXPECT_EQ(LinesOf(file), Texts({puzzles[0], puzzles[1], puzzles[2]})) << torn;
  }
  EXPECT_EQ(FindsDirectory::Open(file).status().code(), absl::StatusCode::kInvalidArgument);
}

// A copy of it is what a commit would have stored.
struct FakeHuntHost final : PlannerHost {
  absl::StatusOr<Block> GetBlock(const std::string& name) override { return blocks.at(name); }
  absl::StatusOr<std::string> PutBlock(std::string_view bytes) override {
    blocks[Sha256Hex(bytes)] = std::make_shared<std::string>(bytes);
    return Sha256Hex(bytes);
  }
  absl::StatusOr<PassId> OpenPass(const Pass& pass) override {
    ++passes;
    for (uint64_t item = 0; item < pass.items; ++item) open.push_back({passes, item, pass.input});
    return passes;
  }
  absl::Status ClosePass(PassId, std::string_view) override { return absl::UnimplementedError(""); }
  absl::Status ReadRecords(PassId, RecordVisitor) override { return absl::UnimplementedError(""); }
  absl::Status Emit(std::string_view record) override {
    finds.push_back(UnpackGrid(record).value());
    return absl::OkStatus();
  }
  absl::Status EmitAside(std::string_view) override { return absl::OkStatus(); }
  absl::Status Finish(const google::protobuf::Message& message) override {
    answer.CopyFrom(message);
    open.clear();
    return absl::OkStatus();
  }
  double seconds() const override { return expanded.size(); }
  int threads() const override { return 1; }
  absl::StatusOr<fs::path> Directory() override { return directory; }

  // Runs the oldest open item.
  absl::Status Step(const Job& job, Planner& planner) {
    const Item next = open.front();
    open.pop_front();
    expanded.push_back(next.input.substr(next.item * kPackedSize, kPackedSize));
    std::string records;
    ItemSink sink(next.item, kNeverStop, records);
    const auto kernel = job.NewKernel({.simd = BestSimdLevel(), .blocks = this}).value();
    EXPECT_EQ(kernel->NewRunner(next.input).value()->Run(next.item, sink), absl::OkStatus());
    return planner.OnResult(*this, next.pass, {next.item, next.item + 1}, sink.totals(), records);
  }

  struct Item {
    PassId pass;
    uint64_t item;
    std::string input;
  };
  fs::path directory;
  std::map<std::string, Block> blocks;
  PassId passes = 0;
  std::deque<Item> open;
  std::vector<std::string> expanded;
  std::vector<Grid> finds;
  v1::SudokuAnswer answer;
};

v1::SudokuOptions HuntOptions(int clues, uint64_t count) {
  v1::SudokuOptions options;
  options.set_command(v1::SUDOKU_COMMAND_HUNT);
  options.set_clues(clues);
  options.set_count(count);
  return options;
}

TEST_F(SudokuHunt, NeverRepeatsItselfAcrossLostCommitsAndNewLimits) {
  FakeHuntHost host;
  host.directory = directory_;
  std::string snapshot;
  for (const uint64_t count : {1, 2, 150, 400}) {
    const auto job = OpenHuntJob(HuntOptions(20, count)).value();
    auto planner = job->NewPlanner();
    ASSERT_OK(snapshot.empty() ? planner->Start(host) : planner->Resume(host, snapshot));
    snapshot = planner->Save().value();
    while (!host.open.empty()) {
      const FakeHuntHost committed = host;
      ASSERT_OK(host.Step(*job, *planner));
      const std::string saved = planner->Save().value();
      if (random_.Below(4) > 0) {
        snapshot = saved;
        continue;
      }
      host = committed;
      planner = job->NewPlanner();
      ASSERT_OK(planner->Resume(host, snapshot));
    }
    EXPECT_EQ(host.answer.reason(), "count");
    EXPECT_EQ(host.finds.size(), count);
  }
  EXPECT_EQ(std::set(host.expanded.begin(), host.expanded.end()).size(), host.expanded.size());
  EXPECT_EQ(std::set(host.finds.begin(), host.finds.end()).size(), host.finds.size());
  for (const Grid& find : host.finds) EXPECT_TRUE(CountClues(find) == 20 && PlainIsMinimal(find));
}

TEST_F(SudokuHunt, ClimbsFromRandomPuzzles) {
  FakeHuntHost host;
  host.directory = directory_;
  const auto job = OpenHuntJob(HuntOptions(36, 20)).value();
  const auto planner = job->NewPlanner();
  ASSERT_OK(planner->Start(host));
  while (!host.open.empty()) ASSERT_OK(host.Step(*job, *planner));
  EXPECT_EQ(std::set(host.expanded.begin(), host.expanded.end()).size(), host.expanded.size());
  EXPECT_EQ(std::set(host.finds.begin(), host.finds.end()).size(), 20);
  for (const Grid& find : host.finds) EXPECT_TRUE(CountClues(find) == 36 && PlainIsMinimal(find));
}

TEST(SudokuHuntRecords, HavePromisesOnlyIfThePassAsksForThem) {
  const auto job = OpenHuntJob(HuntOptions(39, 1)).value();
  FakeHuntHost host;
  const auto kernel = job->NewKernel({.simd = BestSimdLevel(), .blocks = &host}).value();
  for (const bool asks : {false, true}) {
    std::string input(BytesOf(Pack(Examples(38).front())));
    if (asks) input += kAsksForPromises;
    std::string records;
    ItemSink sink(0, kNeverStop, records);
    ASSERT_OK(kernel->NewRunner(input).value()->Run(0, sink));
    ASSERT_OK(job->CheckResult(input, {0, 1}, records));
    std::set<size_t> sizes;
    ASSERT_OK(ForEachRecord(records, [&](uint64_t item, std::string_view record) {
      sizes.insert(record.size());
      return job->Check(input, item, record, host);
    }));
    EXPECT_TRUE(sizes.contains(kPackedSize));
    EXPECT_EQ(sizes.contains(kPackedSize + 1), asks);
    EXPECT_EQ(sizes.contains(kPackedSize + 2), asks);
  }
}

TEST(SudokuHuntRecords, AreRefusedIfTheyCallAMinimalPuzzleLooseOrTheReverse) {
  const auto job = OpenHuntJob(HuntOptions(39, 1)).value();
  FakeHuntHost host;
  Grid puzzle = PlainMinlex(Examples(39).front());
  const auto check = [&](bool loose) {
    const std::string record = std::string(BytesOf(Pack(puzzle))) + '\7';
    return job->Check("", 0, loose ? record + kLooseMark : record, host).ok();
  };
  EXPECT_TRUE(check(false));
  EXPECT_FALSE(check(true));
  *std::ranges::max_element(puzzle) = 0;
  EXPECT_FALSE(check(false));
  EXPECT_TRUE(check(true));
}

TEST(SudokuHuntRecords, MayBeLooseOnlyIfDenseAndInAClimb) {
  const auto job = OpenHuntJob(HuntOptions(39, 1)).value();
  const auto is_taken = [&](int clues, const std::string& input) {
    Random random(1);
    const Grid puzzle = Thinned(RandomGrid(1, 0), clues, random);
    std::string records;
    AppendRecord(0, std::string(BytesOf(Pack(puzzle))) + '\7' + kLooseMark, records);
    return job->CheckResult(input, {0, 1}, records).ok();
  };
  const std::string climb(1, kAsksForPromises);
  EXPECT_TRUE(is_taken(38, climb));
  EXPECT_FALSE(is_taken(38, ""));
  EXPECT_FALSE(is_taken(17, climb));
  EXPECT_FALSE(is_taken(60, climb));
}

TEST_F(SudokuHunt, PassesThroughLoosePuzzlesAndNeverCountsThemAcrossRestarts) {
  FakeHuntHost host;
  host.directory = directory_;
  v1::SudokuOptions options = HuntOptions(37, 0);
  options.set_time(400);
  PuzzleWriter writer(host);
  ASSERT_OK(writer.Add(PlainMinlex(Examples(38).back())));
  *options.mutable_puzzles() = writer.Finish().value();
  const auto job = OpenHuntJob(options).value();
  auto planner = job->NewPlanner();
  ASSERT_OK(planner->Start(host));
  while (!host.open.empty()) {
    if (host.expanded.size() % 50 == 0) {
      const std::string snapshot = planner->Save().value();
      planner = job->NewPlanner();
      ASSERT_OK(planner->Resume(host, snapshot));
    }
    ASSERT_OK(host.Step(*job, *planner));
  }
  std::map<uint32_t, uint64_t> minimal;
  size_t loose = 0;
  for (const std::string& packed : host.expanded) {
    const Grid puzzle = UnpackGrid(packed).value();
    ++(PlainIsMinimal(puzzle) ? minimal[CountClues(puzzle)] : loose);
  }
  EXPECT_GT(loose, 0);
  // Fewer clues are counted as twins too.
  for (const v1::SudokuLevel& level : host.answer.levels()) {
    if (level.clues() < 38) continue;
    EXPECT_EQ(level.expanded(), minimal[level.clues()]);
  }
  for (const Grid& find : host.finds) EXPECT_TRUE(CountClues(find) == 37 && PlainIsMinimal(find));
}

TEST_F(SudokuHunt, EachRunGetsItsOwnTime) {
  FakeHuntHost host;
  host.directory = directory_;
  v1::SudokuOptions options = HuntOptions(17, 0);
  options.set_time(3);
  const auto job = OpenHuntJob(options).value();
  std::string snapshot;
  for (const size_t until : {3, 6}) {
    const auto planner = job->NewPlanner();
    ASSERT_OK(snapshot.empty() ? planner->Start(host) : planner->Resume(host, snapshot));
    while (!host.open.empty()) ASSERT_OK(host.Step(*job, *planner));
    EXPECT_EQ(host.answer.reason(), "time");
    EXPECT_EQ(host.expanded.size(), until);
    snapshot = planner->Save().value();
  }
}

TEST(SudokuBlocks, ListsAreReadAndSearchedAcrossBlocks) {
  const auto numbered = [](uint64_t number) {
    Grid grid{};
    for (int cell = kCells - 1; number > 0; number /= 10) grid[cell--] = number % 10;
    return grid;
  };
  FakeHuntHost host;
  PuzzleWriter writer(host);
  constexpr uint64_t kCount = 2 * kPuzzlesPerBlock + 1;
  for (uint64_t i = 0; i < kCount; ++i) ASSERT_OK(writer.Add(numbered(2 * i + 1)));
  v1::SudokuPuzzles list = writer.Finish().value();
  ASSERT_OK(ValidatePuzzles(list, /*sorted=*/true, "list"));
  PuzzleCursor cursor(list, host);
  PuzzleSet set(list);
  for (uint64_t number = 0; number <= 2 * kCount; ++number) {
    ASSERT_EQ(cursor.Contains(numbered(number)).value(), number % 2 == 1) << number;
    ASSERT_EQ(set.Contains(numbered(number), host).value(), number % 2 == 1) << number;
  }
  EXPECT_EQ(cursor.At(kCount - 1).value(), numbered(2 * kCount - 1));
  EXPECT_FALSE(cursor.At(kCount).ok());
  list.set_count(kCount + 1);
  EXPECT_FALSE(PuzzleCursor(list, host).At(kCount).ok());
  list.set_count(1);
  EXPECT_FALSE(ValidatePuzzles(list, /*sorted=*/false, "list").ok());
}

TEST(SudokuRounds, ARestartInTheMiddleOfSiftingEmitsEachPuzzleOnce) {
  FakeHuntHost host;
  PuzzleWriter writer(host);
  ASSERT_OK(writer.Add(PlainMinlex(Examples(18).front())));
  v1::SudokuOptions options;
  *options.mutable_puzzles() = writer.Finish().value();
  options.set_remove(1);
  options.set_add(1);
  options.set_rounds(2);
  std::vector<Grid> found = Examples(17);
  std::ranges::sort(found);
  std::unique_ptr<Planner> planner = NewRoundsPlanner(options);
  ASSERT_OK(planner->Start(host));
  for (size_t sifted = 1; sifted <= found.size(); ++sifted) {
    const std::string snapshot = planner->Save().value();
    planner = NewRoundsPlanner(options);
    ASSERT_OK(planner->Resume(host, snapshot));
    for (size_t i = 0; i < sifted; ++i) {
      ASSERT_OK(planner->OnSortedRecord(host, BytesOf(Pack(found[i]))));
    }
  }
  ASSERT_OK(planner->OnPassComplete(host, 1, {}));
  EXPECT_EQ(host.finds, found);
  ASSERT_OK(planner->OnPassComplete(host, 2, {}));
  EXPECT_THAT(host.answer.round_counts(), testing::ElementsAre(found.size(), 0));
}

// Each job's checker passes its kernel's records, and catches them with a bit changed.
TEST(SudokuCheckers, CatchAFalseFind) {
  const auto job = OpenHuntJob(HuntOptions(17, 1)).value();
  Grid find = PlainMinlex(Examples(17)[0]);
  ASSERT_OK(job->CheckEmitted(BytesOf(Pack(find))));
  *std::ranges::max_element(find) = 0;
  EXPECT_THAT(Message(job->CheckEmitted(BytesOf(Pack(find)))), testing::HasSubstr("not a minimal"));
}

TEST(SudokuCheckers, RefuseAHuntsResultForAnyFalsePuzzleOfARecordClass) {
  const auto job = OpenHuntJob(HuntOptions(17, 1)).value();
  Grid find = PlainMinlex(Examples(17)[0]);
  std::string records;
  AppendRecord(0, BytesOf(Pack(find)), records);
  ASSERT_OK(job->CheckResult("", {0, 1}, records));
  *std::ranges::max_element(find) = 0;
  AppendRecord(0, BytesOf(Pack(find)), records);
  EXPECT_THAT(Message(job->CheckResult("", {0, 1}, records)), testing::HasSubstr("not a minimal"));
}

TEST(SudokuCheckers, CatchWrongRecords) {
  FakeHuntHost host;
  PuzzleWriter writer(host);
  ASSERT_OK(writer.Add(Examples(18).front()));
  v1::SudokuOptions options;
  *options.mutable_puzzles() = writer.Finish().value();
  options.set_remove(1);
  options.set_add(1);
  for (const auto command :
       {v1::SUDOKU_COMMAND_SOLVE, v1::SUDOKU_COMMAND_COUNT, v1::SUDOKU_COMMAND_CHECK,
        v1::SUDOKU_COMMAND_CANON, v1::SUDOKU_COMMAND_SEARCH}) {
    options.set_command(command);
    const auto job =
        (command == v1::SUDOKU_COMMAND_SEARCH ? OpenSearchJob(options) : OpenBatchJob(options))
            .value();
    const std::string input = job->KnownPasses()->passes.front().input;
    std::string records;
    ItemSink sink(0, kNeverStop, records);
    ASSERT_OK(job->NewKernel({.simd = BestSimdLevel(), .blocks = &host})
                  .value()
                  ->NewRunner(input)
                  .value()
                  ->Run(0, sink));
    ASSERT_GT(sink.totals().records, 0);
    ASSERT_OK(ForEachRecord(records, [&](uint64_t item, std::string_view record) {
      for (size_t at = 0; at < record.size(); at += 3) {
        std::string wrong(record);
        wrong[record.size() - 1 - at] ^= 0x10;
        EXPECT_FALSE(job->Check(input, item, wrong, host).ok()) << job->title() << ' ' << at;
        EXPECT_FALSE(job->RecordPicture(record.substr(0, at), {}).empty());
      }
      return job->Check(input, item, record, host);
    }));
  }
}

}  // namespace
}  // namespace dragnet::sudoku
