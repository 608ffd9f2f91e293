#include "problems/sudoku/hunt/crowding.h"

#include <algorithm>
#include <cmath>

#include "problems/sudoku/hunt/hunt_strategy.h"

namespace dragnet::sudoku {
namespace {

constexpr uint32_t kExpandedBetweenHalvings = 1 << 17;
// Fewer of one shape than this hardly count, so that a short climb goes straight up.
constexpr double kSmallCrowd = 300;
constexpr double kStrainOfTwiceTheCrowd = 1.75;

}  // namespace

void Crowding::CountExpanded(const Grid& puzzle) {
  ++expanded_[ShapeOf(puzzle)];
  if (++since_halving_ < kExpandedBetweenHalvings) return;
  since_halving_ = 0;
  for (uint32_t& count : expanded_) count /= 2;
}

int Crowding::PromiseLost(const Grid& puzzle) const {
  const double doublings = std::log2(1 + expanded_[ShapeOf(puzzle)] / kSmallCrowd);
  return static_cast<int>(kPromisePerStrain * kStrainOfTwiceTheCrowd * doublings);
}

int Crowding::ShapeOf(const Grid& puzzle) {
  std::array<int, 9> digits{};
  std::array<int, 18> lines{};
  std::array<int, 9> boxes{};
  for (int cell = 0; cell < kCells; ++cell) {
    if (puzzle[cell] == 0) continue;
    ++digits[puzzle[cell] - 1];
    ++lines[RowOf(cell)];
    ++lines[9 + ColumnOf(cell)];
    ++boxes[BoxOf(cell)];
  }
  std::ranges::partial_sort(digits, digits.begin() + 2);
  std::ranges::partial_sort(lines, lines.begin() + 2);
  int shape = std::min(digits[0], 2);
  shape = 5 * shape + std::min(digits[1], 4);
  shape = 3 * shape + std::min(lines[0], 2);
  shape = 3 * shape + std::min(lines[1], 2);
  return 4 * shape + std::min(std::ranges::min(boxes), 3);
}

}  // namespace dragnet::sudoku
