// One register of the current SIMD level, as unsigned lanes. The operators are the compiler's own
// vector extensions, and a comparison gives all ones in each lane where it holds. Intrinsics fill
// in what those lack; the portable level uses none, and so builds for any CPU.
#pragma once

#include <cstdint>
#include <cstring>

#include "common/simd/target.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::simd::DRAGNET_SIMD_NS {

#if defined(DRAGNET_SIMD_AVX2)
inline constexpr int kVectorBytes = 32;
#else
inline constexpr int kVectorBytes = 16;
#endif

using U8s = uint8_t __attribute__((vector_size(kVectorBytes)));
using U32s = uint32_t __attribute__((vector_size(kVectorBytes)));
using U64s = uint64_t __attribute__((vector_size(kVectorBytes)));

template <typename Vector>
inline Vector Load(const void* unaligned) {
  Vector vector;
  std::memcpy(&vector, unaligned, sizeof vector);
  return vector;
}

template <typename Vector>
inline void Store(Vector vector, void* unaligned) {
  std::memcpy(unaligned, &vector, sizeof vector);
}

// The top bit of each byte, the first byte's lowest.
template <typename Vector>
inline uint32_t ByteMask(Vector vector) {
#if defined(DRAGNET_SIMD_AVX2)
  return _mm256_movemask_epi8(reinterpret_cast<__m256i>(vector));
#elif defined(DRAGNET_SIMD_SSE2)
  return _mm_movemask_epi8(reinterpret_cast<__m128i>(vector));
#else
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  const U64s tops = reinterpret_cast<U64s>(vector) & 0x8080808080808080;
  constexpr uint64_t kGather = 0x0002040810204081;
  return static_cast<uint32_t>(tops[0] * kGather >> 56 | tops[1] * kGather >> 56 << 8);
#endif
}

inline U8s Max(U8s a, U8s b) { return a > b ? a : b; }

// a - b, or 0 where that would be negative.
inline U8s SaturatingSubtract(U8s a, U8s b) {
#if defined(DRAGNET_SIMD_AVX2)
  return reinterpret_cast<U8s>(
      _mm256_subs_epu8(reinterpret_cast<__m256i>(a), reinterpret_cast<__m256i>(b)));
#elif defined(DRAGNET_SIMD_SSE2)
  return reinterpret_cast<U8s>(
      _mm_subs_epu8(reinterpret_cast<__m128i>(a), reinterpret_cast<__m128i>(b)));
#else
  return Max(a, b) - b;
#endif
}

inline uint8_t LargestLane(U8s vector) {
  for (int bits = 32; bits >= 8; bits /= 2) {
    vector = Max(vector, reinterpret_cast<U8s>(reinterpret_cast<U64s>(vector) >> bits));
  }
  uint8_t largest = 0;
  for (int lane = 0; lane < kVectorBytes; lane += 8) {
    largest = vector[lane] > largest ? vector[lane] : largest;
  }
  return largest;
}

// Inline even where the level has no instruction for it.
inline int CountBits(uint64_t bits) {
#if defined(DRAGNET_SIMD_AVX2) || !defined(__x86_64__)
  return __builtin_popcountll(bits);
#else
  bits -= bits >> 1 & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return static_cast<int>(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
#endif
}

}  // namespace dragnet::simd::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
