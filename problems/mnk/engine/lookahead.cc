#include "problems/mnk/engine/lookahead.h"

#include <algorithm>
#include <bitset>
#include <cstdlib>
#include <memory>
#include <utility>

#include "problems/mnk/engine/open_lines.h"
#include "problems/mnk/engine/score.h"

namespace dragnet::mnk {
namespace {

// On a large board a node tries only its likeliest moves. It goes on to the rest if all of those
// lose, so a decisive score is a proof even then.
constexpr int kFullWidthSquares = 20;
constexpr int kRootWidth = 24;
constexpr int kInnerWidth = 12;

class Lookahead {
 public:
  Lookahead(const Position& root, int max_depth, SimdLevel level)
      : root_(root),
        position_(root),
        evaluator_(Evaluator::Create(root, level)),
        narrow_(root.empty_count() > kFullWidthSquares),
        table_(size_t{1} << std::min({17, root.empty_count() + 1, 3 * max_depth})) {}

  Outlook Run(int max_depth, const Budget& budget) {
    evaluator_->Evaluate();
    evaluator_->Survey(prospects_);
    root_moves_ = root_.DistinctMoves();
    std::ranges::stable_sort(root_moves_, {},
                             [&](int move) { return std::pair(-Appeal(move), OffCentre(move)); });

    for (int depth = 1; depth <= max_depth && !outlook_.exact_length; ++depth) {
      if (!Deepen(depth)) break;
      if (depth == 1 && !timed_) {
        outlook_.nodes = meter_.nodes();
        meter_ = Meter(budget);
        timed_ = true;
      }
      if (narrow_ && outlook_.proved) {
        // The result is known but not its length, which takes every move to find.
        narrow_ = false;
        std::ranges::fill(table_, Entry());
        depth = 0;
      }
    }
    outlook_.nodes += meter_.nodes();
    outlook_.best = WithMirrors(outlook_.best);
    outlook_.ranked = WithMirrors(root_moves_);
    return outlook_;
  }

 private:
  // The stones played since the root. Kept whole, so that no collision can fake a proof.
  using Played = std::bitset<2 * kMaxSquares>;

  struct Entry {
    Played played;
    int lower = -kWinScore;
    int upper = kWinScore;
    int16_t depth = 0;
    int16_t move = kNoSquare;
  };

  int mover() const { return position_.stones() % 2; }

  std::vector<int> WithMirrors(const std::vector<int>& moves) const {
    std::vector<std::vector<int>> mirrors(root_.game().squares());
    for (const int square : root_.EmptySquares()) {
      mirrors[root_.Representative(square)].push_back(square);
    }
    std::vector<int> all;
    for (const int move : moves) all.insert(all.end(), mirrors[move].begin(), mirrors[move].end());
    return all;
  }

  // As a person would: complete a line, block one, extend your own, hinder the opponent's.
  int Appeal(int move) const {
    const int own = mover();
    return (prospects_.completes[own][move] ? 4096 : 0) +
           (prospects_.completes[1 - own][move] ? 2048 : 0) + 4 * prospects_.worth[own][move] +
           3 * prospects_.worth[1 - own][move];
  }

  int OffCentre(int move) const {
    const Game& game = root_.game();
    return std::abs(2 * (move / game.columns()) + 1 - game.rows()) +
           std::abs(2 * (move % game.columns()) + 1 - game.columns());
  }

  // One iteration. False if the budget ran out first.
  bool Deepen(int depth) {
    // Once the result is proved, only its length is in question.
    const bool won = outlook_.proved && outlook_.score > 0;
    const bool lost = outlook_.proved && outlook_.score < 0;
    const int beta = lost ? -kSlowestWin : kWinScore;
    int best = won ? outlook_.score : -kWinScore;
    std::vector<int> best_moves;
    int tried = 0;
    for (const int move : root_moves_) {
      if (narrow_ && ++tried > kRootWidth && best > -kSlowestWin) break;
      // One below the best, so that a tie is seen as one.
      const int score = position_.Completes(move, position_.mover())
                            ? kWinScore - 1
                            : Try(move, depth - 1, best - 1, beta);
      if (meter_.spent()) return false;
      if (score >= beta) return true;
      if (score > best) best_moves.clear();
      if (score >= best) best_moves.push_back(move);
      best = std::max(best, score);
    }
    if (best_moves.empty()) return true;
    std::stable_partition(root_moves_.begin(), root_moves_.end(),
                          [&](int move) { return std::ranges::count(best_moves, move) > 0; });
    const bool saw_all = !narrow_ && depth >= root_.empty_count();
    outlook_.best = best_moves;
    outlook_.score = best;
    outlook_.depth = std::max(outlook_.depth, depth);
    outlook_.proved = saw_all || IsDecisive(best);
    // The horizon sees a line that is one ply beyond it.
    outlook_.exact_length =
        saw_all || (!narrow_ && IsDecisive(best) && PliesToEnd(best) <= depth + 1);
    return true;
  }

