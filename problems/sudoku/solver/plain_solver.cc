#include "problems/sudoku/solver/plain_solver.h"

#include <absl/functional/function_ref.h>

#include <array>
#include <bit>

namespace dragnet::sudoku {
namespace {

using House = std::array<uint8_t, 9>;

constexpr std::array<House, 27> kHouses = [] {
  std::array<House, 27> houses{};
  std::array<int, 27> sizes{};
  for (int cell = 0; cell < kCells; ++cell) {
    for (const int house : {RowOf(cell), 9 + ColumnOf(cell), 18 + BoxOf(cell)}) {
      houses[house][sizes[house]++] = cell;
    }
  }
  return houses;
}();

bool IsSeveral(Digits digits) { return (digits & (digits - 1)) != 0; }

// Applies naked and hidden singles. False if the house cannot hold each digit exactly once.
bool NarrowHouse(const House& house, Marks& marks) {
  Digits solved = 0;
  Digits seen = 0;
  Digits seen_twice = 0;
  for (const int cell : house) {
    seen_twice |= seen & marks[cell];
    seen |= marks[cell];
    if (IsSeveral(marks[cell])) continue;
    if (marks[cell] == 0 || (solved & marks[cell]) != 0) return false;
    solved |= marks[cell];
  }
  if (seen != kAllDigits) return false;
  for (const int cell : house) {
    if (!IsSeveral(marks[cell])) continue;
    const Digits only_here = marks[cell] & ~seen_twice;
    marks[cell] = only_here != 0 ? only_here : marks[cell] & ~solved;
  }
  return true;
}

bool NarrowAll(Marks& marks) {
  for (Marks before; before != marks;) {
    before = marks;
    for (const House& house : kHouses) {
      if (!NarrowHouse(house, marks)) return false;
    }
  }
  return !marks.empty();
}

// Of the cells that have several, or -1.
int FirstWithFewestDigits(const Marks& marks) {
  int best = -1;
  int fewest = 10;
  for (int cell = 0; cell < kCells && fewest > 2; ++cell) {
    if (IsSeveral(marks[cell]) && std::popcount(marks[cell]) < fewest) {
      best = cell;
      fewest = std::popcount(marks[cell]);
    }
  }
  return best;
}

struct PlainSearch {
  absl::FunctionRef<bool(const Marks&)> on_solution;
  const StopFlag& stop;
  uint64_t most_guesses = UINT64_MAX;
  uint64_t guesses = 0;

  // False once `on_solution` has said so, when stopped, or with the guesses spent.
  bool Visit(Marks marks) {
    if (stop.raised()) return false;
    if (!NarrowAll(marks)) return true;
    const int best = FirstWithFewestDigits(marks);
    if (best < 0) return on_solution(marks);
    if (++guesses > most_guesses) return false;
    for (Digits rest = marks[best]; rest != 0; rest &= rest - 1) {
      marks[best] = rest & -rest;
      if (!Visit(marks)) return false;
    }
    return true;
  }
};

class PlainSolver final : public Solver {
 public:
  bool Run(Workload& workload, const StopFlag& stop) override {
    for (Query query; workload.Next(query);) {
      uint64_t solutions = 0;
      const auto on_solution = [&](const Marks& solution) {
        ++solutions;
        if (solutions <= query.shown && !workload.OnSolution(query.tag, solution)) return false;
        return solutions < query.limit;
      };
      PlainSearch search = {on_solution, stop};
      search.Visit(query.marks);
      guesses_ += search.guesses;
      if (stop.raised()) return false;
      workload.OnDone(query.tag, solutions);
    }
    return true;
  }
};

}  // namespace

std::unique_ptr<Solver> MakePlainSolver() { return std::make_unique<PlainSolver>(); }

std::optional<int> NarrowToGuess(Marks& marks) {
  const int cell = NarrowAll(marks) ? FirstWithFewestDigits(marks) : -1;
  return cell < 0 ? std::nullopt : std::optional(cell);
}

std::vector<Grid> PlainSolutions(const Grid& puzzle, uint64_t limit) {
  return PlainSolutionsWithin(puzzle, limit, UINT64_MAX).value();
}

std::optional<std::vector<Grid>> PlainSolutionsWithin(const Grid& puzzle, uint64_t limit,
                                                      uint64_t most_guesses) {
  std::vector<Grid> solutions;
  const auto keep = [&](const Marks& solution) {
    solutions.push_back(ToGrid(solution));
    return solutions.size() < limit;
  };
  const StopFlag never;
  PlainSearch search = {keep, never, most_guesses};
  search.Visit(ToMarks(puzzle));
  if (search.guesses > most_guesses) return std::nullopt;
  return solutions;
}

bool PlainIsMinimal(const Grid& puzzle, Symmetry symmetry) {
  if (PlainSolutions(puzzle, 2).size() != 1) return false;
  for (int cell = 0; cell < kCells; ++cell) {
    if (puzzle[cell] == 0) continue;
    Grid without = puzzle;
    const int partner = PartnerOf(cell, symmetry);
    without[cell] = without[partner] = 0;
    if (puzzle[partner] == 0 || PlainSolutions(without, 2).size() == 1) return false;
  }
  return true;
}

bool PlainIsLoose(const Grid& puzzle, uint64_t most_solutions) {
  const size_t solutions = PlainSolutions(puzzle, most_solutions + 1).size();
  if (solutions < 2 || solutions > most_solutions) return false;
  for (int cell = 0; cell < kCells; ++cell) {
    if (puzzle[cell] == 0) continue;
    Grid without = puzzle;
    without[cell] = 0;
    if (PlainSolutions(without, solutions + 1).size() == solutions) return false;
  }
  return true;
}

}  // namespace dragnet::sudoku
