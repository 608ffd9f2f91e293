// Looks for a defence that needs no search. The defender sets aside disjoint pairs of squares,
// and answers one of a pair with the other, which stops every line that holds a whole pair. For
// the remaining lines the paired squares are counted as the attacker's. The defence holds, even
// with the attacker to move, if none remain or if they weigh less than 1/2.
#pragma once

#include <array>
#include <limits>

#include "common/simd/target.h"
#include "problems/mnk/prover/bitboard.h"
#include "problems/mnk/prover/potential.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::mnk::DRAGNET_SIMD_NS {

// For at most 64 * L lines. Greedy: it serves a line with the fewest gaps, with the pair that
// leaves the least weight.
template <int W, int L>
class Pairing {
 public:
  Pairing(const LineFinder<W>& finder, const Potential<W>& potential, const Bitboard<W>& empty,
          bool may_leave_lines)
      : finder_(finder),
        lines_(potential.lines.data()),
        empty_(empty),
        weight_(potential.total),
        enough_(may_leave_lines ? kWeightOfOne / 2 : 1) {
    for (int line = 0; line < potential.line_count; ++line) {
      const int count = lines_[line].gap_count;
      with_gaps_[count].Add(line);
      most_gaps_ = std::max(most_gaps_, count);
      for (const int square : GapsOf(line)) through_[square].Add(line);
    }
  }

  // On success, `zone` is the squares that the defence needs.
  bool Holds(Bitboard<W>& zone) {
    // It goes on after the weight is low enough, because pairs make for a small zone.
    while (weight_ > 0 && !(with_gaps_[0] | with_gaps_[1]).Any()) {
      int fewest = 2;
      while (!with_gaps_[fewest].Any()) ++fewest;
      const Pair pair = BestPair(with_gaps_[fewest].First(), fewest);
      if (weight_ < enough_ && weight_ + pair.change >= enough_) break;
      PairOff(pair, fewest);
    }
    if (weight_ >= enough_) return false;
    zone = paired_;
    for (int count = 0; count <= most_gaps_; ++count) {
      for (const int line : with_gaps_[count]) zone |= GapsOf(line);
    }
    return true;
  }

 private:
  using Lines = Bitboard<L>;

  struct Pair {
    int first;
    int second;
    int change;  // In the weight.
  };

  Bitboard<W> GapsOf(int line) const {
    return finder_.line(lines_[line].direction, lines_[line].first) & empty_;
  }

  int Weigh(const Lines& lines, int fewest) const {
    int weight = 0;
    for (int count = fewest; count <= most_gaps_; ++count) {
      weight += (lines & with_gaps_[count]).Count() * LineWeight(count);
    }
    return weight;
  }

  Pair BestPair(int line, int fewest) const {
    std::array<int, kMaxSide> squares;
    std::array<int, kMaxSide> weights;
    int count = 0;
    for (const int square : GapsOf(line) - paired_) {
      weights[count] = Weigh(through_[square], fewest);
      squares[count++] = square;
    }
    int least = std::numeric_limits<int>::max();
    int first = 0;
    int second = 0;
    for (int i = 0; i < count; ++i) {
      for (int j = 0; j < i; ++j) {
        // Lines through one of the two double in weight, and lines through both vanish.
        const int both = Weigh(through_[squares[i]] & through_[squares[j]], fewest);
        const int change = weights[i] + weights[j] - 3 * both;
        first = change < least ? squares[i] : first;
        second = change < least ? squares[j] : second;
        least = std::min(change, least);
      }
    }
    return {first, second, least};
  }

  void PairOff(const Pair& pair, int fewest) {
    const auto [first, second, change] = pair;
    weight_ += change;
    paired_ |= Bitboard<W>::Of(first) | Bitboard<W>::Of(second);
    const Lines touched = through_[first] | through_[second];
    const Lines shortened = touched - (through_[first] & through_[second]);
    for (int gaps = fewest; gaps <= most_gaps_; ++gaps) {
      with_gaps_[gaps - 1] |= with_gaps_[gaps] & shortened;
      with_gaps_[gaps] -= touched;
    }
  }

  const LineFinder<W>& finder_;
  const LiveLine* lines_;
  const Bitboard<W> empty_;
  int weight_;  // Of the lines not yet stopped.
  const int enough_;
  int most_gaps_ = 0;
  Bitboard<W> paired_;
  std::array<Lines, kMaxSide + 1> with_gaps_;  // Lines not yet stopped, by their unpaired gaps.
  std::array<Lines, Bitboard<W>::kBits> through_;
};

template <int W>
bool PairingHolds(const LineFinder<W>& finder, const Potential<W>& potential,
                  const Bitboard<W>& empty, bool may_leave_lines, Bitboard<W>& zone) {
  return potential.line_count <= 64
             ? Pairing<W, 1>(finder, potential, empty, may_leave_lines).Holds(zone)
             : Pairing<W, 4 * W>(finder, potential, empty, may_leave_lines).Holds(zone);
}

}  // namespace dragnet::mnk::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
