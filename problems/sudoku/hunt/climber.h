// How a hunt for many clues expands a dense puzzle.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "problems/sudoku/grid/canon.h"
#include "problems/sudoku/hunt/pool_entry.h"
#include "problems/sudoku/twins/twin_search.h"

namespace dragnet::sudoku {

// In place of a promise: the puzzle is a twin that was searched along with its parent.
inline constexpr uint8_t kAlreadyExpanded = 0;

// The moves that pay best from a puzzle with that many clues.
TwinMoves TwinMovesFor(int clues, bool loose);

// Not thread safe.
class Climber {
 public:
  explicit Climber(SimdLevel level) : search_(level), minlexer_(level) {}

  // The neighbours that a hunt keeps, of a puzzle with these first two solutions or this only one.
  // Null if stopped, or if the puzzle does not suit a TwinSearch.
  std::optional<std::vector<PoolEntry>> Expand(const Grid& puzzle, std::span<const Grid> solutions,
                                               int target, const StopFlag& stop);

 private:
  TwinSearch search_;
  Minlexer minlexer_;
  std::vector<Neighbour> found_;
};

}  // namespace dragnet::sudoku
