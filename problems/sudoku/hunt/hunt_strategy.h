// A hunt's judgement: how to expand a puzzle, and which of its neighbours deserve it next.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "problems/sudoku/grid/grid.h"
#include "problems/sudoku/search/expander.h"

namespace dragnet::sudoku {

// Orders numbers of clues by their distance from the target. Of two at the same distance, the
// rarer comes first.
int Remoteness(int clues, int target);

// Whether so few or so many clues are rare enough that every such puzzle should be saved.
constexpr bool IsRecordClass(int clues) { return clues <= 17 || clues >= 38; }

constexpr bool IsRecordBeyond(int clues, int target) {
  return IsRecordClass(clues) && (clues <= 17 ? clues < target : clues > target);
}

// A hunt for this many clues or more climbs: see climber.h.
constexpr bool Climbs(int target) { return target >= 35; }

// Whether a hunt keeps only the first puzzle that it reaches of this one's family of twins. One
// search serves the best of them, and none is wanted for its own sake.
bool StandsForItsFamily(int clues, bool loose, int target);

inline constexpr int kHighestPromise = 255;
// In a climb, each unit of a puzzle's strain takes this much from its promise.
inline constexpr int kPromisePerStrain = 6;

// Waiting puzzles are expanded in rising order of this. Among puzzles that are otherwise alike, it
// differs for each promise.
int Precedence(int clues, bool loose, int promise, int target);

struct HuntMove {
  int remove;
  Additions add;
};

struct Expansion {
  std::vector<HuntMove> moves;
  double seconds;  // roughly, on one core: only for sizing passes
  // Whether a Climber expands it where it can. `after_twins` then takes the place of `moves`.
  bool by_twins = false;
  std::vector<HuntMove> after_twins;
};

Expansion ExpansionFor(int clues, bool loose, int target);

// The neighbours that a hunt keeps of a minimal puzzle, nearest the target first. Null if stopped.
std::optional<std::vector<Grid>> ExpandForHunt(Expander& expander, const Grid& puzzle,
                                               std::span<const HuntMove> moves, int target,
                                               const StopFlag& stop);

// The promise of each of a puzzle's new neighbours. Puzzles cluster, so one that has many which
// nobody has seen, above all nearer the target, is likely to have fertile ones.
uint8_t PromiseOfNeighbours(int clues, std::span<const Grid> new_neighbours, int target);

}  // namespace dragnet::sudoku
