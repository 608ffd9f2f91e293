#include "tests/problems/mnk/support.h"

#include <algorithm>
#include <fstream>
#include <optional>

#include "absl/strings/str_split.h"
#include "problems/mnk/engine/score.h"

namespace dragnet::mnk {
namespace {

bool MakesAThreat(const Position& position, int move) {
  const Game& game = position.game();
  return std::ranges::any_of(game.lines_through(move), [&](int line) {
    const std::vector<int>& squares = game.lines()[line].squares;
    const auto count = [&](Stone stone) {
      return std::ranges::count_if(squares,
                                   [&](int square) { return position.at(square) == stone; });
    };
    return count(Stone::kNone) == 2 && count(Opponent(position.mover())) == 0;
  });
}

// Fills all but a random window with a pattern that has no three in a row.
Position FrameAWindow(Position position, int side, std::mt19937& random) {
  const Game& game = position.game();
  const int left = random() % std::max(1, game.columns() - side + 1);
  const int top = random() % std::max(1, game.rows() - side + 1);
  std::vector<int> xs;
  std::vector<int> os;
  for (int square = 0; square < game.squares(); ++square) {
    const int row = square / game.columns();
    const int column = square % game.columns();
    if (row >= top && row < top + side && column >= left && column < left + side) continue;
    ((column / 2 + row) % 2 == 0 ? xs : os).push_back(square);
  }
  for (size_t i = 0; i < std::min(xs.size(), os.size()); ++i) {
    position.Play(xs[i]);
    position.Play(os[i]);
  }
  return position;
}

std::optional<Position> FillAtRandom(Position position, int empty, std::mt19937& random) {
  while (position.empty_count() > empty) {
    std::vector<int> moves = position.EmptySquares();
    std::erase_if(moves, [&](int move) { return position.Completes(move, position.mover()); });
    if (moves.empty()) return std::nullopt;
    std::ranges::shuffle(moves, random);
    const auto quiet =
        std::ranges::find_if(moves, [&](int move) { return !MakesAThreat(position, move); });
    position.Play(quiet == moves.end() || random() % 32 == 0 ? moves[0] : *quiet);
  }
  return position;
}

}  // namespace

Position At(std::string_view game, std::string_view text) {
  const auto parsed = Game::Parse(game).value();
  return text.empty() ? Position(parsed) : Position::Parse(parsed, text).value();
}

Position RandomPosition(std::string_view game, int empty, std::mt19937& random) {
  const Position start = At(game);
  while (true) {
    const bool large = start.game().squares() > 49;
    const std::optional<Position> position = FillAtRandom(
        large ? FrameAWindow(start, start.game().k() + 1, random) : start, empty, random);
    if (position) return *position;
  }
}

int Oracle::Score(const Position& position) {
  if (position.empty_count() == 0) return 0;
  if (const auto known = scores_.find(position.cells()); known != scores_.end()) {
    return known->second;
  }
  int best = -kWinScore;
  for (const int move : position.EmptySquares()) best = std::max(best, ScoreOfMove(position, move));
  return scores_[position.cells()] = best;
}

int Oracle::ScoreOfMove(const Position& position, int move) {
  if (position.Completes(move, position.mover())) return kWinScore - 1;
  const int score = -Score(position.After(move));
  return score > 0 ? score - 1 : score < 0 ? score + 1 : 0;
}

Verdict Oracle::Answer(const Question& question) {
  const int score = Score(question.position);
  return SuccessFor(question.attacker_moves() ? score > 0 : score < 0);
}

std::vector<std::vector<std::string>> ReadSharedAnswers(const std::string& name) {
  std::ifstream file(DRAGNET_SOURCE_DIR "/../shared/answers/" + name);
  std::vector<std::vector<std::string>> rows;
  std::string line;
  std::getline(file, line);
  while (std::getline(file, line)) rows.push_back(absl::StrSplit(line, '\t'));
  return rows;
}

}  // namespace dragnet::mnk
