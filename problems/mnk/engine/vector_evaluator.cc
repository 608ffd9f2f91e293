// The evaluation with one byte a square. Adding K shifted copies of a side's stones counts them on
// every line of one direction at once, each in the lane of the line's first square.
#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>

#include "common/simd/byte_counts.h"
#include "common/simd/target.h"
#include "problems/mnk/engine/open_lines.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::mnk::DRAGNET_SIMD_NS {
namespace {

using ::dragnet::DRAGNET_SIMD_NS::ByteCounts;

class VectorEvaluator final : public Evaluator {
 public:
  explicit VectorEvaluator(const Position& position)
      : k_(position.game().k()), squares_(position.game().squares()), played_(position.stones()) {
    const Game& game = position.game();
    for (int square = 0; square < squares_; ++square) {
      stones_[0][square] = position.at(square) == Stone::kX;
      stones_[1][square] = position.at(square) == Stone::kO;
    }
    for (const Line& line : game.lines()) {
      Way& way = ways_[line.direction];
      way.step = k_ > 1 ? line.squares[1] - line.squares[0] : 0;
      way.is_first[line.squares[0]] = 0xff;
      way.end = std::max(way.end, line.squares[0] + 1);
    }
  }

  void Play(int square) override { stones_[played_++ % 2][square] = 1; }
  void Undo(int square) override { stones_[--played_ % 2][square] = 0; }

  Standing Evaluate() override {
    Standing standing;
    const ByteCounts zero = ByteCounts::Fill(0);
    std::array<ByteCounts, 2> best = {zero, zero};
    for (Way& way : ways_) {
      for (int first = 0; first < way.end; first += ByteCounts::kLanes) {
        std::array<ByteCounts, 2> count = {zero, zero};
        for (int i = 0; i < k_; ++i) {
          count[0] = count[0] + ByteCounts::Load(&stones_[0][first + i * way.step]);
          count[1] = count[1] + ByteCounts::Load(&stones_[1][first + i * way.step]);
        }
        for (int side = 0; side < 2; ++side) {
          const ByteCounts open =
              ByteCounts::Load(&way.is_first[first]) & count[1 - side].Equals(zero);
          const ByteCounts worth = Worth(count[side]) & open;
          worth.Store(&way.worth[side][kReach + first]);
          standing.worth[side] += worth.Sum();
          best[side] = best[side].Max(worth);
        }
      }
    }
    for (int side = 0; side < 2; ++side) standing.fewest_gaps[side] = FewestGaps(best[side]);
    return standing;
  }

  void Survey(Prospects& prospects) override {
    const ByteCounts one_short = ByteCounts::Fill(OpenLineWorth(k_ - 1, k_));
    for (int side = 0; side < 2; ++side) {
      for (int square = 0; square < squares_; square += ByteCounts::kLanes) {
        ByteCounts sum = ByteCounts::Fill(0);
        ByteCounts best = sum;
        for (const Way& way : ways_) {
          for (int i = 0; i < k_; ++i) {
            const auto worth = ByteCounts::Load(&way.worth[side][kReach + square - i * way.step]);
            sum = sum + worth;
            best = best.Max(worth);
          }
        }
        sum.Store(&prospects.worth[side][square]);
        best.Equals(one_short).Store(&prospects.completes[side][square]);
      }
    }
  }

 private:
  // No line is longer than this from end to end, so no shifted load goes further.
  static constexpr int kReach = kPaddedSquares;
  using Plane = std::array<uint8_t, kReach + kPaddedSquares>;

  // The lines of one direction, by first square.
  struct Way {
    int step = 0;
    int end = 0;
    Prospects::Bytes is_first = {};
    std::array<Plane, 2> worth = {};  // From kReach on.
  };

  ByteCounts Worth(ByteCounts stones) const {
    ByteCounts worth = ByteCounts::Fill(1) + stones + stones;
    for (int gaps = 1; gaps <= 3; ++gaps) {
      worth = worth + (stones.Equals(ByteCounts::Fill(k_ - gaps)) &
                       ByteCounts::Fill(kNearlyWholeBonus[gaps - 1]));
    }
    return worth;
  }

  // A fuller line is always worth more, so the best worth tells how full the fullest is.
  int FewestGaps(ByteCounts best) const {
    std::array<uint8_t, ByteCounts::kLanes> lanes;
    best.Store(lanes.data());
    uint8_t worth = 0;
    for (const uint8_t lane : lanes) worth = std::max(worth, lane);
    for (int gaps = 1; gaps <= k_; ++gaps) {
      if (OpenLineWorth(k_ - gaps, k_) == worth) return gaps;
    }
    return kNoOpenLine;
  }

  const int k_;
  const int squares_;
  int played_;
  std::array<Plane, 2> stones_ = {};
  std::array<Way, 4> ways_;
};

}  // namespace

std::unique_ptr<Evaluator> MakeVectorEvaluator(const Position& position) {
  return std::make_unique<VectorEvaluator>(position);
}

}  // namespace dragnet::mnk::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
