// The plain twin: the same boxes as the fast kernel, searched with none of its code. Its only
// bounds are matchings, built from nothing each time, and counts of the lines that need a queen.
#include <array>
#include <bitset>
#include <memory>
#include <vector>

#include "problems/queens/lines/kernel.h"

namespace dragnet::queens::lines {
namespace {

constexpr int kPlainLineCount = 2 * kMaxSide;
using PlainLineSet = std::bitset<kPlainLineCount>;

enum PlainFamily { kPlainRow, kPlainColumn, kPlainSum, kPlainDifference, kPlainFamilies };

// A square, as its line in each family.
using PlainSquare = std::array<int, kPlainFamilies>;

PlainSquare PlainSquareAt(int row, int column) {
  return {row, column, row + column, row - column + kMaxSide};
}

// The most crossings that can be chosen with no two on one diagonal.
class PlainMatching {
 public:
  explicit PlainMatching(const Box& box) : box_(box) {
    sum_of_.fill(-1);
    for (int sum = 0; sum <= box.height() + box.width(); ++sum) {
      PlainLineSet tried;
      if (Augment(sum, tried)) ++size_;
    }
  }

  int size() const { return size_; }

 private:
  bool Augment(int sum, PlainLineSet& tried) {
    for (int column : Each(box_.columns)) {
      const int row = sum - column;
      if (row < 0 || row >= kMaxSide || (box_.rows & Bit(row)) == 0) continue;
      const int difference = PlainSquareAt(row, column)[kPlainDifference];
      if (tried[difference]) continue;
      tried.set(difference);
      if (sum_of_[difference] < 0 || Augment(sum_of_[difference], tried)) {
        sum_of_[difference] = sum;
        return true;
      }
    }
    return false;
  }

  Box box_;
  std::array<int, kPlainLineCount> sum_of_;
  int size_ = 0;
};

// What has been decided about the diagonals of a box.
struct PlainDecisions {
  PlainLineSet sums;
  PlainLineSet differences;
  PlainLineSet empty_sums;
};

PlainLineSet PlainShift(const PlainLineSet& lines, int distance) {
  return distance >= 0 ? lines << distance : lines >> -distance;
}

// Finds the placements whose empty lines are one box, in any position.
class PlainBox {
 public:
  PlainBox(const Layout& layout, const Box& box, Task& task)
      : layout_(layout), box_(box), task_(task) {}

  void Search() {
    std::vector<PlainSquare> crossings;
    for (int row : Each(box_.rows)) {
      for (int column : Each(box_.columns)) crossings.push_back(PlainSquareAt(row, column));
    }
    Cover({}, std::move(crossings));
  }

 private:
  // Each crossing is on an occupied sum, or else on an empty sum and an occupied difference.
  void Cover(PlainDecisions decided, std::vector<PlainSquare> crossings) {
    ++task_.nodes;
    PlainLineSet& sums = decided.sums;
    PlainLineSet& differences = decided.differences;
    std::erase_if(crossings, [&](const PlainSquare& crossing) {
      return sums[crossing[kPlainSum]] || differences[crossing[kPlainDifference]];
    });
    const size_t queens = layout_.queens;
    if (task_.over() || sums.count() > queens || differences.count() > queens ||
        sums.count() + differences.count() + CountDisjoint(crossings) > 2 * queens) {
      return;
    }
    if (crossings.empty()) return PlaceEverywhere(decided);

    const int sum = crossings[crossings.size() / 2][kPlainSum];
    sums.set(sum);
    Cover(decided, crossings);
    sums.reset(sum);

    decided.empty_sums.set(sum);
    for (const PlainSquare& crossing : crossings) {
      if (crossing[kPlainSum] == sum) differences.set(crossing[kPlainDifference]);
    }
    Cover(decided, std::move(crossings));
  }

  // Some crossings that share no diagonal, picked greedily: each needs one of its own.
  static size_t CountDisjoint(const std::vector<PlainSquare>& crossings) {
    PlainLineSet sums;
    PlainLineSet differences;
    for (const PlainSquare& crossing : crossings) {
      if (sums[crossing[kPlainSum]] || differences[crossing[kPlainDifference]]) continue;
      sums.set(crossing[kPlainSum]);
      differences.set(crossing[kPlainDifference]);
    }
    return sums.count();
  }

