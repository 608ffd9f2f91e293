#include "problems/sudoku/hunt/climber.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "problems/sudoku/hunt/hunt_strategy.h"

namespace dragnet::sudoku {
namespace {

// Up to this many clues, and among loose puzzles, steps sideways never run out, and mostly lead to
// the same higher puzzles again. So they count as more strained than they are.
constexpr int kMostCluesThatAbound = 36;
constexpr int kStrainOfAStepSideways = 2 * kWholeStrain;
// More solutions bring more witnesses, but take more clues to rule out.
constexpr int kStrainOfTwiceTheSolutions = 5 * kWholeStrain / 2;

// Never kAlreadyExpanded.
uint8_t PromiseOf(const Neighbour& neighbour, int parent_clues, bool parent_is_loose) {
  const bool abounds =
      parent_is_loose ? neighbour.solutions > 1 : parent_clues <= kMostCluesThatAbound;
  const bool idles = abounds && CountClues(neighbour.puzzle) == parent_clues;
  const int strain = neighbour.strain + (idles ? kStrainOfAStepSideways : 0) +
                     static_cast<int>(kStrainOfTwiceTheSolutions * std::log2(neighbour.solutions));
  return std::max(1, kHighestPromise - strain * kPromisePerStrain / kWholeStrain);
}

}  // namespace

TwinMoves TwinMovesFor(int clues, bool loose) {
  if (clues <= kMostCluesThatAbound) return {.most_doubts = 5};
  // From 38 on, they are so rare that a longer look adds little to the whole.
  return {.most_doubts = clues == 37 ? 5
                         : loose     ? 10
                                     : 14,
          .drop_after_two = !loose,
          .step_down = !loose,
          .most_solutions = clues == 37   ? 4
                            : clues == 38 ? 8
                                          : 16};
}

std::optional<std::vector<PoolEntry>> Climber::Expand(const Grid& puzzle,
                                                      std::span<const Grid> solutions, int target,
                                                      const StopFlag& stop) {
  const int clues = CountClues(puzzle);
  const bool loose = solutions.size() > 1;
  found_.clear();
  if (clues < TwinSearch::kFewestClues || clues > TwinSearch::kMostClues || solutions.empty() ||
      !search_.Search(puzzle, solutions.front(), TwinMovesFor(clues, loose), stop, found_)) {
    return std::nullopt;
  }

  const bool twins_are_unwanted = StandsForItsFamily(clues, loose, target);
  const bool twins_are_done = ExpansionFor(clues, loose, target).after_twins.empty();
  std::vector<PoolEntry> entries;
  for (const Neighbour& neighbour : found_) {
    const bool searched = twins_are_done && neighbour.kind == Neighbour::Kind::kSearchedTwin;
    if ((searched && twins_are_unwanted) || neighbour.puzzle == puzzle) continue;
    const bool is_loose = neighbour.solutions > 1;
    entries.push_back({is_loose ? neighbour.puzzle : minlexer_.Minlex(neighbour.puzzle),
                       searched ? kAlreadyExpanded : PromiseOf(neighbour, clues, loose), is_loose});
  }
  // Of two reports of one puzzle, the one that says it was searched stays, or else the better.
  std::ranges::sort(entries, {}, [](const PoolEntry& entry) {
    return std::tuple(entry.puzzle, entry.promise != kAlreadyExpanded, -entry.promise);
  });
  const auto same = [](const PoolEntry& a, const PoolEntry& b) { return a.puzzle == b.puzzle; };
  entries.erase(std::unique(entries.begin(), entries.end(), same), entries.end());
  return entries;
}

}  // namespace dragnet::sudoku
