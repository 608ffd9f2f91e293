// Step 3: where on the board a covered box can lie, and on which lines the spare queens can stand.
// Over the queens, with s = y + x and d = y - x:
//
//   sum of s = sum of y + sum of x          sum of d = sum of y - sum of x
//   sum of (s^2 + d^2) = 2 * sum of (y^2 + x^2)
//
// Coordinates are counted from the corner of the box, so a cover's totals hold in every position.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "common/simd/target.h"
#include "problems/queens/lines/box.h"
#include "problems/queens/lines/crossings.h"
#include "problems/queens/lines/placer.h"
#include "problems/queens/lines/rules.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::queens::lines::DRAGNET_SIMD_NS {

// Diagonals of a box. Those in neither set may hold queens or not.
template <typename Mask>
struct Cover {
  Diagonals<Mask> occupied;
  Diagonals<Mask> empty;
};

// Every way to choose the queens' rows (or columns), given the box's empty ones.
class Axis {
 public:
  struct Choice {
    int total;
    int squares;
    int margin;     // the lines before the box
    Lines repeats;  // the lines of the board that hold more than one queen
  };

  Axis(int length, int queens) : length_(length), queens_(queens) {}

  // False if there are too many choices to list.
  bool List(Lines empty) {
    if (empty == empty_) return listed_;
    empty_ = empty;
    choices_.clear();
    const int repeats = queens_ - (length_ - Count(empty));
    listed_ = repeats <= kMostRepeats;
    if (!listed_) return false;

    Choice choice = {};
    for (int line : Each(UpTo(length_ - 1) & ~empty)) {
      choice.total += line;
      choice.squares += line * line;
    }
    for (; choice.margin + Highest(empty) < length_; ++choice.margin) {
      AddRepeats(choice, UpTo(length_ - 1) & ~(empty << choice.margin), repeats);
      // Moving the box on takes the board's last line round to the front.
      const int last = length_ - 1 - choice.margin;
      const int first = last - length_;
      choice.total += first - last;
      choice.squares += first * first - last * last;
    }
    return true;
  }

  const std::vector<Choice>& choices() const { return choices_; }

 private:
  static constexpr int kMostRepeats = 2;

  void AddRepeats(const Choice& choice, Lines lines, int count) {
    if (count == 0) return choices_.push_back(choice);
    for (; lines != 0; lines &= lines - 1) {
      const int value = Lowest(lines) - choice.margin;
      AddRepeats({choice.total + value, choice.squares + value * value, choice.margin,
                  choice.repeats | Bit(Lowest(lines))},
                 lines, count - 1);
    }
  }

  int length_;
  int queens_;
  Lines empty_ = 0;
  bool listed_ = false;
  std::vector<Choice> choices_;
};

template <typename Mask>
class Moments {
 public:
  Moments(const Layout& layout, const Rules& rules)
      : layout_(layout),
        enabled_(rules.moments),
        rows_(layout.rows, layout.queens),
        columns_(layout.columns, layout.queens) {}

  // One entry for each position that the equations allow. Valid until the next call.
  std::span<const Demands<Mask>> Positions(const Box& box, const Cover<Mask>& cover) {
    box_ = box;
    cover_ = cover;
    positions_.clear();
    const std::array<int, 2> spare = {layout_.queens - Count(cover.occupied[kSums]),
                                      layout_.queens - Count(cover.occupied[kDifferences])};
    if (enabled_ && spare[kSums] + spare[kDifferences] <= kMostSpare && rows_.List(box.rows) &&
        columns_.List(box.columns)) {
      SolveEquations(spare);
      return positions_;
    }
    for (int top = 0; top + box.height() < layout_.rows; ++top) {
      for (int left = 0; left + box.width() < layout_.columns; ++left) {
        positions_.push_back(Unnarrowed(top, left));
      }
    }
    return positions_;
  }

 private:
  // With more unknown diagonals than this, the equations cost more than they save.
  static constexpr int kMostSpare = 4;

  // The diagonals of one side that the cover leaves unknown.
  struct Unknowns {
    int count;
    int total;
    int zero;  // the index on the board of the diagonal whose value is 0
    Mask allowed;
  };

  void SolveEquations(const std::array<int, 2>& spare) {
    std::array<int, 2> known = {};
    int known_squares = 0;
    for (int side : {kSums, kDifferences}) {
      for (int diagonal : Each(cover_.occupied[side])) {
        const int value = side == kSums ? diagonal : diagonal - box_.width();
        known[side] += value;
        known_squares += value * value;
      }
    }
    // A side with no unknowns must have nothing left over.
    const int fixed_sums = spare[kSums] == 0 ? ~0 : 0;
    const int fixed_differences = spare[kDifferences] == 0 ? ~0 : 0;
    for (const Axis::Choice& y : rows_.choices()) {
      if (((2 * y.total - known[kSums] - known[kDifferences]) & fixed_sums & fixed_differences) !=
          0) {
        continue;
      }
      for (const Axis::Choice& x : columns_.choices()) {
        const int sums = y.total + x.total - known[kSums];
        const int differences = y.total - x.total - known[kDifferences];
        if (((sums & fixed_sums) | (differences & fixed_differences)) != 0) continue;
        const int squares = 2 * (y.squares + x.squares) - known_squares;
        if (!SquaresFit(spare[kSums], sums, spare[kDifferences], differences, squares)) continue;
        TryChoices(y, x, spare, {sums, differences}, squares);
      }
    }
  }

