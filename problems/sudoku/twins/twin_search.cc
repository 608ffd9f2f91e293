#include "problems/sudoku/twins/twin_search.h"

#include <algorithm>
#include <bit>

namespace dragnet::sudoku {
namespace {

// A clue that keeps this many of its witnesses adds too little strain to look for others.
constexpr size_t kEnoughWitnesses = 5;

// The placements that are in some of these fillings, and not in all.
Filling InSome(std::span<const Filling> solutions, std::span<const Filling> witnesses) {
  Filling in_any{};
  Filling in_all = solutions.front();
  for (const std::span<const Filling> fillings : {solutions, witnesses}) {
    for (const Filling& filling : fillings) {
      for (int digit = 0; digit < 9; ++digit) {
        in_any[digit] |= filling[digit];
        in_all[digit] &= filling[digit];
      }
    }
  }
  for (int digit = 0; digit < 9; ++digit) in_any[digit] &= ~in_all[digit];
  return in_any;
}

}  // namespace

bool TwinSearch::Candidate::SurvivesRedundant(const Member& member) {
  nearly &= ~member.twins | minimal;
  minimal &= ~member.twins;
  return (minimal | nearly) != 0;
}

bool TwinSearch::Search(const Grid& puzzle, const Grid& solution, const TwinMoves& moves,
                        const StopFlag& stop, std::vector<Neighbour>& found) {
  if (!twins_.Study(puzzle, solution, moves.step_down, found)) return false;
  if (twins_.searched() == 0) return true;
  moves_ = moves;
  overflowed_ = false;
  FindWitnessed();
  Add(found);
  for (const Member& member : twins_.members()) {
    if (overflowed_ || stop.raised()) return false;
    if (twins_.solutions().size() + member.witnesses.size() > kMostSolutions) break;
    if (!member.witnesses.empty()) Replace(member, found);
  }
  return !overflowed_;
}

void TwinSearch::FindWitnessed() {
  witnessed_ = {};
  const std::span<const Member> members = twins_.members();
  for (size_t i = 0; i < std::min<size_t>(members.size(), 64); ++i) {
    ForEachBit(members[i].witnessed,
               [&](int digit, int bit) { witnessed_[digit][bit] |= Members{1} << i; });
  }
}

// No clue goes, so the others can only keep witnesses that they had.
void TwinSearch::Add(std::vector<Neighbour>& found) {
  const std::span<const Filling> solutions = twins_.solutions();
  ForEachBit(InSome(solutions, {}), [&](uint8_t digit, uint8_t bit) {
    const auto serves = [&](const Filling& filling) { return Spot{digit, bit}.IsIn(filling); };
    uint64_t twins = twins_.searched();
    for (const Member& member : twins_.members()) {
      if (serves(member.witnessed)) continue;
      twins &= ~member.twins;
      if (twins == 0) return;
    }
    Neighbour neighbour = {.solutions = static_cast<int>(std::ranges::count_if(solutions, serves))};
    if (neighbour.solutions > moves_.most_solutions) return;
    neighbour.Add(twins_.empty_cells().CellOf(bit), digit, solutions.size() - neighbour.solutions);
    for (const Member& member : twins_.members()) {
      if ((member.twins & twins & -twins) == 0) continue;
      neighbour.Add(member.clue.cell, member.clue.digit,
                    std::ranges::count_if(member.witnesses, serves));
    }
    found.push_back(neighbour);
  });
}

void TwinSearch::Replace(const Member& removed, std::vector<Neighbour>& found) {
  removed_ = &removed;
  const uint64_t twins = removed.twins;
  const std::span<const Member> members = twins_.members();
  companions_ = 0;
  for (size_t i = 0; i < std::min<size_t>(members.size(), 64); ++i) {
    const bool together = &members[i] != &removed && (members[i].twins & twins & -twins) != 0;
    companions_ |= static_cast<Members>(together) << i;
  }

  const int all_solutions = twins_.solutions().size() + removed.witnesses.size();
  struct Half {
    Spot placement;
    uint64_t solutions;  // a bit for each that has it
    int count;
  };
  std::array<Half, 9 * (Region::kMostCells + 1)> halves;
  size_t half_count = 0;
  const auto consider = [&](Candidate candidate, bool may_drop) {
    if (may_drop && candidate.solutions == 1) candidate.nearly = twins;
    if (Survives(candidate)) found.push_back(Complete(candidate));
  };
  ForEachBit(InSome(twins_.solutions(), removed.witnesses), [&](uint8_t digit, uint8_t bit) {
    if (std::popcount(companions_ & ~witnessed_[digit][bit]) > moves_.most_doubts) return;
    const Spot placement = {digit, bit};
    uint64_t solutions = 0;
    for (const std::span<const Filling> fillings : {twins_.solutions(), removed.witnesses}) {
      for (const Filling& filling : fillings) {
        solutions = 2 * solutions + static_cast<uint64_t>(placement.IsIn(filling));
      }
    }
    const int count = std::popcount(solutions);
    if (count <= moves_.most_solutions) {
      consider({{placement, placement}, {all_solutions - count}, count, twins}, moves_.step_down);
    }
    if (count == 1) return;
    for (const Half& other : std::span(halves).first(half_count)) {
      const int both = std::popcount(solutions & other.solutions);
      if (both == 0 || both > moves_.most_solutions || both == count || both == other.count)
        continue;
      // The witnesses of each are the solutions that only the other allows.
      consider({{placement, other.placement}, {other.count - both, count - both}, both, twins},
               moves_.drop_after_two);
    }
    halves[half_count++] = {placement, solutions, count};
  });
}

// The tests go from the cheapest to the dearest.
bool TwinSearch::Survives(Candidate& candidate) {
  const std::span<const Member> members = twins_.members();
  const auto [first, second] = candidate.added;
  const Members doubts =
      companions_ & ~(witnessed_[first.digit][first.bit] & witnessed_[second.digit][second.bit]);
  int allowance =
      (first == second ? moves_.most_doubts / 2 : moves_.most_doubts) - std::popcount(doubts);
  if (allowance < 0) return false;

  in_doubt_.clear();
  const auto survives_doubt = [&](const Member& other) {
    if (twins_.empty_cells().IsSingle(removed_->clue, other.clue, candidate.added)) {
      return candidate.SurvivesRedundant(other);
    }
    in_doubt_.push_back(&other);
    return true;
  };
  for (Members rest = doubts; rest != 0; rest &= rest - 1) {
    if (!survives_doubt(members[std::countr_zero(rest)])) return false;
  }
  const auto serves = [&](const Filling& witness) { return candidate.IsIn(witness); };
  for (size_t i = 0; i < members.size(); ++i) {
    const Member& other = members[i];
    const Members bit = i < 64 ? Members{1} << i : 0;
    if (&other == removed_ || (doubts & bit) != 0 || !candidate.IsAliveIn(other.twins)) continue;
    // The union lacks the broken cell, which is another cell in a witness of `other` alone.
    if (candidate.IsIn(other.witnessed) &&
        (first == second || std::ranges::any_of(other.witnesses, serves)))
      continue;
    allowance -= static_cast<int>((companions_ & bit) != 0);
    if (allowance < 0 || !survives_doubt(other)) return false;
  }
  std::ranges::sort(in_doubt_);  // fewest witnesses first
  return std::ranges::all_of(in_doubt_, [&](const Member* other) {
    return !candidate.IsAliveIn(other->twins) || CountJointWitnesses(candidate, *other) > 0 ||
           candidate.SurvivesRedundant(*other);
  });
}

Neighbour TwinSearch::Complete(const Candidate& candidate) {
  const uint64_t twins = candidate.minimal != 0 ? candidate.minimal : candidate.nearly;
  const auto serves = [&](const Filling& witness) { return candidate.IsIn(witness); };
  Neighbour neighbour = {.solutions = candidate.solutions};
  for (const Member& other : twins_.members()) {
    if (&other == removed_ || (other.twins & twins & -twins) == 0) continue;
    size_t witnesses =
        candidate.IsIn(other.witnessed) ? std::ranges::count_if(other.witnesses, serves) : 0;
    if (witnesses < kEnoughWitnesses) witnesses += CountJointWitnesses(candidate, other);
    neighbour.Add(other.clue.cell, other.clue.digit, witnesses);
  }
  for (int i = 0; i < 2; ++i) {
    const auto [digit, bit] = candidate.added[i];
    neighbour.Add(
        bit == Region::kMostCells ? removed_->clue.cell : twins_.empty_cells().CellOf(bit), digit,
        candidate.witnesses[i]);
  }
  return neighbour;
}

size_t TwinSearch::CountJointWitnesses(const Candidate& candidate, const Member& other) {
  joint_witnesses_.clear();
  const std::array<Clue, 2> broken = {removed_->clue, other.clue};
  if (!twins_.empty_cells().List(broken, candidate.added, joint_witnesses_)) overflowed_ = true;
  return joint_witnesses_.size();
}

}  // namespace dragnet::sudoku