  void PlaceEverywhere(const PlainDecisions& decided) {
    for (int top = 0; top + box_.height() < layout_.rows; ++top) {
      for (int left = 0; left + box_.width() < layout_.columns; ++left) {
        const Lines rows = UpTo(layout_.rows - 1) & ~(box_.rows << top);
        const Lines columns = UpTo(layout_.columns - 1) & ~(box_.columns << left);
        const PlainLineSet empty_sums = decided.empty_sums << (top + left);
        std::vector<PlainSquare> squares;
        for (int row : Each(rows)) {
          for (int column : Each(columns)) {
            if (!empty_sums[row + column]) squares.push_back(PlainSquareAt(row, column));
          }
        }
        Place({rows, columns, decided.sums << (top + left),
               PlainShift(decided.differences, top - left)},
              std::move(squares));
      }
    }
  }

  // Adds queens from `squares` until there are enough, with one on each `waiting` line.
  void Place(const std::array<PlainLineSet, kPlainFamilies>& waiting,
             std::vector<PlainSquare> squares) {
    ++task_.nodes;
    const size_t left = layout_.queens - queens_.size();
    for (int family = 0; family < kPlainFamilies; ++family) {
      const size_t lines = waiting[family].count();
      if (lines > left) return;
      if (lines < left) continue;
      std::erase_if(squares, [&](const PlainSquare& s) { return !waiting[family][s[family]]; });
    }
    if (left == 0) {
      task_.satisfied = !ReportImages(layout_, box_, queens_, task_.sink);
      return;
    }
    for (const PlainSquare& square : Choices(waiting, squares)) {
      if (task_.over()) return;
      std::erase(squares, square);  // later choices must not find this one's placements again
      std::array<PlainLineSet, kPlainFamilies> still_waiting = waiting;
      std::vector<PlainSquare> rest = squares;
      for (int family = 0; family < kPlainFamilies; ++family) {
        still_waiting[family].reset(square[family]);
        if (!layout_.independent) continue;
        std::erase_if(rest, [&](const PlainSquare& s) { return s[family] == square[family]; });
      }
      queens_.push_back({square[kPlainRow], square[kPlainColumn]});
      Place(still_waiting, std::move(rest));
      queens_.pop_back();
    }
  }

  // The squares of the waiting line that has the fewest, or all of them if no line waits.
  static std::vector<PlainSquare> Choices(const std::array<PlainLineSet, kPlainFamilies>& waiting,
                                          std::vector<PlainSquare> squares) {
    std::array<std::array<uint8_t, kPlainLineCount>, kPlainFamilies> counts = {};
    for (const PlainSquare& square : squares) {
      for (int family = 0; family < kPlainFamilies; ++family) ++counts[family][square[family]];
    }
    int best_family = -1;
    int best_line = 0;
    for (int family = 0; family < kPlainFamilies; ++family) {
      for (int line = 0; line < kPlainLineCount; ++line) {
        if (!waiting[family][line]) continue;
        if (counts[family][line] == 0) return {};
        if (best_family >= 0 && counts[family][line] >= counts[best_family][best_line]) continue;
        best_family = family;
        best_line = line;
      }
    }
    if (best_family >= 0) {
      std::erase_if(squares, [&](const PlainSquare& s) { return s[best_family] != best_line; });
    }
    return squares;
  }

  const Layout& layout_;
  const Box& box_;
  Task& task_;
  std::vector<Cell> queens_;
};

class PlainKernel : public Kernel {
 public:
  explicit PlainKernel(const Layout& layout) : layout_(layout) {}

  void Run(Task& task) override {
    for (Lines rows : task.item.row_sets) {
      AddColumns({rows, Bit(0) | Bit(task.item.width)}, 1, task);
    }
  }

 private:
  // Visits the box, and every box that also has some inner columns from `next` on.
  void AddColumns(const Box& box, int next, Task& task) const {
    ++task.nodes;
    if (task.over() || PlainMatching(box).size() > 2 * layout_.queens) return;
    const int missing = layout_.fewest_empty_columns() - Count(box.columns);
    if (missing <= 0 && box.columns == Upright(box.columns) && task.item.Holds(layout_, box)) {
      PlainBox(layout_, box, task).Search();
    }
    for (int column = next; column < box.width() && box.width() - column >= missing; ++column) {
      AddColumns({box.rows, box.columns | Bit(column)}, column + 1, task);
    }
  }

  Layout layout_;
};

}  // namespace

std::unique_ptr<Kernel> NewPlainKernel(const Layout& layout) {
  return std::make_unique<PlainKernel>(layout);
}

}  // namespace dragnet::queens::lines
