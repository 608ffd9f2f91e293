// Wins in which every move threatens to complete a line, so that every reply is forced.
#pragma once

#include "common/simd/target.h"
#include "problems/mnk/prover/bitboard.h"
#include "problems/mnk/prover/line_finder.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::mnk::DRAGNET_SIMD_NS {

// What it finds is a proof. It does not find everything: it follows only threats that build on
// the last one, for a bounded number of steps, and drops a sequence whose reply threatens back.
template <int W>
class ThreatSearch {
 public:
  using Squares = Bitboard<W>;

  // Neither side may have a winning square.
  ThreatSearch(const LineFinder<W>& finder, const Squares& own, const Squares& other,
               const Squares& empty, bool other_has_lines)
      : finder_(finder), start_{own, other, empty}, other_has_lines_(other_has_lines) {}

  // The first move of a win, among the `forcing` squares, or kNoSquare. Adds its zone to `zones`.
  int FindWin(const Squares& forcing, Squares& zones) {
    // A fork needs no search, and is the quickest win.
    for (const int depth : {0, kMaxDepth}) {
      for (const int move : forcing) {
        if (Wins(start_, move, depth, zones)) return move;
      }
    }
    return kNoSquare;
  }

  // With the other side to move: the squares where it must play, or lose to such a sequence.
  // `other_forcing` are the squares where it can make a threat of its own.
  Squares FindDefences(const Squares& forcing, const Squares& other_forcing, Squares& zones) {
    Squares defences = start_.empty;
    for (const int move : forcing) {
      Squares zone = other_forcing;
      if (!Wins(start_, move, 0, zone) && !Wins(start_, move, kMaxDepth, zone)) continue;
      if ((defences - zone).Any()) zones |= zone;
      defences &= zone;
    }
    return defences;
  }

 private:
  static constexpr int kMaxDepth = 12;
  static constexpr int kMaxSteps = 200;

  struct Board {
    Squares own;
    Squares other;
    Squares empty;
  };

  // On success, adds to `zone` each square where one more enemy stone could spoil the sequence:
  // those that it uses, and those that would turn a forced reply into a threat.
  bool Wins(Board board, int move, int depth, Squares& zone) {
    board.own.Add(move);
    board.empty -= Squares::Of(move);
    const Threats<W> own = finder_.FindThreats(board.own, board.empty);
    if (own.winning.Several()) {
      zone |= own.winning | Squares::Of(move);
      return true;
    }
    board.other |= own.winning;
    board.empty -= own.winning;
    const Squares next_moves = own.forcing & board.empty & finder_.in_line_with(move);
    if (depth == 0 || !own.winning.Any() || !next_moves.Any() || ++steps_ > kMaxSteps) return false;
    Threats<W> other;
    if (other_has_lines_) other = finder_.FindThreats(board.other, board.empty);
    if (other.winning.Any()) return false;
    for (const int next : next_moves) {
      if (Wins(board, next, depth - 1, zone)) {
        zone |= own.winning | Squares::Of(move) | other.forcing;
        return true;
      }
    }
    return false;
  }

  const LineFinder<W>& finder_;
  const Board start_;
  const bool other_has_lines_;
  int steps_ = 0;
};

}  // namespace dragnet::mnk::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
