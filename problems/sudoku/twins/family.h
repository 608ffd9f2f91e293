// Tells families of twins apart without listing them.
#pragma once

#include <cstdint>

#include "problems/sudoku/grid/grid.h"

namespace dragnet::sudoku {

// The same for a puzzle, its twins, and all that is equivalent to one of them. It is no canonical
// form: other puzzles seldom share it, but some may. A hunt's pool stores it, so it must not
// change.
uint64_t FamilyFingerprint(const Grid& puzzle);

}  // namespace dragnet::sudoku
