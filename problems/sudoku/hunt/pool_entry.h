// A puzzle that a hunt has reached.
#pragma once

#include <cstdint>

#include "problems/sudoku/grid/grid.h"

namespace dragnet::sudoku {

struct PoolEntry {
  Grid puzzle;  // in minlex form, unless it is loose
  uint8_t promise = 0;
  // It has a few solutions and no redundant clue. Such a puzzle is a way to others, never a find.
  bool loose = false;
};

}  // namespace dragnet::sudoku
