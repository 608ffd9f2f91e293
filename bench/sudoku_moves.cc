// What each move yields from dense puzzles, for each core-second.
//
//   sudoku_moves_bench SECONDS_FOR_EACH_MOVE < MINIMAL_PUZZLES_ONE_A_LINE

#include <fmt/core.h>

#include <cstdlib>
#include <functional>
#include <iostream>
#include <set>

#include "common/util/clock.h"
#include "problems/sudoku/hunt/climber.h"
#include "problems/sudoku/search/expander.h"
#include "problems/sudoku/search/search_items.h"
#include "problems/sudoku/solver/plain_solver.h"

namespace dragnet::sudoku {
namespace {

// Gives minlex forms.
using Move = std::function<std::vector<Grid>(const Grid&)>;

void Measure(std::string_view name, const std::vector<Grid>& puzzles, double seconds,
             const Move& move) {
  size_t tried = 0;
  std::set<Grid> level;
  std::set<Grid> higher;
  const double start = ThreadSeconds();
  while (tried < puzzles.size() && ThreadSeconds() - start < seconds) {
    const Grid& puzzle = puzzles[tried++];
    for (const Grid& form : move(puzzle)) {
      if (CountClues(form) > CountClues(puzzle)) higher.insert(form);
      if (CountClues(form) == CountClues(puzzle) && form != puzzle) level.insert(form);
    }
  }
  const double spent = ThreadSeconds() - start;
  fmt::print("{:<32}{:>9}{:>10.2f}{:>10.0f}{:>10.1f}\n", name, tried, 1000 * spent / tried,
             level.size() / spent, higher.size() / spent);
}

void MeasureAll(const std::vector<Grid>& puzzles, double seconds) {
  const StopFlag never;
  Expander expander(BestSimdLevel());
  const auto general = [&](int remove, Additions add) -> Move {
    return [&, remove, add](const Grid& puzzle) {
      std::ignore = expander.Expand(puzzle, AllRemovals(puzzle, remove), add, never);
      return expander.TakeForms();
    };
  };
  TwinSearch search(BestSimdLevel());
  Minlexer minlexer(BestSimdLevel());
  const auto by_twins = [&](TwinMoves moves) -> Move {
    return [&, moves](const Grid& puzzle) {
      std::vector<Neighbour> found;
      if (!search.Search(puzzle, PlainSolutions(puzzle, 1).at(0), moves, never, found)) found = {};
      std::erase_if(found, [](const Neighbour& neighbour) { return neighbour.solutions > 1; });
      std::vector<Grid> forms(found.size());
      for (size_t i = 0; i < found.size(); ++i) forms[i] = minlexer.Minlex(found[i].puzzle);
      return forms;
    };
  };
  fmt::print("{:<32}{:>9}{:>10}{:>10}{:>10}\n", "move", "puzzles", "ms each", "level/s",
             "higher/s");
  Measure("{-1+1} and {-1+2}", puzzles, seconds, general(1, {1, 2}));
  Measure("{-1+3}", puzzles, seconds, general(1, {3, 3}));
  Measure("{-2+2} and {-2+3}", puzzles, seconds, general(2, {2, 3}));
  Measure("twins, no limit on doubts", puzzles, seconds, by_twins({}));
  Measure("twins, as a hunt does", puzzles, seconds,
          by_twins(TwinMovesFor(CountClues(puzzles[0]), /*loose=*/false)));
}

}  // namespace
}  // namespace dragnet::sudoku

int main(int argc, char** argv) {
  using namespace dragnet::sudoku;  // NOLINT(google-build-using-namespace)
  std::vector<Grid> puzzles;
  for (std::string line; std::getline(std::cin, line);) {
    if (const auto puzzle = FromText(line)) puzzles.push_back(*puzzle);
  }
  const double seconds = argc == 2 ? std::strtod(argv[1], nullptr) : 0;
  if (seconds <= 0 || puzzles.empty()) {
    fmt::print(stderr, "usage: sudoku_moves_bench SECONDS < PUZZLES\n");
    return 2;
  }
  MeasureAll(puzzles, seconds);
  return 0;
}
