// The solver's plain twin: singles and guesses, one puzzle at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "problems/sudoku/grid/grid.h"
#include "problems/sudoku/solver/solver.h"

namespace dragnet::sudoku {

std::unique_ptr<Solver> MakePlainSolver();

// Applies singles, and returns the cell that it would guess at, or null if it need not guess.
// Parts depends on the choice.
std::optional<int> NarrowToGuess(Marks& marks);

// At most `limit` solutions.
std::vector<Grid> PlainSolutions(const Grid& puzzle, uint64_t limit);

// The same, but null if that takes more than `most_guesses`.
std::optional<std::vector<Grid>> PlainSolutionsWithin(const Grid& puzzle, uint64_t limit,
                                                      uint64_t most_guesses);

// Whether the puzzle has one solution, and more than one without any of its clues. With a
// symmetry, its clues must have it, and each goes together with its partner.
bool PlainIsMinimal(const Grid& puzzle, Symmetry symmetry = Symmetry::kNone);

// Whether the puzzle has from two to `most_solutions` solutions, and more without any of its clues.
bool PlainIsLoose(const Grid& puzzle, uint64_t most_solutions);

}  // namespace dragnet::sudoku
