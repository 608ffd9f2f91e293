#include "problems/queens/lines/lines.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "common/status.h"
#include "problems/queens/lines/box.h"
#include "problems/queens/lines/items.h"
#include "problems/queens/lines/kernel.h"

namespace dragnet::queens::lines {
namespace {

// Finds the smallest of some placements, and keeps them all unless they are a crowd.
class HoldingSink : public PlacementSink {
 public:
  static constexpr uint64_t kMostHeld = 1 << 15;

  // Forgets everything. The sink will ask for no more once it has `enough`.
  void Reset(uint64_t enough) {
    enough_ = enough;
    count_ = 0;
    squares_.clear();
  }

  bool Add(std::span<const Square> placement) override {
    if (count_++ == 0 || std::ranges::lexicographical_compare(placement, smallest_)) {
      smallest_.assign(placement.begin(), placement.end());
    }
    if (!crowded()) squares_.insert(squares_.end(), placement.begin(), placement.end());
    return count_ < enough_;
  }

  bool empty() const { return count_ == 0; }
  bool crowded() const { return count_ > kMostHeld; }
  std::span<const Square> smallest() const { return smallest_; }

  void Replay(PlacementSink& sink) const {
    for (size_t i = 0; i < squares_.size(); i += smallest_.size()) {
      if (!sink.Add(std::span(squares_).subspan(i, smallest_.size()))) return;
    }
  }

 private:
  uint64_t enough_ = 0;
  uint64_t count_ = 0;
  std::vector<Square> smallest_;
  std::vector<Square> squares_;
};

// Passes on every placement but the one that was reported first.
class RemainderSink : public PlacementSink {
 public:
  RemainderSink(std::span<const Square> first, PlacementSink& sink) : first_(first), sink_(sink) {}

  bool Add(std::span<const Square> placement) override {
    return std::ranges::equal(placement, first_) || sink_.Add(placement);
  }

 private:
  std::span<const Square> first_;
  PlacementSink& sink_;
};

// The kernels meet placements in different orders, but must agree on an item's first: it is the
// smallest. Where one placement is enough, a crowd is not worth searching for that, and the first
// is the plain kernel's.
class LinesSearcher : public Searcher {
 public:
  LinesSearcher(const ItemNumbering& numbering, std::unique_ptr<Kernel> kernel,
                std::unique_ptr<Kernel> plain, bool one_is_enough)
      : numbering_(numbering),
        kernel_(std::move(kernel)),
        plain_(std::move(plain)),
        one_is_enough_(one_is_enough) {}

  ItemOutcome Run(uint64_t item, const StopFlag& stop, PlacementSink& sink) override {
    numbering_.Describe(item, item_);
    ItemOutcome outcome = {.next_item = item + 1};
    held_.Reset(one_is_enough_ ? HoldingSink::kMostHeld + 1 : UINT64_MAX);
    outcome.nodes += RunKernel(*kernel_, stop, held_);
    const bool crowded = held_.crowded();
    if (crowded && one_is_enough_) {
      held_.Reset(1);
      outcome.nodes += RunKernel(*plain_, stop, held_);
    }
    if (held_.empty() || stop.raised() || !sink.Add(held_.smallest())) return outcome;

    RemainderSink remainder(held_.smallest(), sink);
    if (crowded) {
      outcome.nodes += RunKernel(*kernel_, stop, remainder);
    } else {
      held_.Replay(remainder);
    }
    return outcome;
  }

 private:
  uint64_t RunKernel(Kernel& kernel, const StopFlag& stop, PlacementSink& sink) const {
    Task task = {item_, stop, sink};
    kernel.Run(task);
    return task.nodes;
  }

  const ItemNumbering& numbering_;
  std::unique_ptr<Kernel> kernel_;
  std::unique_ptr<Kernel> plain_;
  bool one_is_enough_;
  Item item_;
  HoldingSink held_;
};

class LinesSearch : public Search {
 public:
  LinesSearch(const Question& question, const Rules& rules)
      : layout_(question), rules_(rules), numbering_(layout_, rules), first_(question.first) {}

  uint64_t item_count() const override { return numbering_.count(); }

  std::unique_ptr<Searcher> NewSearcher(SimdLevel level) const override {
    return std::make_unique<LinesSearcher>(
        numbering_,
        level == SimdLevel::kPlain ? NewPlainKernel(layout_)
                                   : DRAGNET_SIMD_SELECT(level, NewFastKernel)(layout_, rules_),
        NewPlainKernel(layout_), first_);
  }

 private:
  Layout layout_;
  Rules rules_;
  ItemNumbering numbering_;
  bool first_;
};

}  // namespace
}  // namespace dragnet::queens::lines

namespace dragnet::queens {

absl::StatusOr<std::unique_ptr<Search>> MakeLinesSearch(const Question& question,
                                                        const lines::Rules& rules) {
  const Board& board = question.board;
  const int shorter = std::min(board.rows, board.columns);
  if (shorter < 1 || std::max(board.rows, board.columns) > kMaxSide) {
    return BadInput("--method lines takes boards from 1x1 to {0}x{0}", kMaxSide);
  }
  if (board.torus) return BadInput("--method lines needs a flat board: try --method branch");
  if (question.queens < 1) return BadInput("--method lines needs at least one queen");
  if (question.queens >= shorter) {
    return BadInput(
        "--method lines needs fewer queens than the shorter side ({}), and this search needs {}: "
        "try --method branch",
        shorter, question.queens);
  }
  return std::make_unique<lines::LinesSearch>(question, rules);
}

}  // namespace dragnet::queens
