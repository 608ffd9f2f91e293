#include "problems/sudoku/hunt/hunt_strategy.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <tuple>

#include "problems/sudoku/hunt/pool.h"
#include "problems/sudoku/search/search_items.h"
#include "problems/sudoku/twins/twin_search.h"

namespace dragnet::sudoku {
namespace {

// What a random minimal puzzle has.
constexpr int kTypicalClues = 24;
// Near kTypicalClues a puzzle has thousands, and any few hundred will do.
constexpr size_t kMostNeighboursKept = 400;
constexpr int kWorthOfAStepNearer = 10;
// In a climb, one more clue makes up for this much less promise. Far more would spend the time on
// dead ends near the top, and far less on easy puzzles that never rise.
constexpr int kPromisePerClue = 9 * kPromisePerStrain / 2;

}  // namespace

int Remoteness(int clues, int target) {
  const bool commoner = target > kTypicalClues ? clues < target : clues > target;
  return 2 * std::abs(clues - target) + static_cast<int>(commoner);
}

bool StandsForItsFamily(int clues, bool loose, int target) {
  return loose || (Climbs(target) && clues >= TwinSearch::kFewestClues && clues < target &&
                   !IsRecordClass(clues));
}

int Precedence(int clues, bool loose, int promise, int target) {
  const int lack = kHighestPromise - promise;
  // Minimal puzzles above this are few enough for every one to be expanded.
  const int top = std::min(target, 38) - 1;
  if (Climbs(target) && clues >= TwinSearch::kFewestClues && (clues <= top || loose)) {
    return std::max(0, (Remoteness(top, target) << 8) + (top - clues) * kPromisePerClue) + lack;
  }
  return (Remoteness(clues, target) << 8) + lack;
}

Expansion ExpansionFor(int clues, bool loose, int target) {
  if (loose) return {.moves = {{1, {1, 2}}}, .seconds = 0.002, .by_twins = true};
  // At the extremes there are too few puzzles to walk by single steps, and each is worth a wider
  // look. That also yields the commoner puzzles around it, through which the walk goes on.
  if (clues <= 17 && target <= 18) return {{{2, {1, 2}}, {1, {2, 2}}}, 1.2};
  if (clues >= 38 && target >= 37) {
    // A Climber passes over some steps up, which are too precious here.
    const HuntMove wide = {2, {1, 3}};
    return {.moves = {wide},
            .seconds = clues == 38 ? 0.003 : 0.03,
            .by_twins = true,
            .after_twins = {clues == 38 ? HuntMove{1, {2, 2}} : wide}};
  }
  if (Climbs(target) && clues >= TwinSearch::kFewestClues && clues <= target) {
    return {.moves = {{1, {1, 2}}}, .seconds = clues >= 35 ? 0.002 : 0.01, .by_twins = true};
  }
  if (clues > target || (clues == target && target <= 18))
    return {{{1, {1, 1}}, {2, {1, 1}}}, 0.015};
  if (clues == target) return {{{1, {1, 1}}}, 0.005};
  return {{{1, {1, 2}}}, clues >= 34 ? 0.005 : clues >= 31 ? 0.03 : 0.2};
}

std::optional<std::vector<Grid>> ExpandForHunt(Expander& expander, const Grid& puzzle,
                                               std::span<const HuntMove> moves, int target,
                                               const StopFlag& stop) {
  for (const HuntMove& move : moves) {
    if (!expander.Expand(puzzle, AllRemovals(puzzle, move.remove), move.add, stop)) {
      return std::nullopt;
    }
  }
  // Ties go by fingerprint, since the order of minlex forms would favour emptier first rows.
  std::vector<std::tuple<int, uint64_t, Grid>> ranked;
  for (const Grid& form : expander.TakeForms()) {
    if (form == puzzle) continue;
    ranked.emplace_back(Remoteness(CountClues(form), target), Fingerprint(form), form);
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<Grid> kept;
  for (const auto& [remoteness, fingerprint, form] : ranked) {
    if (kept.size() < kMostNeighboursKept || IsRecordClass(CountClues(form))) kept.push_back(form);
  }
  return kept;
}

uint8_t PromiseOfNeighbours(int clues, std::span<const Grid> new_neighbours, int target) {
  const int own = Remoteness(clues, target);
  int worth = 0;
  for (const Grid& neighbour : new_neighbours) {
    const int theirs = Remoteness(CountClues(neighbour), target);
    worth += theirs < own ? kWorthOfAStepNearer : theirs == own ? 1 : 0;
  }
  return std::min(255.0, 16 * std::log2(1 + worth));
}

}  // namespace dragnet::sudoku
