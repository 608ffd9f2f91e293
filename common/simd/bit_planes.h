// Turns an array of small bit sets sideways: plane b gathers bit b of every word.
#pragma once

#include <array>
#include <cstdint>

#include "common/simd/target.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::simd::DRAGNET_SIMD_NS {

inline constexpr int kPlaneWords = 96;
inline constexpr int kPlanes = 9;

// Word i is bit i % 64 of half i / 64.
using Plane = std::array<uint64_t, 2>;
using Planes = std::array<Plane, kPlanes>;

// Every word must be below 1 << kPlanes.
inline Planes SplitIntoPlanes(const std::array<uint16_t, kPlaneWords>& words) {
  Planes planes{};
#if defined(DRAGNET_SIMD_AVX2)
  const auto* in = reinterpret_cast<const __m256i*>(words.data());
#pragma GCC unroll 3
  for (int first = 0; first < kPlaneWords; first += 32, in += 2) {
    const __m256i a = _mm256_loadu_si256(in);
    const __m256i b = _mm256_loadu_si256(in + 1);
    const __m256i mask = _mm256_set1_epi16(0xff);
    // Packing interleaves the 128-bit halves, and the permutation undoes that.
    __m256i low = _mm256_permute4x64_epi64(_mm256_packus_epi16(a & mask, b & mask), 0xd8);
    const __m256i top = _mm256_permute4x64_epi64(
        _mm256_packus_epi16(_mm256_andnot_si256(mask, a), _mm256_andnot_si256(mask, b)), 0xd8);
    planes[8][first / 64] |= uint64_t{static_cast<uint32_t>(_mm256_movemask_epi8(top))}
                             << first % 64;
#pragma GCC unroll 8
    for (int bit = 7; bit >= 0; --bit, low = _mm256_add_epi8(low, low)) {
      planes[bit][first / 64] |= uint64_t{static_cast<uint32_t>(_mm256_movemask_epi8(low))}
                                 << first % 64;
    }
  }
#elif defined(DRAGNET_SIMD_SSE2)
  const auto* in = reinterpret_cast<const __m128i*>(words.data());
#pragma GCC unroll 6
  for (int first = 0; first < kPlaneWords; first += 16, in += 2) {
    const __m128i a = _mm_loadu_si128(in);
    const __m128i b = _mm_loadu_si128(in + 1);
    const __m128i mask = _mm_set1_epi16(0xff);
    __m128i low = _mm_packus_epi16(a & mask, b & mask);
    const __m128i top = _mm_packus_epi16(_mm_andnot_si128(mask, a), _mm_andnot_si128(mask, b));
    planes[8][first / 64] |= static_cast<uint64_t>(_mm_movemask_epi8(top)) << first % 64;
#pragma GCC unroll 8
    for (int bit = 7; bit >= 0; --bit, low = _mm_add_epi8(low, low)) {
      planes[bit][first / 64] |= static_cast<uint64_t>(_mm_movemask_epi8(low)) << first % 64;
    }
  }
#else
  for (int first = 0; first < kPlaneWords; first += 4) {
    uint64_t four = 0;
    for (int i = 0; i < 4; ++i) four |= uint64_t{words[first + i]} << 16 * i;
    for (int bit = 0; bit < kPlanes; ++bit) {
      // The product carries bits 0, 16, 32 and 48 to the top four.
      const uint64_t gathered = (four >> bit & 0x0001'0001'0001'0001) * 0x1000'2000'4000'8000 >> 60;
      planes[bit][first / 64] |= gathered << first % 64;
    }
  }
#endif
  return planes;
}

// The number of bits set in `once`, plus twice that in `twice`. The result must be below 256.
inline int WeighPlanes(const Plane& once, const Plane& twice) {
#if defined(DRAGNET_SIMD_AVX2) || !defined(__x86_64__)
  return __builtin_popcountll(once[0]) + __builtin_popcountll(once[1]) +
         2 * (__builtin_popcountll(twice[0]) + __builtin_popcountll(twice[1]));
#else
  // Without the instruction, the compiler would call a library four times.
  const auto by_nibble = [](uint64_t bits) {
    bits -= bits >> 1 & 0x5555'5555'5555'5555;
    return (bits & 0x3333'3333'3333'3333) + (bits >> 2 & 0x3333'3333'3333'3333);
  };
  const auto by_byte = [&](const Plane& plane) {
    const uint64_t nibbles = by_nibble(plane[0]) + by_nibble(plane[1]);
    return (nibbles & 0x0f0f'0f0f'0f0f'0f0f) + (nibbles >> 4 & 0x0f0f'0f0f'0f0f'0f0f);
  };
  return (by_byte(once) + 2 * by_byte(twice)) * 0x0101'0101'0101'0101 >> 56;
#endif
}

}  // namespace dragnet::simd::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
