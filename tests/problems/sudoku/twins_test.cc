// The searches of dense puzzles, against their plain twins and the general neighbour search.

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "problems/sudoku/hunt/climber.h"
#include "problems/sudoku/search/expander.h"
#include "problems/sudoku/search/search_items.h"
#include "problems/sudoku/solver/plain_solver.h"
#include "problems/sudoku/twins/family.h"
#include "tests/problems/sudoku/fixtures.h"

namespace dragnet::sudoku {
namespace {

using Kind = Neighbour::Kind;

Grid SolutionOf(const Grid& puzzle) { return PlainSolutions(puzzle, 1).at(0); }

std::vector<Neighbour> NeighboursOf(const Grid& puzzle, const TwinMoves& moves,
                                    SimdLevel level = BestSimdLevel()) {
  std::vector<Neighbour> found;
  EXPECT_TRUE(TwinSearch(level).Search(puzzle, SolutionOf(puzzle), moves, kNeverStop, found));
  return found;
}

std::set<Grid> PuzzlesOf(const std::vector<Neighbour>& neighbours) {
  std::set<Grid> puzzles;
  for (const Neighbour& neighbour : neighbours) puzzles.insert(neighbour.puzzle);
  return puzzles;
}

// Minimal puzzles of 36 to 38 clues, from random walks down from the examples.
std::vector<Grid> DensePuzzles(uint64_t seed, size_t count) {
  Random random(seed);
  const std::vector<Grid> examples = Examples(38);
  std::vector<Grid> puzzles;
  while (puzzles.size() < count) {
    Grid puzzle = examples[random.Below(examples.size())];
    for (int step = random.Below(5); step > 0; --step) {
      const auto found =
          NeighboursOf(puzzle, {.most_doubts = 7, .step_down = CountClues(puzzle) > 36});
      puzzle = found[random.Below(found.size())].puzzle;
    }
    puzzles.push_back(Disguised(puzzle, random));
  }
  return puzzles;
}

// Each is a step from a dense puzzle, and has at most four solutions.
std::vector<Grid> LoosePuzzles(uint64_t seed, size_t count) {
  Random random(seed);
  std::vector<Grid> puzzles;
  while (puzzles.size() < count) {
    auto found = NeighboursOf(DensePuzzles(random.Next(), 1).front(),
                              {.most_doubts = 7, .most_solutions = 4});
    std::erase_if(found, [](const Neighbour& neighbour) { return neighbour.solutions == 1; });
    if (!found.empty()) puzzles.push_back(found[random.Below(found.size())].puzzle);
  }
  return puzzles;
}

// What twins have in common.
Grid RestOfSolution(const Grid& puzzle) {
  Grid rest = SolutionOf(puzzle);
  for (int cell = 0; cell < kCells; ++cell) rest[cell] -= puzzle[cell];
  return rest;
}

std::vector<Grid> PlainTwins(const Grid& puzzle) {
  const Grid rest = RestOfSolution(puzzle);
  std::vector<Grid> twins = PlainSolutions(rest, 100'000);
  for (Grid& twin : twins) {
    for (int cell = 0; cell < kCells; ++cell) twin[cell] -= rest[cell];
  }
  return twins;
}

// The same, for a puzzle that may be loose: its cells, and each house's digits.
std::pair<std::vector<int>, std::array<int, 27>> PlainFamily(const Grid& puzzle) {
  std::vector<int> cells;
  std::array<int, 27> digits{};
  for (int cell = 0; cell < kCells; ++cell) {
    if (puzzle[cell] == 0) continue;
    cells.push_back(cell);
    for (const int house : {RowOf(cell), 9 + ColumnOf(cell), 18 + BoxOf(cell)}) {
      digits[house] |= DigitBit(puzzle[cell]);
    }
  }
  return {cells, digits};
}

// Adds to `found` what `start` becomes with up to `additions` more clues, if that has no redundant
// clue and few enough solutions.
void PlainAdditions(const Grid& start, const std::vector<Grid>& solutions, int additions,
                    size_t most_solutions, std::set<Grid>& found) {
  for (int cell = 0; cell < kCells; ++cell) {
    for (int digit = 1; digit <= 9; ++digit) {
      std::vector<Grid> left = solutions;
      std::erase_if(left, [&](const Grid& solution) { return solution[cell] != digit; });
      if (left.empty() || left.size() == solutions.size()) continue;
      Grid next = start;
      next[cell] = digit;
      if (left.size() <= most_solutions &&
          (PlainIsMinimal(next) || PlainIsLoose(next, most_solutions))) {
        found.insert(next);
      }
      if (additions > 1) PlainAdditions(next, left, additions - 1, most_solutions, found);
    }
  }
}

std::vector<Clue> ShuffledClues(const Grid& puzzle, Random& random) {
  std::vector<uint8_t> cells;
  for (uint8_t cell = 0; cell < kCells; ++cell) {
    if (puzzle[cell] != 0) cells.push_back(cell);
  }
  random.Shuffle(cells);
  std::vector<Clue> clues(cells.size());
  std::ranges::transform(cells, clues.begin(), [&](uint8_t cell) {
    return Clue{cell, static_cast<uint8_t>(puzzle[cell] - 1)};
  });
  return clues;
}

std::vector<Filling> SortedList(Region& region, std::span<const Clue> broken,
                                std::span<const Spot> given) {
  std::vector<Filling> fillings;
  EXPECT_TRUE(region.List(broken, given, fillings));
  std::ranges::sort(fillings);
  return fillings;
}

Spot RandomSpot(const Filling& filling, Random& random) {
  std::vector<Spot> spots;
  ForEachBit(filling, [&](uint8_t digit, uint8_t bit) { spots.push_back({digit, bit}); });
  return spots[random.Below(spots.size())];
}

TEST(SudokuRegion, ListsWhatItsPlainTwinLists) {
  Random random(1);
  size_t listed = 0;
  size_t singles = 0;
  for (const Grid& puzzle : DensePuzzles(1, 4)) {
    Region plain(SimdLevel::kPlain);
    plain.Reset(SolutionOf(puzzle), puzzle);
    for (const SimdLevel level : FastLevels()) {
      Region fast(level);
      fast.Reset(SolutionOf(puzzle), puzzle);
      ASSERT_EQ(SortedList(fast, {}, {}), std::vector{fast.own()});
      for (int trial = 0; trial < 8; ++trial) {
        const std::vector<Clue> clues = ShuffledClues(puzzle, random);
        const auto witnesses = SortedList(plain, std::span(clues).first(1), {});
        ASSERT_EQ(SortedList(fast, std::span(clues).first(1), {}), witnesses) << ToText(puzzle);
        const Filling& witness = witnesses.at(random.Below(witnesses.size()));
        const std::array spots = {RandomSpot(witness, random), RandomSpot(witness, random)};
        const auto given = std::span(spots).first(random.Below(3));
        const auto joint = SortedList(plain, std::span(clues).first(2), given);
        ASSERT_EQ(SortedList(fast, std::span(clues).first(2), given), joint) << ToText(puzzle);
        listed += joint.size();
        if (!fast.IsSingle(clues[0], clues[1], given)) continue;
        ++singles;
        EXPECT_THAT(joint, testing::IsEmpty()) << ToText(puzzle);
      }
    }
  }
  EXPECT_GT(listed, 0);
  EXPECT_GT(singles, 0);
}

TEST(SudokuTwinSearch, FindsEveryMinimalTwinAndItsStrain) {
  for (const Grid& puzzle : DensePuzzles(2, 8)) {
    std::set<std::pair<Grid, int>> expected;
    for (const Grid& twin : PlainTwins(puzzle)) {
      if (!PlainIsMinimal(twin)) continue;
      int strain = 0;
      for (int cell = 0; cell < kCells; ++cell) {
        Grid without = twin;
        if (std::exchange(without[cell], 0) == 0) continue;
        strain += StrainOf(PlainSolutions(without, 100'000).size() - 1);
      }
      expected.emplace(twin, strain);
    }
    std::set<std::pair<Grid, int>> found;
    for (const Neighbour& neighbour : NeighboursOf(puzzle, {.most_doubts = 0})) {
      if (neighbour.kind == Kind::kSearchedTwin) found.emplace(neighbour.puzzle, neighbour.strain);
    }
    EXPECT_EQ(found, expected) << ToText(puzzle);
  }
}

// A result stands for all its twins, so the two searches are compared by what those share.
TEST(SudokuTwinSearch, MissesNothingThatTheGeneralSearchFindsFromAnyTwin) {
  const auto general = MakeNeighbourSearch(BestSimdLevel());
  size_t climbed = 0;
  for (const Grid& puzzle : DensePuzzles(3, 8)) {
    const std::vector<Neighbour> found = NeighboursOf(puzzle, {});
    std::set<Grid> rests;
    for (const Neighbour& neighbour : found) rests.insert(RestOfSolution(neighbour.puzzle));
    for (const Neighbour& twin : found) {
      if (twin.kind != Kind::kSearchedTwin) continue;
      std::vector<Partial> partials = AllRemovals(twin.puzzle, 1);
      std::erase_if(partials, [](const Partial& partial) {
        constexpr size_t kMostSolutions = TwinSearch::kMostSolutions;
        return PlainSolutions(partial.grid, kMostSolutions + 1).size() > kMostSolutions;
      });
      std::vector<Grid> expected;
      ASSERT_TRUE(general->Complete(twin.puzzle, partials, {1, 2}, kNeverStop, expected));
      for (const Grid& neighbour : expected) {
        EXPECT_TRUE(rests.contains(RestOfSolution(neighbour))) << ToText(neighbour);
        climbed += static_cast<size_t>(CountClues(neighbour) > CountClues(puzzle));
      }
    }
  }
  EXPECT_GT(climbed, 0);
}

TEST(SudokuTwinSearch, GivesOnlyMinimalPuzzlesAndTheSameAtEveryLevel) {
  const TwinMoves moves = {.most_doubts = 5, .drop_after_two = true, .step_down = true};
  std::set<int> steps;
  for (const Grid& puzzle : DensePuzzles(4, 4)) {
    const std::set<Grid> expected = PuzzlesOf(NeighboursOf(puzzle, moves, SimdLevel::kPlain));
    for (const Grid& neighbour : expected) {
      EXPECT_TRUE(PlainIsMinimal(neighbour)) << ToText(neighbour);
      steps.insert(CountClues(neighbour) - CountClues(puzzle));
    }
    for (const SimdLevel level : FastLevels()) {
      EXPECT_EQ(PuzzlesOf(NeighboursOf(puzzle, moves, level)), expected) << ToText(puzzle);
    }
  }
  EXPECT_THAT(steps, testing::ElementsAre(-1, 0, 1));
}

TEST(SudokuTwinSearch, CountsTheSolutionsOfLoosePuzzlesAndIsTheSameAtEveryLevel) {
  const TwinMoves moves = {.most_doubts = 5, .most_solutions = 6};
  std::set<int> counts;
  for (const Grid& puzzle : LoosePuzzles(6, 4)) {
    const std::vector<Neighbour> expected = NeighboursOf(puzzle, moves, SimdLevel::kPlain);
    for (const Neighbour& neighbour : expected) {
      const Grid& found = neighbour.puzzle;
      EXPECT_EQ(PlainSolutions(found, 100).size(), neighbour.solutions) << ToText(found);
      EXPECT_NE(PlainIsMinimal(found), PlainIsLoose(found, 6)) << ToText(found);
      counts.insert(neighbour.solutions);
    }
    for (const SimdLevel level : FastLevels()) {
      EXPECT_EQ(PuzzlesOf(NeighboursOf(puzzle, moves, level)), PuzzlesOf(expected));
    }
  }
  EXPECT_THAT(counts, testing::IsSupersetOf({1, 2, 3}));
}

TEST(SudokuTwinSearch, MissesNoStepFromALoosePuzzle) {
  constexpr int kSolutionsKept = 3;
  // Two additions to more solutions than this would keep the plain search for seconds.
  constexpr size_t kSolutionsForPairs = 8;
  std::set<int> steps;
  for (const Grid& puzzle : LoosePuzzles(7, 6)) {
    std::set<Grid> expected;
    PlainAdditions(puzzle, PlainSolutions(puzzle, 100), 1, kSolutionsKept, expected);
    for (int cell = 0; cell < kCells; ++cell) {
      Grid without = puzzle;
      if (std::exchange(without[cell], 0) == 0) continue;
      const std::vector<Grid> solutions = PlainSolutions(without, TwinSearch::kMostSolutions + 1);
      if (solutions.size() > TwinSearch::kMostSolutions) continue;
      PlainAdditions(without, solutions, solutions.size() <= kSolutionsForPairs ? 2 : 1,
                     kSolutionsKept, expected);
    }
    expected.erase(puzzle);
    std::set<decltype(PlainFamily(puzzle))> families;
    for (const Neighbour& neighbour : NeighboursOf(puzzle, {.most_solutions = kSolutionsKept})) {
      families.insert(PlainFamily(neighbour.puzzle));
    }
    for (const Grid& neighbour : expected) {
      EXPECT_TRUE(families.contains(PlainFamily(neighbour))) << ToText(neighbour);
      steps.insert(CountClues(neighbour) - CountClues(puzzle));
    }
  }
  EXPECT_THAT(steps, testing::ElementsAre(0, 1));
}

// A bad worker can put any grid in a hunt's pool.
TEST(SudokuTwinSearch, GivesNoRedundantClueWhateverItStartsFrom) {
  Random random(9);
  std::vector<Grid> starts = {
      FromText(".39468..1....234...24.516.3..7.......462.58.72.8.7.5.6.1..4.7...753.21..482.173.5")
          .value()};
  for (Grid puzzle : LoosePuzzles(9, 6)) {
    const Grid solution = SolutionOf(puzzle);
    for (int added = 1 + random.Below(8); added > 0; --added) {
      const int cell = random.Below(kCells);
      puzzle[cell] = solution[cell];
    }
    starts.push_back(puzzle);
  }
  const TwinMoves moves = {
      .most_doubts = 7, .drop_after_two = true, .step_down = true, .most_solutions = 4};
  size_t checked = 0;
  for (const Grid& start : starts) {
    for (const Neighbour& neighbour : NeighboursOf(start, moves)) {
      const Grid& found = neighbour.puzzle;
      EXPECT_TRUE(neighbour.solutions == 1 ? PlainIsMinimal(found) : PlainIsLoose(found, 4))
          << ToText(start) << " gave " << ToText(found);
      ++checked;
    }
  }
  EXPECT_GT(checked, 0);
}

TEST(SudokuFamily, HasOneFingerprintWhichOthersLack) {
  Random random(8);
  std::map<uint64_t, Grid> least_forms;
  for (const std::vector<Grid>& puzzles : {DensePuzzles(8, 20), LoosePuzzles(8, 20)}) {
    for (const Grid& puzzle : puzzles) {
      Minlexer minlexer(BestSimdLevel());
      Grid least = minlexer.Minlex(puzzle);
      for (const Grid& twin : PlainTwins(puzzle)) {
        ASSERT_EQ(FamilyFingerprint(Disguised(twin, random)), FamilyFingerprint(puzzle));
        least = std::min(least, minlexer.Minlex(twin));
      }
      EXPECT_EQ(least_forms.try_emplace(FamilyFingerprint(puzzle), least).first->second, least);
    }
  }
  EXPECT_GT(least_forms.size(), 20);
}

TEST(SudokuFamily, KeepsTheFingerprintsThatPoolsHaveStored) {
  EXPECT_EQ(FamilyFingerprint(Examples(38).front()), 0x3cbee3c76a3b2608);
}

TEST(SudokuTwinSearch, KeepsMostNeighboursWithinTheHuntsLimitOnDoubts) {
  size_t all = 0;
  size_t kept = 0;
  for (const Grid& puzzle : DensePuzzles(5, 12)) {
    const std::set<Grid> whole = PuzzlesOf(NeighboursOf(puzzle, {}));
    const std::set<Grid> part = PuzzlesOf(NeighboursOf(puzzle, TwinMovesFor(36, /*loose=*/false)));
    EXPECT_TRUE(std::ranges::includes(whole, part)) << ToText(puzzle);
    all += whole.size();
    kept += part.size();
  }
  EXPECT_GT(kept, all * 3 / 4);
}

TEST(SudokuClimber, GivesDistinctFormsAndDeclinesWhatDoesNotSuitIt) {
  Climber climber(BestSimdLevel());
  const Grid puzzle = Examples(38).front();
  const auto expand = [&](const Grid& one) {
    return climber.Expand(one, PlainSolutions(one, 2), 39, kNeverStop);
  };
  std::set<Grid> forms;
  size_t loose = 0;
  const std::vector<PoolEntry> entries = expand(puzzle).value();
  for (const PoolEntry& entry : entries) {
    EXPECT_EQ(entry.loose, PlainIsLoose(entry.puzzle, 8));
    loose += static_cast<size_t>(entry.loose);
    if (entry.loose) continue;
    EXPECT_EQ(entry.puzzle, PlainMinlex(entry.puzzle));
    EXPECT_TRUE(forms.insert(entry.puzzle).second);
  }
  EXPECT_THAT(forms, testing::Contains(testing::ResultOf(CountClues, 39)));
  EXPECT_GT(loose, 0);

  Grid unsolvable = puzzle;
  std::ranges::replace(unsolvable, 1, 2);
  for (const Grid& unsuited : {Examples(17).front(), SolutionOf(puzzle), unsolvable}) {
    EXPECT_FALSE(expand(unsuited)) << ToText(unsuited);
  }
}

}  // namespace
}  // namespace dragnet::sudoku
