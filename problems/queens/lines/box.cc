#include "problems/queens/lines/box.h"

#include <algorithm>
#include <array>
#include <tuple>

namespace dragnet::queens::lines {
namespace {

struct Symmetry {
  bool flip_rows;
  bool flip_columns;
  bool transpose;
};

Square ImageOf(Cell cell, Symmetry symmetry, const Layout& layout) {
  const int row = symmetry.flip_rows ? layout.rows - 1 - cell.row : cell.row;
  const int column = symmetry.flip_columns ? layout.columns - 1 - cell.column : cell.column;
  return symmetry.transpose != layout.transposed ? column * layout.rows + row
                                                 : row * layout.columns + column;
}

}  // namespace

Layout::Layout(const Question& question)
    : rows(std::max(question.board.rows, question.board.columns)),
      columns(std::min(question.board.rows, question.board.columns)),
      queens(question.queens),
      independent(question.independent),
      transposed(question.board.rows < question.board.columns) {}

Lines Upright(Lines lines) { return std::min(lines, Mirror(lines)); }

bool PrecedesTranspose(const Box& box) {
  // The rows span less, or else are more: either makes the bounds on the columns bite sooner.
  const auto rank = [](Lines lines) {
    return std::tuple(Highest(lines), -Count(lines), Upright(lines));
  };
  return rank(box.rows) <= rank(box.columns);
}

bool ReportImages(const Layout& layout, const Box& box, std::span<const Cell> queens,
                  PlacementSink& sink) {
  // A symmetry that keeps the box is left out: the search of the box finds those images itself.
  const bool rows_differ = box.rows != Mirror(box.rows);
  const bool columns_differ = box.columns != Mirror(box.columns);
  const bool transpose_differs = layout.square() && Upright(box.rows) != Upright(box.columns);

  std::array<Square, kMaxSide> storage;
  const std::span<Square> image(storage.data(), queens.size());
  for (int choice = 0; choice < 8; ++choice) {
    const Symmetry symmetry = {(choice & 1) != 0, (choice & 2) != 0, (choice & 4) != 0};
    if ((symmetry.flip_rows && !rows_differ) || (symmetry.flip_columns && !columns_differ) ||
        (symmetry.transpose && !transpose_differs)) {
      continue;
    }
    for (size_t i = 0; i < queens.size(); ++i) image[i] = ImageOf(queens[i], symmetry, layout);
    std::sort(image.begin(), image.end());
    if (!sink.Add(image)) return false;
  }
  return true;
}

}  // namespace dragnet::queens::lines