  // The score of a move that does not complete a line.
  int Try(int move, int depth, int alpha, int beta) {
    const int bit = 2 * move + mover();
    const uint64_t code = Scramble(bit);
    played_.flip(bit);
    hash_ ^= code;
    position_.Play(move);
    evaluator_->Play(move);
    const int score = -Search(depth, -beta, -alpha);
    evaluator_->Undo(move);
    position_.Undo(move);
    hash_ ^= code;
    played_.flip(bit);
    return score;
  }

  static uint64_t Scramble(uint64_t number) {
    number = (number + 1) * 0x9e3779b97f4a7c15;
    number = (number ^ (number >> 29)) * 0xd6e8feb86659fd93;
    return number ^ (number >> 32);
  }

  int Search(int depth, int alpha, int beta) {
    meter_.CountNode();
    if (meter_.spent()) return 0;
    const int ply = position_.stones() - root_.stones();
    const Standing standing = evaluator_->Evaluate();
    const int own_gaps = standing.fewest_gaps[mover()];
    const int other_gaps = standing.fewest_gaps[1 - mover()];
    if (own_gaps == 1) return kWinScore - (ply + 1);

    // Nobody wins sooner than by filling their fullest line, or at all if the board fills first.
    const int left = position_.empty_count();
    const int upper = 2 * own_gaps - 1 <= left ? kWinScore - (ply + 2 * own_gaps - 1) : 0;
    const int lower = 2 * other_gaps <= left ? -(kWinScore - (ply + 2 * other_gaps)) : 0;
    if (upper <= alpha || upper == lower) return upper;
    if (lower >= beta) return lower;

    if (other_gaps == 1) {
      evaluator_->Survey(prospects_);
      int block = 0;
      while (position_.at(block) != Stone::kNone || !prospects_.completes[1 - mover()][block]) {
        ++block;
      }
      return Try(block, depth, alpha, beta);
    }
    if (depth <= 0) return std::clamp(standing.Score(mover()), lower, upper);
    return SearchMoves(depth, std::max(alpha, lower - 1), std::min(beta, upper));
  }

  int SearchMoves(int depth, int alpha, int beta) {
    Entry& entry = table_[hash_ & (table_.size() - 1)];
    const bool known = entry.played == played_;
    if (known && entry.depth >= depth) {
      if (entry.lower >= beta || entry.lower == entry.upper) return entry.lower;
      if (entry.upper <= alpha) return entry.upper;
    }
    const size_t first = choices_.size();
    ListChoices(known ? entry.move : kNoSquare);
    int best = -kWinScore;
    int best_move = kNoSquare;
    for (size_t i = first; i < choices_.size() && best < beta; ++i) {
      if (narrow_ && i - first >= kInnerWidth && best > -kSlowestWin) break;
      std::iter_swap(choices_.begin() + i, std::max_element(choices_.begin() + i, choices_.end()));
      const int move = kMoveMask - (choices_[i] & kMoveMask);
      const int score = Try(move, depth - 1, std::max(alpha, best), beta);
      if (meter_.spent()) return 0;
      if (score > best) best_move = move;
      best = std::max(best, score);
    }
    choices_.resize(first);
    entry = {played_, best > alpha ? best : -kWinScore, best < beta ? best : kWinScore,
             static_cast<int16_t>(depth), static_cast<int16_t>(best_move)};
    return best;
  }

  // A square on no open line is never better than one that is, and there is one that is.
  void ListChoices(int favourite) {
    evaluator_->Survey(prospects_);
    for (int move = 0; move < root_.game().squares(); ++move) {
      if (position_.at(move) != Stone::kNone) continue;
      const int appeal = move == favourite ? 8192 : Appeal(move);
      if (appeal > 0) choices_.push_back(appeal * (kMoveMask + 1) + (kMoveMask - move));
    }
  }

  static constexpr int kMoveMask = 511;

  const Position& root_;
  Position position_;
  std::unique_ptr<Evaluator> evaluator_;
  bool narrow_;
  bool timed_ = false;
  Meter meter_{Budget()};
  std::vector<Entry> table_;
  Played played_;
  uint64_t hash_ = 0;
  Prospects prospects_;
  std::vector<int> root_moves_;
  std::vector<int> choices_;  // Appeal above square, for every node on the path.
  Outlook outlook_;
};

}  // namespace

Outlook LookAhead(const Position& position, int max_depth, const Budget& budget, SimdLevel level) {
  return Lookahead(position, max_depth, level).Run(max_depth, budget);
}

}  // namespace dragnet::mnk
