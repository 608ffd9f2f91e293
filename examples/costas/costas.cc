// Counts Costas arrays: N dots, one in each row and column of an N x N grid, with no two pairs of
// dots the same vector apart. docs/own-problem.md walks through this file.
#include <dragnet/dragnet.h>

#include <algorithm>
#include <array>
#include <bit>
#include <set>
#include <sstream>
#include <utility>

namespace {

using dragnet::api::Report;

constexpr int kMaxSide = 24;
enum Counter { kArrays, kSymmetric };

// An item is the columns of the first few dots, as the digits of a number in base N.
class Costas : public dragnet::api::Search {
 public:
  explicit Costas(int n) : n_(n) {
    // Leaving at most 12 rows free keeps every item short.
    for (int row = 0; row < std::max(std::min(n, 4), n - 12); ++row) items_ *= n;
  }

  uint64_t Items() const override { return items_; }

  void Run(uint64_t item, Report& report) const override {
    Grid grid;
    for (uint64_t weight = items_ / n_; weight > 0 && grid.rows < n_; weight /= n_) {
      const int column = static_cast<int>(item / weight % n_);
      // Every item that starts with the same digits fails here too.
      if ((Free(grid) >> column & 1) == 0) return report.SkipTo((item / weight + 1) * weight);
      grid = With(grid, column);
    }
    Extend(grid, report);
  }

  // Straight from the definition.
  bool Check(std::string_view line) const override {
    std::istringstream words{std::string(line)};
    std::vector<int> dots;
    for (int column = 0; words >> column && column >= 1 && column <= n_;) dots.push_back(column);
    if (!words.eof() || !words.fail() || std::ssize(dots) != n_) return false;
    std::set<std::pair<int, int>> vectors;
    for (int i = 0; i < n_; ++i) {
      for (int j = 0; j < i; ++j) {
        if (dots[i] == dots[j] || !vectors.emplace(i - j, dots[i] - dots[j]).second) return false;
      }
    }
    return true;
  }

 private:
  struct Grid {
    int rows = 0;
    std::array<uint8_t, kMaxSide> dots = {};
    uint64_t columns = 0;
    // Bit kMaxSide + d of steps[k]: two dots are k rows and d columns apart.
    std::array<uint64_t, kMaxSide> steps = {};
  };

  // The columns where the next row's dot repeats nothing.
  uint64_t Free(const Grid& grid) const {
    uint64_t taken = grid.columns;
    for (int row = 0; row < grid.rows; ++row) {
      taken |= grid.steps[grid.rows - row] >> (kMaxSide - grid.dots[row]);
    }
    return ~taken & ((uint64_t{1} << n_) - 1);
  }

  static Grid With(Grid grid, int column) {
    for (int row = 0; row < grid.rows; ++row) {
      grid.steps[grid.rows - row] |= uint64_t{1} << (kMaxSide + column - grid.dots[row]);
    }
    grid.columns |= uint64_t{1} << column;
    grid.dots[grid.rows++] = column;
    return grid;
  }

  void Extend(const Grid& grid, Report& report) const {
    if (grid.rows == n_) return Found(grid, report);
    for (uint64_t free = Free(grid); free != 0 && !report.Stopped(); free &= free - 1) {
      Extend(With(grid, std::countr_zero(free)), report);
    }
  }

  void Found(const Grid& grid, Report& report) const {
    std::string line;
    bool symmetric = true;
    for (int row = 0; row < n_; ++row) {
      line.append(row == 0 ? "" : " ").append(std::to_string(grid.dots[row] + 1));
      symmetric = symmetric && grid.dots[grid.dots[row]] == row;
    }
    report.Record(line);
    report.Count(kArrays);
    if (symmetric) report.Count(kSymmetric);
  }

  int n_;
  uint64_t items_ = 1;
};

}  // namespace

int main(int argc, char** argv) {
  const dragnet::api::Problem problem = {
      .name = "costas",
      .summary = "Count the Costas arrays of order N",
      .version = 1,
      .parameters = {{.name = "N", .help = "The side of the grid", .least = 1, .most = kMaxSide}},
      .counters = {"arrays", "symmetric"},
      .open =
          [](const auto& arguments) { return std::make_unique<Costas>(arguments.Integer("N")); },
  };
  return dragnet::api::Main(argc, argv, problem);
}
