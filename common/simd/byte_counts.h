// Unsigned bytes side by side, as many as the instruction set holds. For SIMD sources only.
// A comparison gives 0xff in each lane where it holds, and 0 elsewhere.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "common/simd/target.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::DRAGNET_SIMD_NS {

#if defined(DRAGNET_SIMD_AVX2)

struct ByteCounts {
  static constexpr int kLanes = 32;

  static ByteCounts Fill(uint8_t byte) { return {_mm256_set1_epi8(static_cast<char>(byte))}; }
  static ByteCounts Load(const uint8_t* bytes) {
    return {_mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes))};
  }
  void Store(uint8_t* bytes) const {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(bytes), lanes);
  }

  ByteCounts operator&(ByteCounts b) const { return {_mm256_and_si256(lanes, b.lanes)}; }
  ByteCounts operator+(ByteCounts b) const { return {_mm256_adds_epu8(lanes, b.lanes)}; }
  ByteCounts Max(ByteCounts b) const { return {_mm256_max_epu8(lanes, b.lanes)}; }
  ByteCounts Equals(ByteCounts b) const { return {_mm256_cmpeq_epi8(lanes, b.lanes)}; }
  int Sum() const {
    const __m256i sums = _mm256_sad_epu8(lanes, _mm256_setzero_si256());
    const __m128i two =
        _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
    return _mm_cvtsi128_si32(two) + _mm_extract_epi16(two, 4);
  }

  __m256i lanes;
};

#elif defined(DRAGNET_SIMD_SSE2)

struct ByteCounts {
  static constexpr int kLanes = 16;

  static ByteCounts Fill(uint8_t byte) { return {_mm_set1_epi8(static_cast<char>(byte))}; }
  static ByteCounts Load(const uint8_t* bytes) {
    return {_mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes))};
  }
  void Store(uint8_t* bytes) const { _mm_storeu_si128(reinterpret_cast<__m128i*>(bytes), lanes); }

  ByteCounts operator&(ByteCounts b) const { return {_mm_and_si128(lanes, b.lanes)}; }
  ByteCounts operator+(ByteCounts b) const { return {_mm_adds_epu8(lanes, b.lanes)}; }
  ByteCounts Max(ByteCounts b) const { return {_mm_max_epu8(lanes, b.lanes)}; }
  ByteCounts Equals(ByteCounts b) const { return {_mm_cmpeq_epi8(lanes, b.lanes)}; }
  int Sum() const {
    const __m128i two = _mm_sad_epu8(lanes, _mm_setzero_si128());
    return _mm_cvtsi128_si32(two) + _mm_extract_epi16(two, 4);
  }

  __m128i lanes;
};

#else

// This form also says what each operation means.
struct ByteCounts {
  static constexpr int kLanes = 16;

  static ByteCounts Fill(uint8_t byte) {
    ByteCounts result;
    result.lanes.fill(byte);
    return result;
  }
  static ByteCounts Load(const uint8_t* bytes) {
    ByteCounts result;
    std::memcpy(result.lanes.data(), bytes, kLanes);
    return result;
  }
  void Store(uint8_t* bytes) const { std::memcpy(bytes, lanes.data(), kLanes); }

  ByteCounts operator&(ByteCounts b) const {
    for (int i = 0; i < kLanes; ++i) b.lanes[i] &= lanes[i];
    return b;
  }
  // Stops at 255.
  ByteCounts operator+(ByteCounts b) const {
    for (int i = 0; i < kLanes; ++i) b.lanes[i] += std::min<uint8_t>(lanes[i], ~b.lanes[i]);
    return b;
  }
  ByteCounts Max(ByteCounts b) const {
    for (int i = 0; i < kLanes; ++i) b.lanes[i] = std::max(lanes[i], b.lanes[i]);
    return b;
  }
  ByteCounts Equals(ByteCounts b) const {
    for (int i = 0; i < kLanes; ++i) b.lanes[i] = lanes[i] == b.lanes[i] ? 0xff : 0;
    return b;
  }
  int Sum() const {
    int sum = 0;
    for (const uint8_t lane : lanes) sum += lane;
    return sum;
  }

  std::array<uint8_t, kLanes> lanes;
};

#endif

}  // namespace dragnet::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
