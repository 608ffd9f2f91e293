// Sets of lines as bit masks.
#pragma once

#include <bit>
#include <cstdint>

namespace dragnet::queens::lines {

// Rows, or columns: bit i stands for line i.
using Lines = uint64_t;

// Code on diagonals takes a `Mask` type: uint64_t on boards up to 32x32, and this on larger ones.
using WideMask = __uint128_t;

template <typename Mask>
inline constexpr int kMaskBits = 8 * sizeof(Mask);

template <typename Mask>
inline constexpr Mask kEvenBits = ~Mask{0} / 3;

template <typename Mask = Lines>
constexpr Mask Bit(int index) {
  return Mask{1} << index;
}

// Bits 0 to `last`.
template <typename Mask = Lines>
constexpr Mask UpTo(int last) {
  return (Mask{2} << last) - 1;
}

inline int Count(uint64_t mask) { return std::popcount(mask); }
inline int Count(WideMask mask) {
  return Count(static_cast<uint64_t>(mask)) + Count(static_cast<uint64_t>(mask >> 64));
}

// The mask must not be empty.
inline int Lowest(uint64_t mask) { return __builtin_ctzll(mask); }
inline int Lowest(WideMask mask) {
  const auto low = static_cast<uint64_t>(mask);
  return low != 0 ? Lowest(low) : 64 + Lowest(static_cast<uint64_t>(mask >> 64));
}
inline int Highest(uint64_t mask) { return 63 - __builtin_clzll(mask); }
inline int Highest(WideMask mask) {
  const auto high = static_cast<uint64_t>(mask >> 64);
  return high != 0 ? 64 + Highest(high) : Highest(static_cast<uint64_t>(mask));
}

// Towards the high bits, or the low ones if `distance` is negative.
template <typename Mask>
Mask Rotate(Mask mask, int distance) {
  constexpr int kWrap = kMaskBits<Mask> - 1;
  return mask << (distance & kWrap) | mask >> (-distance & kWrap);
}

// Reflects lines 0 to `last` about their middle.
inline Lines Mirror(Lines lines, int last) {
  Lines bits = __builtin_bswap64(lines);
  bits = (bits & 0x0F0F0F0F0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F0F0F0F0F);
  bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
  bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
  return bits >> (63 - last);
}
inline Lines Mirror(Lines lines) { return Mirror(lines, Highest(lines)); }

// The indices of a mask's bits, lowest first: `for (int row : Each(rows))`.
template <typename Mask>
class Each {
 public:
  explicit Each(Mask mask) : rest_(mask) {}

  Each begin() const { return *this; }
  Each end() const { return Each(0); }
  bool operator==(const Each&) const = default;
  int operator*() const { return Lowest(rest_); }
  void operator++() { rest_ &= rest_ - 1; }

 private:
  Mask rest_;
};

}  // namespace dragnet::queens::lines
