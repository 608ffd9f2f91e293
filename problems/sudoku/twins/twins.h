// A puzzle's twins are the other ways to fill its clues' cells that leave the rest of its solution
// as it is. The idea is from Dobrichev's gridchecker.
//
// Each row, column and box has the same set of clues in every twin. So all have the same pencil
// marks and as many solutions, and a clue has the same witnesses in each twin that has it. Each
// clue is therefore studied once, for the whole family.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "problems/sudoku/twins/region.h"

namespace dragnet::sudoku {

// A clue with few witnesses is easily made redundant. A puzzle's strain adds up the reciprocals of
// its clues' numbers of witnesses, in units of which this many make one.
inline constexpr int kWholeStrain = 5040;
constexpr int StrainOf(size_t witnesses) {
  return witnesses == 0 ? 2 * kWholeStrain : static_cast<int>(kWholeStrain / witnesses);
}

// A puzzle with no redundant clue. It is minimal if it has one solution, and otherwise loose.
struct Neighbour {
  enum class Kind : uint8_t { kSearchedTwin, kOther };

  Grid puzzle{};
  int strain = 0;  // exact for a twin, and otherwise somewhat too high
  int solutions = 1;
  Kind kind = Kind::kOther;

  // A clue with no witness is left out.
  void Add(int cell, int digit, size_t witnesses) {
    if (witnesses == 0) return;
    puzzle[cell] = digit + 1;
    strain += StrainOf(witnesses);
  }
};

// Calls visit(digit, bit) for each.
template <typename Visit>
void ForEachBit(const Filling& placements, Visit visit) {
  for (uint8_t digit = 0; digit < 9; ++digit) {
    for (uint64_t rest = placements[digit]; rest != 0; rest &= rest - 1) {
      visit(digit, static_cast<uint8_t>(std::countr_zero(rest)));
    }
  }
}

// The twins that are worth searching from: the 64 least strained, of those that have at most one
// redundant clue. Not thread safe.
class Twins {
 public:
  static constexpr int kMostSearched = 64;

  // A clue of some of them.
  struct Member {
    Clue clue;
    uint64_t twins = 0;  // a bit for each that has it, the least strained lowest
    // Fillings of empty_cells(), in which the clue's own cell is the first broken one.
    std::span<const Filling> witnesses;
    Filling witnessed{};  // their union, without that cell
  };

  explicit Twins(SimdLevel level) : empty_cells_(level), clue_cells_(level) {}

  // Appends every minimal twin to `found`, the puzzle itself included. With `step_down`, a twin
  // that has one redundant clue is appended without it. A loose puzzle gives no twins. Neither the
  // clues nor the empty cells may exceed Region::kMostCells. False if a list was too long to make.
  [[nodiscard]] bool Study(const Grid& puzzle, const Grid& solution, bool step_down,
                           std::vector<Neighbour>& found);

  // Those with fewest witnesses first.
  std::span<const Member> members() const { return members_; }
  // A bit for each twin that is worth searching from.
  uint64_t searched() const { return searched_; }
  // Fillings of empty_cells().
  std::span<const Filling> solutions() const { return solutions_; }
  Region& empty_cells() { return empty_cells_; }

 private:
  struct Twin {
    int strain = 0;
    int redundant = 0;
    Filling digits;

    auto operator<=>(const Twin&) const = default;
  };

  bool ListWitnesses();
  Member& MemberAt(int digit, int bit) { return members_[member_at_[digit][bit]]; }

  Region empty_cells_;
  Region clue_cells_;
  std::vector<Filling> fillings_;  // of the clues' cells
  std::vector<Filling> solutions_;
  std::vector<Filling> witnesses_;
  std::vector<Twin> twins_;
  uint64_t searched_ = 0;
  std::vector<Member> members_;
  std::array<std::array<uint16_t, Region::kMostCells>, 9> member_at_{};
};

}  // namespace dragnet::sudoku
