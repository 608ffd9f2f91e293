// What a hunt's planner and its workers say to each other.
//
// A pass's input is packed puzzles, and a record is a packed neighbour. If the input ends with
// kAsksForPromises, a record may end with its promise, and then perhaps with kLooseMark. So an
// earlier release, which neither sends that byte nor looks at it, can be on either side.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "problems/sudoku/grid/grid.h"

namespace dragnet::sudoku {

inline constexpr char kAsksForPromises = 1;
inline constexpr char kLooseMark = 1;

inline bool AsksForPromises(std::string_view pass_input) {
  return pass_input.size() % kPackedSize == 1 && pass_input.back() == kAsksForPromises;
}

struct HuntRecord {
  explicit HuntRecord(std::string_view record) : packed(record) {
    loose = record.size() == kPackedSize + 2 && record.back() == kLooseMark;
    if (!loose && record.size() != kPackedSize + 1) return;
    promise = static_cast<uint8_t>(record[kPackedSize]);
    packed = record.substr(0, kPackedSize);
  }

  std::string_view packed;  // not yet checked
  std::optional<uint8_t> promise;
  bool loose = false;
};

}  // namespace dragnet::sudoku
