// A register of 16-bit lanes for kernels that run one independent search in each lane. Nothing
// here moves data between lanes, so SSE2 needs no more instructions than AVX2.
#pragma once

#include <cstdint>

#include "common/simd/target.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::simd::DRAGNET_SIMD_NS {

#if defined(DRAGNET_SIMD_AVX2)
inline constexpr int kWordLanes = 16;
#else
inline constexpr int kWordLanes = 8;
#endif

// The compiler supplies [], arithmetic, bitwise operators, and comparisons that give 0 or -1.
// It aligns a vector by the file's instruction set and not the pragma's, unless told.
using WordLanes = int16_t __attribute__((vector_size(2 * kWordLanes), aligned(2 * kWordLanes)));

inline WordLanes WithoutLowestBit(WordLanes words) { return words & (words - 1); }

// Bit i is set if lane i of a comparison's result is true.
inline uint32_t TrueLanes(WordLanes comparison) {
#if defined(DRAGNET_SIMD_AVX2)
  const auto bits = reinterpret_cast<__m256i>(comparison);
  return _mm_movemask_epi8(
      _mm_packs_epi16(_mm256_castsi256_si128(bits), _mm256_extracti128_si256(bits, 1)));
#elif defined(DRAGNET_SIMD_SSE2)
  return _mm_movemask_epi8(
      _mm_packs_epi16(reinterpret_cast<__m128i>(comparison), _mm_setzero_si128()));
#else
  uint32_t lanes = 0;
  for (int lane = 0; lane < kWordLanes; ++lane) lanes |= (comparison[lane] & 1U) << lane;
  return lanes;
#endif
}

}  // namespace dragnet::simd::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
