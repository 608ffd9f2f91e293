// Tries every candidate column at once, one in each SIMD lane.
#pragma once

#include <array>
#include <cstdint>

#include "common/simd/byte_lanes.h"
#include "common/simd/target.h"
#include "problems/queens/lines/bits.h"
#include "problems/queens/lines/crossings.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::queens::lines::DRAGNET_SIMD_NS {

using dragnet::DRAGNET_SIMD_NS::ByteLanes;

// For each column, the size of a matching once that column's crossings of two `free` diagonals have
// joined it. They share no diagonal with each other, so they all can.
template <typename Mask>
class Lookahead {
 public:
  void Compute(const Frame<Mask>& frame, Mask matched_sums, const Diagonals<Mask>& free) {
    // A byte for each diagonal, in the order in which a row meets them from left to right.
    alignas(kLanes) std::array<uint8_t, kMaskBits<Mask>> sums;
    alignas(kLanes) std::array<uint8_t, kMaskBits<Mask>> differences;
    const int height = frame.height();
    const Mask from_top = free[kDifferences] << (kMaskBits<Mask> - 1 - height - frame.width());
    for (int i = 0; i < kMaskBits<Mask>; i += kLanes) {
      ByteLanes::FromBits(free[kSums] >> i).Store(&sums[i]);
      ByteLanes::FromBitsReversed(from_top >> (kMaskBits<Mask> - kLanes - i))
          .Store(&differences[i]);
    }

    const int even = Count(matched_sums & kEvenBits<Mask>);
    const int odd = Count(matched_sums & ~kEvenBits<Mask>);
    for (int block = 0; block < kBlocks; ++block) {
      // In one column, the even rows have one colour and the odd rows the other.
      std::array<ByteLanes, 2> sizes = {ByteLanes::Alternating(even, odd),
                                        ByteLanes::Alternating(odd, even)};
      for (int parity = 0; parity < 2; ++parity) {
        for (int row : Each(frame.rows() & kEvenBits<Lines> << parity)) {
          sizes[parity] =
              sizes[parity] + (ByteLanes::Load(&sums[block * kLanes + row]) &
                               ByteLanes::Load(&differences[block * kLanes + height - row]));
        }
      }
      sizes_[block] = sizes[0] + sizes[1];
      queens_[block] = sizes[0].HalfRoundedUp() + sizes[1].HalfRoundedUp();
    }
  }

  // Only the bits of the frame's columns mean anything.
  Lines NeedingMoreThan(int queens) const { return Above(queens_, queens); }
  Lines MatchingAtLeast(int size) const { return Above(sizes_, size - 1); }

 private:
  static constexpr int kLanes = ByteLanes::kCount;
  static constexpr int kBlocks = kMaskBits<Mask> / 2 / kLanes;

  static Lines Above(const std::array<ByteLanes, kBlocks>& lanes, int limit) {
    Lines above = 0;
    for (int block = 0; block < kBlocks; ++block) {
      above |= Lines{lanes[block].Above(limit)} << block * kLanes;
    }
    return above;
  }

  std::array<ByteLanes, kBlocks> sizes_;
  std::array<ByteLanes, kBlocks> queens_;
};

}  // namespace dragnet::queens::lines::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
