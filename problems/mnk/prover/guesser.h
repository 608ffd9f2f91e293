// First guesses at the efforts after each move. They decide how long a proof takes, and never what
// it proves. A guess's logarithm is a weighted sum of features. The numbers here are those weights:
// they were fitted to take the fewest nodes on random openings of 8,8,5, 9,4,4, 8,4,4 and 6,5,4.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "common/simd/target.h"
#include "problems/mnk/prover/line_sums.h"
#include "problems/mnk/prover/node.h"
#include "problems/mnk/prover/potential.h"
#include "problems/mnk/prover/prover.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::mnk::DRAGNET_SIMD_NS {

template <int W>
class Guesser {
 public:
  explicit Guesser(const LineFinder<W>& finder) : finder_(finder) {}

  // `defence` is null when blocking only. `forcing` are the mover's squares that make a threat.
  void Study(const Node<W>& node, const Potential<W>& attack, const Potential<W>* defence,
             const Bitboard<W>& forcing) {
    attacker_moves_ = node.attacker_moves;
    attack_ = &attack;
    defence_ = defence;
    forcing_ = forcing;
    const float danger = MeasureDanger();
    const float potential = Real(attack.total);
    const float counterplay = defence == nullptr ? 0 : Real(defence->total);
    // Most of a large board's potential is far from the fight.
    const float scale = std::min(1.0F, 4 / potential);
    hold_ = scale * (5.4F * potential + 1.2F * danger + 0.055F * attack.line_count +
                     0.09F * node.empty.Count() - 2.2F * counterplay);
    if (defence == nullptr) hold_ -= 0.4F;
    win_ = scale * (-0.9F * counterplay - 1.4F * potential);
    counterplay_share_ = (attacker_moves_ ? 0.3F : 0.5F) * danger / potential;
    blocking_factor_ = Exp2(-0.5F - scale * potential);
  }

  // `moves` must not be empty.
  void AddBranches(const Bitboard<W>& moves, bool may_only_block,
                   std::vector<Branch>& branches) const {
    float best = 1e-9F;
    for (const int move : moves) best = std::max(best, Appeal(move));
    const float per_best = 1 / best;
    float easiest = kMostEffort;
    size_t next = branches.size();
    branches.resize(next + moves.Count());
    for (const int move : moves) {
      const float shortfall = 1 - Appeal(move) * per_best;
      Branch& branch = branches[next++];
      branch.move = move;
      branch.effort =
          attacker_moves_ ? AfterAttack(move, shortfall) : AfterDefence(move, shortfall);
      easiest = std::min(easiest, branch.effort.hold);
    }
    if (may_only_block) branches.push_back({kOnlyBlock, {1, easiest * blocking_factor_}});
  }

 private:
  static float Real(int weight) { return static_cast<float>(weight) * (1.0F / kWeightOfOne); }

  // Roughly 2^x, and the same on every machine, which the library's exp2 need not be.
  static float Exp2(float x) {
    const float exponent = std::min(std::max(x, -60.0F), 60.0F) + 127;
    return std::bit_cast<float>(static_cast<int32_t>(exponent * (1 << 23)));
  }

  // A line's danger is its weight, raised by that of the lines that cross it. Returns their sum.
  float MeasureDanger() {
    SumOverSquares(finder_, attack_->weight, crossing_);
    for (Plane<float, W>& plane : line_danger_) plane.Clear();
    float total = 0;
    for (int i = 0; i < attack_->line_count; ++i) {
      const LiveLine& line = attack_->lines[i];
      const int weight = LineWeight(line.gap_count);
      const int others = crossing_[line.direction][line.first] - line.gap_count * weight;
      const float danger = Real(weight) * (0.45F + Real(others));
      line_danger_[line.direction][line.first] = danger;
      total += danger;
    }
    SumOverLines(finder_, line_danger_, danger_);
    return total;
  }

  float Counterplay(int move) const {
    return defence_ == nullptr ? 0 : Real(defence_->weight[move]);
  }
  float Appeal(int move) const { return danger_[move] + counterplay_share_ * Counterplay(move); }

  // `shortfall` runs from 0 for the most appealing move to 1.
  Effort AfterAttack(int move, float shortfall) const {
    const float threat = forcing_.Has(move) ? 1 : 0;
    return {Exp2(win_ + 2.2F + 8.3F * shortfall - 3.6F * threat),
            Exp2(hold_ + 5 * Real(attack_->weight[move]) - 4.6F * Real(attack_->heaviest) -
                 0.2F * shortfall - 0.3F * threat - Counterplay(move))};
  }

  Effort AfterDefence(int move, float shortfall) const {
    const float threat = forcing_.Has(move) ? 1 : 0;
    return {Exp2(win_ - 1.7F - 4 * shortfall - 0.9F * threat),
            Exp2(hold_ - 0.5F - 1.8F * Real(attack_->weight[move]) -
                 10.5F * Real(attack_->heaviest) + 10 * shortfall - 0.7F * threat)};
  }

  const LineFinder<W>& finder_;
  bool attacker_moves_ = true;
  const Potential<W>* attack_ = nullptr;
  const Potential<W>* defence_ = nullptr;
  Bitboard<W> forcing_;
  LinePlanes<int, W> crossing_;
  LinePlanes<float, W> line_danger_;
  Plane<float, W> danger_;  // Of the lines through each square.
  float counterplay_share_ = 0;
  float blocking_factor_ = 1;
  // The parts of the logarithms that are the same for every move.
  float win_ = 0;
  float hold_ = 0;
};

}  // namespace dragnet::mnk::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
