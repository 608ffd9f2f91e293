// Step 4: puts the queens on the board, so that every line that waits for one gets one.
#pragma once

#include <array>
#include <span>

#include "common/simd/target.h"
#include "problems/queens/lines/box.h"
#include "problems/queens/lines/crossings.h"
#include "problems/queens/lines/kernel.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::queens::lines::DRAGNET_SIMD_NS {

// What is asked of one family of parallel lines.
template <typename Mask>
struct Demand {
  // The lines that the next of `queens` queens may stand on.
  Mask Open(int queens) const { return Count(waiting) < queens ? waiting | spare : waiting; }

  void Take(int line, bool independent) {
    waiting &= ~Bit<Mask>(line);
    if (independent) spare &= ~Bit<Mask>(line);
  }

  Mask waiting;  // each needs a queen
  Mask spare;    // where the queens beyond those may stand
};

// In lines of the board. Row y and column x meet on sum y + x and difference y + columns - 1 - x.
template <typename Mask>
struct Demands {
  Demand<Lines> rows;
  Demand<Lines> columns;
  std::array<Demand<Mask>, 2> diagonals;
};

template <typename Mask>
class Placer {
 public:
  Placer(const Layout& layout, const Rules& rules) : layout_(layout), support_(rules.support) {
    below_last_.fill(~Lines{0});
  }

  // No family may have more waiting lines than there are queens.
  void Search(const Box& box, const Demands<Mask>& demands, Task& task) {
    box_ = box;
    task_ = &task;
    Place(demands, layout_.queens);
  }

 private:
  void Place(Demands<Mask> demands, int queens) {
    ++task_->nodes;
    if (task_->over()) return;
    if (queens == 0) {
      task_->satisfied =
          !ReportImages(layout_, box_, std::span(placed_).first(layout_.queens), task_->sink);
      return;
    }

    const Lines open_rows = demands.rows.Open(queens);
    const Lines open_columns = demands.columns.Open(queens);
    const Mask open_sums = demands.diagonals[kSums].Open(queens);
    const Mask open_differences = demands.diagonals[kDifferences].Open(queens);
    std::array<Lines, kMaxSide> rows_of;
    Lines rows_met = 0;
    Diagonals<Mask> met = {};
    int narrowest = kNoColumn;  // its number of rows, then the column
    for (int column : Each(open_columns)) {
      const int mirrored = layout_.columns - 1 - column;
      const Lines rows = open_rows & below_last_[column] &
                         static_cast<Lines>(open_sums >> column & open_differences >> mirrored);
      rows_of[column] = rows;
      rows_met |= rows;
      met[kSums] |= Mask{rows} << column;
      met[kDifferences] |= Mask{rows} << mirrored;
      const bool waits = (demands.columns.waiting & Bit(column)) != 0;
      narrowest = std::min(narrowest, waits ? Count(rows) * kMaxSide + column : kNoColumn);
    }
    // The support rule.
    if (support_ &&
        ((demands.rows.waiting & ~rows_met) | (demands.diagonals[kSums].waiting & ~met[kSums]) |
         (demands.diagonals[kDifferences].waiting & ~met[kDifferences])) != 0) {
      return;
    }

    if (narrowest != kNoColumn) {
      const int column = narrowest % kMaxSide;
      return PlaceInColumn(demands, queens, column, rows_of[column]);
    }
    // Spare queens go in from left to right.
    for (int column : Each(open_columns)) {
      PlaceInColumn(demands, queens, column, rows_of[column]);
      demands.columns.spare &= ~Bit(column);
    }
  }

  // A column's queens go in from the top down, so that no placement is reached twice.
  void PlaceInColumn(const Demands<Mask>& demands, int queens, int column, Lines rows) {
    const Lines below_before = below_last_[column];
    for (int row : Each(rows)) {
      Demands<Mask> rest = demands;
      rest.rows.Take(row, layout_.independent);
      rest.columns.Take(column, layout_.independent);
      rest.diagonals[kSums].Take(row + column, layout_.independent);
      rest.diagonals[kDifferences].Take(row + layout_.columns - 1 - column, layout_.independent);
      placed_[queens - 1] = {row, column};
      below_last_[column] = ~UpTo(row);
      Place(rest, queens - 1);
    }
    below_last_[column] = below_before;
  }

  static constexpr int kNoColumn = (kMaxSide + 1) * kMaxSide;

  Layout layout_;
  bool support_;
  Box box_;
  Task* task_ = nullptr;
  std::array<Cell, kMaxSide> placed_;
  std::array<Lines, kMaxSide> below_last_;  // for each column, the rows below its last queen
};

}  // namespace dragnet::queens::lines::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
