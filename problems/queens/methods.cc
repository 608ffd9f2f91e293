#include "problems/queens/methods.h"

#include "common/status.h"
#include "problems/queens/branch/branch.h"
#include "problems/queens/brute.h"
#include "problems/queens/counting.h"
#include "problems/queens/geometry.h"
#include "problems/queens/greedy.h"
#include "problems/queens/lines/lines.h"

namespace dragnet::queens {
namespace {

// With queens to spare most combinations dominate, and there is nothing to prune.
bool IsCrowded(const Question& question) {
  const Board& board = question.board;
  return !question.independent && !question.first &&
         question.queens * LargestCover(board) >= 4 * board.squares() &&
         CappedBinomial(board.squares(), question.queens) < kTooMany;
}

v1::QueensMethod FastestMethod(const Question& question) {
  return IsCrowded(question) ? v1::QUEENS_METHOD_BRUTE : v1::QUEENS_METHOD_BRANCH;
}

absl::StatusOr<std::unique_ptr<Search>> MakeWith(const Question& question,
                                                 v1::QueensMethod method) {
  switch (method) {
    case v1::QUEENS_METHOD_BRUTE:
      return MakeBruteSearch(question);
    case v1::QUEENS_METHOD_GREEDY:
      return MakeGreedySearch(question);
    case v1::QUEENS_METHOD_BRANCH:
      return MakeBranchSearch(question);
    case v1::QUEENS_METHOD_LINES:
      return MakeLinesSearch(question);
    default:
      return BadInput("this build has no method number {}", static_cast<int>(method));
  }
}

}  // namespace

absl::StatusOr<ChosenSearch> MakeSearch(const Question& question, v1::QueensMethod method) {
  if (method == v1::QUEENS_METHOD_AUTO) method = FastestMethod(question);
  DRAGNET_ASSIGN_OR_RETURN(auto search, MakeWith(question, method));
  return ChosenSearch{method, std::move(search)};
}

}  // namespace dragnet::queens
