// The plain twin of simd_nodes.cc: the same tree, with everything counted afresh at each node.
#include <algorithm>
#include <functional>
#include <numeric>

#include "problems/queens/branch/tree.h"

namespace dragnet::queens {
namespace {

class PlainNodeStack : public NodeStack {
 public:
  explicit PlainNodeStack(const BranchTree& tree)
      : tree_(tree), squares_(tree.question.board.squares()), nodes_(tree.question.queens + 1) {
    for (int square = 0; square < squares_; ++square) {
      covers_.push_back(CoveredBy(tree.question.board, square));
    }
  }

  void Reset() override { nodes_[0] = {Flags(squares_, 1), Flags(squares_, 1)}; }
  void Forbid(int depth, Square square) override { nodes_[depth].allowed[square] = 0; }

  void Place(int depth, Square queen) override {
    Node& node = nodes_[depth + 1] = nodes_[depth];
    node.allowed[queen] = 0;
    for (Square square : covers_[queen]) {
      node.uncovered[square] = 0;
      if (tree_.question.independent) node.allowed[square] = 0;
    }
  }

  bool Dominated(int depth) const override { return Total(nodes_[depth].uncovered) == 0; }

  void Branch(int depth, std::vector<Square>& children) override {
    children.clear();
    Node& node = nodes_[depth];
    const int left = tree_.question.queens - depth;
    if (left == 0) return;
    std::vector<int> gains(squares_);
    for (int square = 0; square < squares_; ++square) {
      if (node.allowed[square] != 0) gains[square] = CountCovered(square, node.uncovered);
    }
    std::vector<int> best(left);
    std::ranges::partial_sort_copy(gains, best, std::greater());
    const int least_gain = Total(node.uncovered) - std::accumulate(best.begin(), best.end() - 1, 0);
    if (tree_.rules.gain_bound && best.back() < least_gain) return;
    for (int square = 0; square < squares_; ++square) {
      if (tree_.rules.weak_queens && gains[square] < least_gain) node.allowed[square] = 0;
    }
    if (Total(node.allowed) < left) return;

    std::pair<int, int> hardest = {squares_ + 1, -1};
    for (int square = 0; square < squares_; ++square) {
      if (node.uncovered[square] == 0) continue;
      hardest = std::min(hardest, {CountCovered(square, node.allowed), square});
    }
    for (int square = 0; square < squares_; ++square) {
      if (node.allowed[square] == 0) continue;
      if (hardest.second < 0 || std::ranges::binary_search(covers_[hardest.second], square)) {
        children.push_back(square);
      }
    }
    std::ranges::stable_sort(children, [&](Square a, Square b) { return gains[a] > gains[b]; });
  }

 private:
  using Flags = std::vector<uint8_t>;  // 0 or 1 for each square
  struct Node {
    Flags uncovered;
    Flags allowed;
  };

  static int Total(const Flags& flags) { return std::accumulate(flags.begin(), flags.end(), 0); }

  int CountCovered(int queen, const Flags& flags) const {
    int count = 0;
    for (Square square : covers_[queen]) count += flags[square];
    return count;
  }

  const BranchTree& tree_;
  int squares_;
  std::vector<std::vector<Square>> covers_;
  std::vector<Node> nodes_;
};

}  // namespace

std::unique_ptr<NodeStack> NewPlainNodeStack(const BranchTree& tree) {
  return std::make_unique<PlainNodeStack>(tree);
}

}  // namespace dragnet::queens
