// Step 1 of the fast kernel: for each row set, the column sets that the matching does not refute.
// Steps 2 to 4 are covers.h, moments.h and placer.h.
#include <algorithm>
#include <memory>

#include "common/simd/target.h"
#include "problems/queens/lines/covers.h"
#include "problems/queens/lines/crossings.h"
#include "problems/queens/lines/kernel.h"
#include "problems/queens/lines/lookahead.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::queens::lines::DRAGNET_SIMD_NS {
namespace {

template <typename Mask>
class FastKernel : public Kernel {
 public:
  FastKernel(const Layout& layout, const Rules& rules)
      : layout_(layout), rules_(rules), covers_(layout, rules) {}

  void Run(Task& task) override {
    task_ = &task;
    for (Lines rows : task.item.row_sets) {
      frame_.Reset(rows, task.item.width);
      SearchFrame();
    }
  }

 private:
  // The columns that may yet join a box.
  struct Candidates {
    bool enough() const { return Count(columns) >= missing; }

    Lines columns;
    int missing;  // how many must
    Lookahead<Mask> lookahead;
  };

  void SearchFrame() {
    const int width = frame_.width();
    const Lines sides = Bit(0) | Bit(width);
    Candidates candidates;
    candidates.columns = UpTo(width) & ~sides;
    candidates.missing = layout_.fewest_empty_columns() - Count(sides);
    if (!Screen(MatchedWith(MatchedWith({}, 0), width), candidates)) return;

    Crossings<Mask> crossings(frame_);
    crossings.AddColumn(0);
    crossings.AddColumn(width);
    if (!Settle(crossings, candidates)) return;
    twin_column_ = 0;
    Visit(crossings, candidates);

    // A box without this column but with its mirror image is the mirror image of one with it.
    for (int size = MostMatched(); HasMore(candidates);) {
      const int column = TakeHardest(candidates, size);
      twin_column_ = width - column;
      Extend(crossings, column, candidates);
      candidates.columns &= ~Bit(twin_column_);
    }
  }

  // Searches the boxes that have the columns of `parent`, `column`, and any of the others.
  void Extend(const Crossings<Mask>& parent, int column, const Candidates& others) {
    Candidates candidates;
    candidates.columns = others.columns;
    candidates.missing = others.missing - 1;
    if (!Screen(MatchedWith(parent.matched(), column), candidates)) return;

    Crossings<Mask> crossings = parent;
    crossings.AddColumn(column);
    if (!Settle(crossings, candidates)) return;
    Visit(crossings, candidates);
    for (int size = MostMatched(); HasMore(candidates);) {
      const int next = TakeHardest(candidates, size);
      Extend(crossings, next, candidates);
    }
  }

  // What AddColumn would match, at a fraction of its cost.
  Diagonals<Mask> MatchedWith(const Diagonals<Mask>& matched, int column) const {
    const Diagonals<Mask> fresh = frame_.Through(frame_.RowsAvoiding(matched, column), column);
    return {matched[kSums] | fresh[kSums], matched[kDifferences] | fresh[kDifferences]};
  }

  // The lookahead rule. False if too few candidates are left.
  bool Screen(const Diagonals<Mask>& matched, Candidates& candidates) {
    ++task_->nodes;
    candidates.lookahead.Compute(frame_, matched[kSums], {~matched[kSums], ~matched[kDifferences]});
    if (rules_.lookahead) {
      candidates.columns &= ~candidates.lookahead.NeedingMoreThan(layout_.queens);
    }
    return candidates.enough();
  }

  // The matching rule, then the lookahead again with what the maximum matching adds.
  bool Settle(Crossings<Mask>& crossings, Candidates& candidates) {
    const Mask before = crossings.matched()[kSums];
    if (!crossings.Maximise(rules_.matching ? layout_.queens : kMaxSide)) return false;
    const Mask sums = crossings.matched()[kSums];
    if (candidates.columns == 0) return true;
    if (sums != before && !Screen(crossings.matched(), candidates)) return false;
    if (!rules_.tight_lookahead || QueensFor(sums) != layout_.queens) return true;

    // A colour with an even matching has no room for one more edge, however it comes.
    Diagonals<Mask> tight = {};
    for (const Mask flip : {Mask{0}, ~Mask{0}}) {
      if (Count(sums & (frame_.CornerColour(kSums) ^ flip)) % 2 != 0) continue;
      for (int side : {kSums, kDifferences}) tight[side] |= frame_.CornerColour(side) ^ flip;
    }
    if (tight[kSums] == 0) return true;
    Lookahead<Mask> lookahead;
    lookahead.Compute(frame_, 0,
                      {crossings.Avoidable(kSums, tight[kSums]),
                       crossings.Avoidable(kDifferences, tight[kDifferences])});
    candidates.columns &= ~lookahead.MatchingAtLeast(1);
    return candidates.enough();
  }

  void Visit(const Crossings<Mask>& crossings, const Candidates& candidates) {
    if (candidates.missing > 0) return;
    const Box box = crossings.box();
    // With both a column and its twin, the search meets the mirror image of this box too.
    if ((box.columns & Bit(twin_column_)) != 0 && box.columns != Upright(box.columns)) return;
    if (task_->item.Holds(layout_, box)) covers_.Search(crossings, *task_);
  }

  bool HasMore(const Candidates& candidates) const {
    if (layout_.independent && candidates.missing <= 0) return false;
    return candidates.columns != 0 && candidates.enough() && !task_->over();
  }

  int MostMatched() const { return 2 * layout_.queens; }

  // The candidate that adds most to the matching fails soonest. `size` falls from call to call.
  static int TakeHardest(Candidates& candidates, int& size) {
    Lines hardest = 0;
    while ((hardest = candidates.columns & candidates.lookahead.MatchingAtLeast(size)) == 0) --size;
    const int column = Lowest(hardest);
    candidates.columns &= ~Bit(column);
    return column;
  }

  Layout layout_;
  Rules rules_;
  Frame<Mask> frame_;
  CoverSearch<Mask> covers_;
  Task* task_ = nullptr;
  int twin_column_ = 0;  // the mirror image of the first inner column chosen
};

}  // namespace

std::unique_ptr<Kernel> NewFastKernel(const Layout& layout, const Rules& rules) {
  if (2 * layout.rows <= kMaskBits<uint64_t>) {
    return std::make_unique<FastKernel<uint64_t>>(layout, rules);
  }
  return std::make_unique<FastKernel<WideMask>>(layout, rules);
}

}  // namespace dragnet::queens::lines::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
