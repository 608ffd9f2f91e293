// Applies the rules to one node: either they settle it, or they leave the moves worth searching.
#pragma once

#include <vector>

#include "common/simd/target.h"
#include "problems/mnk/prover/guesser.h"
#include "problems/mnk/prover/line_finder.h"
#include "problems/mnk/prover/node.h"
#include "problems/mnk/prover/pairing.h"
#include "problems/mnk/prover/potential.h"
#include "problems/mnk/prover/prover.h"
#include "problems/mnk/prover/threat_search.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::mnk::DRAGNET_SIMD_NS {

// A node with everything that cannot matter turned into walls, and the lines that are left.
template <int W>
struct Reduced {
  Node<W> node;
  LineSet<W> attacker_lines;
  LineSet<W> defender_lines;
  Bitboard<W> twins;  // Taken off the board, but the defence needs them.
};

// A verdict's zone is the empty squares that its proof needs: it would stand if the loser had all
// the others. So a mover whose move fails need try nothing else outside that proof's zone. This
// is for proofs that owe nothing to the defender's lines; any other has the whole board as its
// zone.
template <int W>
struct Ruling {
  Verdict verdict = Verdict::kUnknown;
  // Without a verdict: the zones of the failures so far, put together.
  Bitboard<W> zone;
  // How the mover succeeds. kNoSquare there means that any move will do.
  int move = kNoSquare;
  // Without a verdict: moves that are skipped because another is as good, and that no zone has
  // ruled out.
  Bitboard<W> dominated;
};

// One for each thread.
template <int W>
class Expander {
 public:
  using Squares = Bitboard<W>;

  Expander(const LineFinder<W>& finder, const KeyMaker<W>& keys, const Rules& rules)
      : finder_(finder), keys_(keys), rules_(rules), guesser_(finder) {}

  // The result has the same answer as `node`, and a move that succeeds in it succeeds in `node`.
  Reduced<W> Reduce(Node<W> node) const {
    LineSet<W> defence;
    if (!node.blocking_only) {
      defence = finder_.FindLive(node.defender, node.empty, rules_.dead_squares);
      if (rules_.blocking_only && !defence.firsts.Union().Any()) node = node.After(kOnlyBlock);
    }
    LineSet<W> attack = finder_.FindLive(node.attacker, node.empty, rules_.dead_squares);
    // The defender answers one twin with the other, which stops their lines and touches no others.
    Squares twins;
    while (node.blocking_only && rules_.twin_squares) {
      const Twins<W> found = finder_.FindTwins(attack, node.empty);
      if (!found.later.Any()) break;
      twins |= found.later | found.earlier;
      node.empty -= found.later | found.earlier;
      attack = finder_.FindLive(node.attacker, node.empty, rules_.dead_squares);
    }
    if (rules_.dead_squares) {
      const Squares attacked = attack.squares.Union();
      const Squares defended = defence.squares.Union();
      node.attacker &= attacked;
      node.defender &= defended;
      node.empty &= attacked | defended;
    }
    return {node, attack, defence, twins};
  }

  // Without a verdict, appends at least one square to `branches`. `seen` says that an earlier
  // call gave no verdict, so the costly attempts at one need not be repeated.
  Ruling<W> Expand(const Reduced<W>& reduced, bool seen, std::vector<Branch>& branches) {
    const Node<W>& node = reduced.node;
    const bool attacking = node.attacker_moves;
    const Verdict success = SuccessFor(attacking);
    const Verdict failure = SuccessFor(!attacking);
    if (!reduced.attacker_lines.firsts.Union().Any()) return {Verdict::kDefenderHolds};

    // Threats take both sides' lines into account.
    const Squares threat_zone = node.blocking_only ? Squares() : Squares::All();
    const Threats<W> own = ThreatsOf(node, attacking);
    const Threats<W> other = ThreatsOf(node, !attacking);
    if (own.winning.Any()) {
      return {success, threat_zone | Squares::Of(own.winning.First()), own.winning.First()};
    }
    if (other.winning.Several()) return {failure, threat_zone | other.winning};

    Ruling<W> ruling{.zone = other.winning};
    Squares moves = other.winning.Any() ? other.winning : node.empty;
    if (rules_.threat_sequences && !other.winning.Any()) {
      Squares zone = threat_zone;
      const int win = seen ? kNoSquare : SequencesOf(node, attacking).FindWin(own.forcing, zone);
      if (win != kNoSquare) return {success, zone, win};
      moves = SequencesOf(node, !attacking).FindDefences(other.forcing, own.forcing, ruling.zone);
    }
    if (ruling.zone.Any()) ruling.zone |= threat_zone;
    if (rules_.dominated_squares && !other.winning.Any()) {
      ruling.dominated = moves & finder_.FindDominated(
                                     reduced.attacker_lines | reduced.defender_lines, node.empty);
      moves -= ruling.dominated;
    }
    if (!moves.Any()) return Fail(reduced, ruling);
    if (const Squares mirrored = keys_.MirroredMoves(node, moves); mirrored.Any()) {
      moves -= mirrored;
      ruling.zone = Squares::All();
    }

    attack_.Measure(finder_, reduced.attacker_lines, node.attacker, node.empty);
    if (attacking && !seen) {
      Squares zone;
      if (rules_.pairing && attack_.total < kTooHeavyToPair &&
          PairingHolds(finder_, attack_, node.empty, rules_.potential, zone)) {
        return {failure, zone};
      }
      if (rules_.potential && attack_.total + attack_.heaviest < kWeightOfOne) {
        return {failure, node.empty};
      }
    }
    const bool both_have_lines = !node.blocking_only;
    if (both_have_lines) {
      defence_.Measure(finder_, reduced.defender_lines, node.defender, node.empty);
    }
    guesser_.Study(node, attack_, both_have_lines ? &defence_ : nullptr, own.forcing);
    guesser_.AddBranches(
        moves, rules_.blocking_only && both_have_lines && !attacking && moves.Several(), branches);
    return ruling;
  }

  // The ruling once every branch has failed.
  Ruling<W> Fail(const Reduced<W>& reduced, const Ruling<W>& so_far) const {
    // A move is only as bad as the square that dominates it while that square is empty.
    const Squares dominators =
        finder_.FindDominators(reduced.attacker_lines | reduced.defender_lines, so_far.dominated);
    return {SuccessFor(!reduced.node.attacker_moves),
            so_far.zone | (dominators & reduced.node.empty)};
  }

 private:
  // Above this a pairing is so rare that looking for one does not pay.
  static constexpr int kTooHeavyToPair = 2 * kWeightOfOne;

  Threats<W> ThreatsOf(const Node<W>& node, bool attacker) const {
    if (!node.has_lines(attacker)) return {};
    return finder_.FindThreats(node.stones(attacker), node.empty);
  }

  ThreatSearch<W> SequencesOf(const Node<W>& node, bool attacker) const {
    return {finder_, node.stones(attacker), node.stones(!attacker), node.empty,
            node.has_lines(!attacker)};
  }

  const LineFinder<W>& finder_;
  const KeyMaker<W>& keys_;
  const Rules rules_;
  Guesser<W> guesser_;
  Potential<W> attack_;
  Potential<W> defence_;
};

}  // namespace dragnet::mnk::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
