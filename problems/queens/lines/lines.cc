#include "problems/queens/lines/lines.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "problems/queens/lines/box.h"
#include "problems/queens/lines/items.h"
#include "problems/queens/lines/kernel.h"

namespace dragnet::queens::lines {
namespace {

// Keeps placements until it has more than `capacity`.
class HoldingSink : public PlacementSink {
 public:
  explicit HoldingSink(int queens) : queens_(queens) {}

  void Reset(size_t capacity) {
    squares_.clear();
    capacity_ = capacity;
  }
  bool Add(std::span<const Square> placement) override {
    squares_.insert(squares_.end(), placement.begin(), placement.end());
    return size() <= capacity_;
  }

  size_t size() const { return squares_.size() / queens_; }
  std::span<const Square> operator[](size_t index) const {
    return std::span(squares_).subspan(index * queens_, queens_);
  }
  std::span<const Square> Smallest() const {
    std::span<const Square> smallest = (*this)[0];
    for (size_t i = 1; i < size(); ++i) {
      if (std::ranges::lexicographical_compare((*this)[i], smallest)) smallest = (*this)[i];
    }
    return smallest;
  }

 private:
  size_t queens_;
  size_t capacity_ = 0;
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

// The kernels meet placements in different orders, but must agree on an item's first. It is the
// smallest, unless there are too many to hold. Then it is the plain kernel's first, which that
// kernel soon finds among so many.
class LinesSearcher : public Searcher {
 public:
  LinesSearcher(const Layout& layout, const ItemNumbering& numbering,
                std::unique_ptr<Kernel> kernel)
      : numbering_(numbering),
        kernel_(std::move(kernel)),
        plain_(NewPlainKernel(layout)),
        held_(layout.queens) {}

  ItemOutcome Run(uint64_t item, const StopFlag& stop, PlacementSink& sink) override {
    numbering_.Describe(item, item_);
    held_.Reset(kMostHeld);
    uint64_t nodes = RunKernel(*kernel_, stop, held_);
    if (held_.size() > kMostHeld) {
      nodes += ReportCrowdedItem(stop, sink);
    } else if (held_.size() > 0) {
      ReportHeld(sink);
    }
    return {.next_item = item + 1, .nodes = nodes};
  }

 private:
  static constexpr size_t kMostHeld = 1 << 15;

  uint64_t RunKernel(Kernel& kernel, const StopFlag& stop, PlacementSink& sink) const {
    Task task = {item_, stop, sink};
    kernel.Run(task);
    return task.nodes;
  }

  void ReportHeld(PlacementSink& sink) const {
    const std::span<const Square> first = held_.Smallest();
    RemainderSink remainder(first, sink);
    bool wanted = sink.Add(first);
    for (size_t i = 0; wanted && i < held_.size(); ++i) wanted = remainder.Add(held_[i]);
  }

  uint64_t ReportCrowdedItem(const StopFlag& stop, PlacementSink& sink) {
    held_.Reset(0);
    const uint64_t nodes = RunKernel(*plain_, stop, held_);
    if (stop.raised() || !sink.Add(held_[0])) return nodes;
    RemainderSink remainder(held_[0], sink);
    return nodes + RunKernel(*kernel_, stop, remainder);
  }

  const ItemNumbering& numbering_;
  std::unique_ptr<Kernel> kernel_;
  std::unique_ptr<Kernel> plain_;
  Item item_;
  HoldingSink held_;
};

class LinesSearch : public Search {
 public:
  LinesSearch(const Question& question, const Rules& rules)
      : layout_(question), rules_(rules), numbering_(layout_, rules) {}

  uint64_t item_count() const override { return numbering_.count(); }

  std::unique_ptr<Searcher> NewSearcher(SimdLevel level) const override {
    return std::make_unique<LinesSearcher>(
        layout_, numbering_,
        level == SimdLevel::kPlain ? NewPlainKernel(layout_)
                                   : DRAGNET_SIMD_SELECT(level, NewFastKernel)(layout_, rules_));
  }

 private:
  Layout layout_;
  Rules rules_;
  ItemNumbering numbering_;
};

}  // namespace
}  // namespace dragnet::queens::lines

namespace dragnet::queens {

absl::StatusOr<std::unique_ptr<Search>> MakeLinesSearch(const Question& question,
                                                        const lines::Rules& rules) {
  const Board& board = question.board;
  const int shorter = std::min(board.rows, board.columns);
  if (shorter < 1 || std::max(board.rows, board.columns) > kMaxSide) {
    return absl::InvalidArgumentError(
        absl::StrFormat("--method lines takes boards from 1x1 to %dx%d", kMaxSide, kMaxSide));
  }
  if (board.torus) {
    return absl::InvalidArgumentError("--method lines needs a flat board; try --method branch");
  }
  if (question.queens < 1) {
    return absl::InvalidArgumentError("--method lines needs at least one queen");
  }
  if (question.queens >= shorter) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "--method lines needs fewer queens than the shorter side (%d), not %d; try --method branch",
        shorter, question.queens));
  }
  return std::make_unique<lines::LinesSearch>(question, rules);
}

}  // namespace dragnet::queens
