// Each house and each digit has a colour, which is refined a few times by the colours that it meets
// at the clues. A digit's colour is only ever added to a house's, and never mixed with its cell's,
// so that it matters which digits a house has but not where.

#include "problems/sudoku/twins/family.h"

#include <array>
#include <numeric>
#include <span>

#include "problems/sudoku/grid/random.h"

namespace dragnet::sudoku {

uint64_t FamilyFingerprint(const Grid& puzzle) {
  constexpr int kRefinements = 4;
  // Among the colours, the rows come first.
  constexpr int kColumns = 9;
  constexpr int kBoxes = 18;
  constexpr int kDigits = 27;
  using Colours = std::array<uint64_t, 36>;

  struct Meeting {
    uint8_t row, column, box, digit;
  };
  std::array<Meeting, kCells> meetings;
  size_t clues = 0;
  for (int cell = 0; cell < kCells; ++cell) {
    meetings[clues] = {static_cast<uint8_t>(RowOf(cell)),
                       static_cast<uint8_t>(kColumns + ColumnOf(cell)),
                       static_cast<uint8_t>(kBoxes + BoxOf(cell)),
                       static_cast<uint8_t>(kDigits + puzzle[cell] - 1)};
    clues += static_cast<size_t>(puzzle[cell] != 0);
  }

  Colours colours;
  for (int i = 0; i < std::ssize(colours); ++i) {
    colours[i] = Scramble(i < kBoxes ? 1 : i < kDigits ? 2 : 3);
  }
  for (int round = 0; round < kRefinements; ++round) {
    Colours met{};
    for (const auto [row, column, box, digit] : std::span(meetings).first(clues)) {
      const uint64_t houses = colours[row] + colours[column] + colours[box];
      const uint64_t clue = Scramble(houses) + colours[digit];
      for (const uint8_t house : {row, column, box}) met[house] += clue;
      met[digit] += houses;
    }
    for (size_t i = 0; i < colours.size(); ++i) colours[i] = Scramble(3 * colours[i] + met[i]);
  }
  return std::accumulate(colours.begin(), colours.end(), uint64_t{0});
}

}  // namespace dragnet::sudoku
