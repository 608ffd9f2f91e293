#include "problems/sudoku/twins/twins.h"

#include <tuple>

namespace dragnet::sudoku {

bool Twins::Study(const Grid& puzzle, const Grid& solution, bool step_down,
                  std::vector<Neighbour>& found) {
  Grid rest;
  for (int cell = 0; cell < kCells; ++cell) rest[cell] = solution[cell] - puzzle[cell];
  empty_cells_.Reset(solution, puzzle);
  clue_cells_.Reset(solution, rest);
  fillings_.clear();
  solutions_.clear();
  if (!clue_cells_.List({}, {}, fillings_) || !empty_cells_.List({}, {}, solutions_) ||
      !ListWitnesses()) {
    return false;
  }

  twins_.clear();
  for (const Filling& digits : fillings_) {
    Twin twin = {.digits = digits};
    ForEachBit(digits, [&](int digit, int bit) {
      const size_t witnesses = MemberAt(digit, bit).witnesses.size();
      twin.strain += StrainOf(witnesses);
      twin.redundant += static_cast<int>(witnesses == 0);
    });
    if (twin.redundant <= 1) twins_.push_back(twin);
  }
  std::sort(twins_.begin(), twins_.end());

  searched_ = 0;
  for (int rank = 0; const Twin& twin : twins_) {
    const uint64_t twin_bit = rank < kMostSearched ? uint64_t{1} << rank++ : 0;
    searched_ |= twin_bit;
    Neighbour neighbour;
    if (twin_bit != 0 && twin.redundant == 0) neighbour.kind = Neighbour::Kind::kSearchedTwin;
    ForEachBit(twin.digits, [&](int digit, int bit) {
      Member& member = MemberAt(digit, bit);
      member.twins |= twin_bit;
      neighbour.Add(member.clue.cell, digit, member.witnesses.size());
    });
    if (solutions_.size() == 1 && (twin.redundant == 0 || step_down)) found.push_back(neighbour);
  }
  std::erase_if(members_, [](const Member& member) { return member.twins == 0; });
  std::ranges::sort(members_, {}, [](const Member& member) {
    return std::tuple(member.witnesses.size(), member.clue.cell, member.clue.digit);
  });
  return true;
}

// Makes a member of each clue that any twin has.
bool Twins::ListWitnesses() {
  Filling in_any{};
  for (const Filling& twin : fillings_) {
    for (int digit = 0; digit < 9; ++digit) in_any[digit] |= twin[digit];
  }
  members_.clear();
  ForEachBit(in_any, [&](uint8_t digit, int bit) {
    member_at_[digit][bit] = members_.size();
    members_.push_back({.clue = {static_cast<uint8_t>(clue_cells_.CellOf(bit)), digit}});
  });
  witnesses_.clear();
  std::vector<size_t> bounds(1);
  for (const Member& member : members_) {
    if (!empty_cells_.List({&member.clue, 1}, {}, witnesses_)) return false;
    bounds.push_back(witnesses_.size());
  }
  constexpr uint64_t kEmptyCells = (uint64_t{1} << Region::kMostCells) - 1;
  for (size_t i = 0; i < members_.size(); ++i) {
    Member& member = members_[i];
    member.witnesses = std::span(witnesses_).subspan(bounds[i], bounds[i + 1] - bounds[i]);
    for (const Filling& witness : member.witnesses) {
      for (int digit = 0; digit < 9; ++digit)
        member.witnessed[digit] |= witness[digit] & kEmptyCells;
    }
  }
  return true;
}

}  // namespace dragnet::sudoku