  // n numbers with total t have squares that add up to t^2 / n or more, and exactly if n < 2.
  static bool SquaresFit(int count, int total, int other_count, int other_total, int squares) {
    const int n = std::max(count, 1);
    const int other_n = std::max(other_count, 1);
    const int excess =
        squares * n * other_n - total * total * other_n - other_total * other_total * n;
    return n * other_n == 1 ? excess == 0 : excess >= 0;
  }

  void TryChoices(const Axis::Choice& y, const Axis::Choice& x, const std::array<int, 2>& spare,
                  const std::array<int, 2>& totals, int squares) {
    Demands<Mask> demands = Unnarrowed(y.margin, x.margin);
    const std::array<int, 2> zero = {y.margin + x.margin,
                                     y.margin - x.margin + layout_.columns - 1};
    std::array<Unknowns, 2> unknowns;
    for (int side : {kSums, kDifferences}) {
      unknowns[side] = {spare[side], totals[side], zero[side], demands.diagonals[side].spare};
    }
    Diagonals<Mask> used = {};
    if (!Complete(unknowns, squares, used)) return;

    demands.rows.spare = y.repeats;
    demands.columns.spare = x.repeats;
    for (int side : {kSums, kDifferences}) demands.diagonals[side].spare = used[side];
    Merge(demands);
  }

  // Can the unknowns take values with their totals, and squares that add up to `squares`? Marks as
  // `used` the diagonals of every solution.
  static bool Complete(std::array<Unknowns, 2> unknowns, int squares, Diagonals<Mask>& used) {
    const Unknowns& sums = unknowns[kSums];
    const Unknowns& differences = unknowns[kDifferences];
    if (!SquaresFit(sums.count, sums.total, differences.count, differences.total, squares)) {
      return false;
    }
    const int side = sums.count == 1 || differences.count == 0 ? kSums
                     : differences.count == 1 || sums.count == 0 ? kDifferences : kSums;
    const Unknowns before = unknowns[side];
    if (before.count == 0) return true;

    // Values are taken in rising order, so this one is at most the mean, and the last is forced.
    const int index_total = before.total + before.count * before.zero;
    if (index_total < 0 || index_total / before.count >= kMaskBits<Mask>) return false;
    const int mean = index_total / before.count;
    bool solved = false;
    for (int index :
         Each(before.allowed & (before.count == 1 ? Bit<Mask>(mean) : UpTo<Mask>(mean)))) {
      const int value = index - before.zero;
      unknowns[side] = {before.count - 1, before.total - value, before.zero,
                        before.allowed & ~(Bit<Mask>(index) - 1)};
      if (!Complete(unknowns, squares - value * value, used)) continue;
      used[side] |= Bit<Mask>(index);
      solved = true;
    }
    return solved;
  }

  // The placer must see each position once, or it would report a placement twice.
  void Merge(const Demands<Mask>& demands) {
    for (Demands<Mask>& other : positions_) {
      if (other.rows.waiting != demands.rows.waiting ||
          other.columns.waiting != demands.columns.waiting) {
        continue;
      }
      other.rows.spare |= demands.rows.spare;
      other.columns.spare |= demands.columns.spare;
      for (int side : {kSums, kDifferences}) {
        other.diagonals[side].spare |= demands.diagonals[side].spare;
      }
      return;
    }
    positions_.push_back(demands);
  }

  // What the box and the cover alone demand in one position.
  Demands<Mask> Unnarrowed(int top, int left) const {
    const Lines rows = UpTo(layout_.rows - 1) & ~(box_.rows << top);
    const Lines columns = UpTo(layout_.columns - 1) & ~(box_.columns << left);
    Demands<Mask> demands = {{rows, rows}, {columns, columns}};
    const int right = layout_.columns - 1 - box_.width() - left;
    for (int side : {kSums, kDifferences}) {
      const int shift = top + (side == kSums ? left : right);
      demands.diagonals[side] = {
          cover_.occupied[side] << shift,
          UpTo<Mask>(layout_.rows + layout_.columns - 2) & ~(cover_.empty[side] << shift)};
    }
    return demands;
  }

  Layout layout_;
  bool enabled_;
  Axis rows_;
  Axis columns_;
  Box box_;
  Cover<Mask> cover_;
  std::vector<Demands<Mask>> positions_;
};

}  // namespace dragnet::queens::lines::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
