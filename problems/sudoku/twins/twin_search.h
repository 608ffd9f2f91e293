// {-1+1} and {-1+2} from all of a dense puzzle's twins at once, and {+1} if it is loose.
//
// Without one clue, the solutions are the puzzle's own and that clue's witnesses, so bit sets tell
// which one or two placements leave few enough. Another clue then stays needed if those placements
// are in one of its own witnesses. If not, it is in doubt, and only a grid that breaks both clues
// can save it. Listing those grids is most of the cost.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "common/util/stop_flag.h"
#include "problems/sudoku/twins/twins.h"

namespace dragnet::sudoku {

struct TwinMoves {
  // Two placements that put more clues in doubt are given up, as they seldom make a minimal puzzle.
  // So is one that puts more than half as many.
  int most_doubts = 2 * kCells;
  // Whether a result with just one redundant clue is kept, without it. After two additions, that
  // gives some of {-2+2}.
  bool drop_after_two = false;
  // After one addition or none, it gives some of {-2+1}.
  bool step_down = false;
  // Above 1, loose puzzles are results too. They never come from dropping a clue.
  int most_solutions = 1;
};

// Not thread safe.
class TwinSearch {
 public:
  // With fewer clues the lists are too long to pay, and with more the twins are.
  static constexpr int kFewestClues = 31;
  static constexpr int kMostClues = 45;
  // A clue is never removed if that leaves more.
  static constexpr size_t kMostSolutions = 64;

  explicit TwinSearch(SimdLevel level) : twins_(level) {}

  // Appends the minimal twins of a puzzle, one of whose solutions is given, and the puzzles that
  // `moves` make of its twins. Where one move suits several twins, it gives only the least
  // strained: the other results are twins of that one. False if stopped, or if a list was too long
  // to make, and what it has appended is then to be thrown away.
  [[nodiscard]] bool Search(const Grid& puzzle, const Grid& solution, const TwinMoves& moves,
                            const StopFlag& stop, std::vector<Neighbour>& found);

 private:
  using Member = Twins::Member;
  // A bit for each of the 64 members that have fewest witnesses.
  using Members = uint64_t;

  // What takes the removed clue's place.
  struct Candidate {
    std::array<Spot, 2> added;  // the same twice, if there is only one
    std::array<int, 2> witnesses;
    int solutions;
    // The twins in which no clue has proved redundant so far, and those in which at most one has.
    // The second is empty if no clue may be dropped.
    uint64_t minimal;
    uint64_t nearly = 0;

    bool IsIn(const Filling& filling) const {
      return added[0].IsIn(filling) && added[1].IsIn(filling);
    }
    bool IsAliveIn(uint64_t twins) const { return ((minimal | nearly) & twins) != 0; }
    // False if no twin is left.
    bool SurvivesRedundant(const Member& member);
  };

  void FindWitnessed();
  void Add(std::vector<Neighbour>& found);
  void Replace(const Member& removed, std::vector<Neighbour>& found);
  bool Survives(Candidate& candidate);
  Neighbour Complete(const Candidate& candidate);
  // The grids that have the candidate, and break both `other` and the removed clue.
  size_t CountJointWitnesses(const Candidate& candidate, const Member& other);

  Twins twins_;
  TwinMoves moves_;
  bool overflowed_ = false;
  // For each placement, the members that have it in some witness.
  std::array<std::array<Members, 64>, 9> witnessed_{};

  const Member* removed_ = nullptr;
  // The other clues of the least strained twin that has the removed one.
  Members companions_ = 0;
  std::vector<const Member*> in_doubt_;
  std::vector<Filling> joint_witnesses_;
};

}  // namespace dragnet::sudoku
