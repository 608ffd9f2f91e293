// Keeps a climb from spending all its time on puzzles of the commonest shapes.
#pragma once

#include <array>
#include <cstdint>

#include "problems/sudoku/grid/grid.h"

namespace dragnet::sudoku {

// A puzzle's shape is how few clues it has of its two rarest digits, in its two emptiest lines, and
// in its emptiest box. Nothing here is saved: a restarted hunt learns it again in minutes.
class Crowding {
 public:
  void CountExpanded(const Grid& puzzle);
  // How much promise the puzzle loses, because others of its shape were expanded lately.
  int PromiseLost(const Grid& puzzle) const;

 private:
  static constexpr int kShapes = 3 * 5 * 3 * 3 * 4;
  static int ShapeOf(const Grid& puzzle);

  std::array<uint32_t, kShapes> expanded_{};
  uint32_t since_halving_ = 0;
};

}  // namespace dragnet::sudoku
