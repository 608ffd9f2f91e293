// Thirty-two small counters side by side, with conversions to and from a bit for each.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "common/simd/target.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::DRAGNET_SIMD_NS {

// Each lane holds 0 to 127. Bit i of a mask stands for lane i.
class ByteLanes {
 public:
  static constexpr int kCount = 32;

  ByteLanes() = default;

  // Neither needs an aligned address.
  static ByteLanes Load(const uint8_t* bytes);
  void Store(uint8_t* bytes) const;

  static ByteLanes Alternating(uint8_t even_lanes, uint8_t odd_lanes);
  // Lane i is bit i.
  static ByteLanes FromBits(uint32_t bits);
  // Lane i is bit 31 - i.
  static ByteLanes FromBitsReversed(uint32_t bits);

  ByteLanes operator&(ByteLanes other) const;
  ByteLanes operator+(ByteLanes other) const;
  ByteLanes HalfRoundedUp() const;
  // The lanes that exceed `limit`, which is -1 to 127.
  uint32_t Above(int limit) const;

 private:
  // A different bit in each of eight bytes.
  static constexpr uint64_t kRisingBits = 0x8040201008040201;
  static constexpr uint64_t kFallingBits = 0x0102040810204080;

#if defined(DRAGNET_SIMD_AVX2)
  explicit ByteLanes(__m256i lanes) : lanes_(lanes) {}
  static ByteLanes PickBits(uint32_t bits, uint64_t picks);

  __m256i lanes_;
#elif defined(DRAGNET_SIMD_SSE2)
  ByteLanes(__m128i low, __m128i high) : low_(low), high_(high) {}
  static ByteLanes PickBits(uint32_t bits, uint64_t picks);

  __m128i low_;
  __m128i high_;
#else
  static constexpr uint64_t kOnes = 0x0101010101010101;
  static ByteLanes PickBits(uint32_t bits, uint64_t picks);

  std::array<uint64_t, 4> words_;  // eight lanes each; no lane carries into the next
#endif
};

inline ByteLanes ByteLanes::FromBits(uint32_t bits) { return PickBits(bits, kRisingBits); }

inline ByteLanes ByteLanes::FromBitsReversed(uint32_t bits) {
  return PickBits(__builtin_bswap32(bits), kFallingBits);
}

#if defined(DRAGNET_SIMD_AVX2)

inline ByteLanes ByteLanes::Load(const uint8_t* bytes) {
  return ByteLanes(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes)));
}

inline void ByteLanes::Store(uint8_t* bytes) const {
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(bytes), lanes_);
}

inline ByteLanes ByteLanes::Alternating(uint8_t even_lanes, uint8_t odd_lanes) {
  return ByteLanes(_mm256_set1_epi16(static_cast<int16_t>(even_lanes | odd_lanes << 8)));
}

inline ByteLanes ByteLanes::PickBits(uint32_t bits, uint64_t picks) {
  const __m256i sources =
      _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202020202020202, 0x0303030303030303);
  const __m256i bytes = _mm256_shuffle_epi8(_mm256_set1_epi32(static_cast<int>(bits)), sources);
  const __m256i picked = _mm256_and_si256(bytes, _mm256_set1_epi64x(static_cast<int64_t>(picks)));
  return ByteLanes(_mm256_min_epu8(picked, _mm256_set1_epi8(1)));
}

inline ByteLanes ByteLanes::operator&(ByteLanes other) const {
  return ByteLanes(_mm256_and_si256(lanes_, other.lanes_));
}

inline ByteLanes ByteLanes::operator+(ByteLanes other) const {
  return ByteLanes(_mm256_add_epi8(lanes_, other.lanes_));
}

inline ByteLanes ByteLanes::HalfRoundedUp() const {
  return ByteLanes(_mm256_avg_epu8(lanes_, _mm256_setzero_si256()));
}

inline uint32_t ByteLanes::Above(int limit) const {
  return _mm256_movemask_epi8(
      _mm256_cmpgt_epi8(lanes_, _mm256_set1_epi8(static_cast<char>(limit))));
}

#elif defined(DRAGNET_SIMD_SSE2)

inline ByteLanes ByteLanes::Load(const uint8_t* bytes) {
  const auto* halves = reinterpret_cast<const __m128i*>(bytes);
  return {_mm_loadu_si128(halves), _mm_loadu_si128(halves + 1)};
}

inline void ByteLanes::Store(uint8_t* bytes) const {
  auto* halves = reinterpret_cast<__m128i*>(bytes);
  _mm_storeu_si128(halves, low_);
  _mm_storeu_si128(halves + 1, high_);
}

inline ByteLanes ByteLanes::Alternating(uint8_t even_lanes, uint8_t odd_lanes) {
  const __m128i half = _mm_set1_epi16(static_cast<int16_t>(even_lanes | odd_lanes << 8));
  return {half, half};
}

inline ByteLanes ByteLanes::PickBits(uint32_t bits, uint64_t picks) {
  __m128i bytes = _mm_cvtsi32_si128(static_cast<int>(bits));
  bytes = _mm_unpacklo_epi8(bytes, bytes);
  bytes = _mm_unpacklo_epi16(bytes, bytes);
  const __m128i pick = _mm_set1_epi64x(static_cast<int64_t>(picks));
  const __m128i one = _mm_set1_epi8(1);
  return {_mm_min_epu8(_mm_and_si128(_mm_unpacklo_epi32(bytes, bytes), pick), one),
          _mm_min_epu8(_mm_and_si128(_mm_unpackhi_epi32(bytes, bytes), pick), one)};
}

inline ByteLanes ByteLanes::operator&(ByteLanes other) const {
  return {_mm_and_si128(low_, other.low_), _mm_and_si128(high_, other.high_)};
}

inline ByteLanes ByteLanes::operator+(ByteLanes other) const {
  return {_mm_add_epi8(low_, other.low_), _mm_add_epi8(high_, other.high_)};
}

inline ByteLanes ByteLanes::HalfRoundedUp() const {
  return {_mm_avg_epu8(low_, _mm_setzero_si128()), _mm_avg_epu8(high_, _mm_setzero_si128())};
}

inline uint32_t ByteLanes::Above(int limit) const {
  const __m128i limits = _mm_set1_epi8(static_cast<char>(limit));
  return static_cast<uint32_t>(_mm_movemask_epi8(_mm_cmpgt_epi8(low_, limits))) |
         static_cast<uint32_t>(_mm_movemask_epi8(_mm_cmpgt_epi8(high_, limits))) << 16;
}

#else

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "Lane 0 is a word's lowest byte.");

inline ByteLanes ByteLanes::Load(const uint8_t* bytes) {
  ByteLanes result;
  std::memcpy(result.words_.data(), bytes, kCount);
  return result;
}

inline void ByteLanes::Store(uint8_t* bytes) const { std::memcpy(bytes, words_.data(), kCount); }

inline ByteLanes ByteLanes::Alternating(uint8_t even_lanes, uint8_t odd_lanes) {
  ByteLanes result;
  result.words_.fill((even_lanes | odd_lanes << 8) * uint64_t{0x0001000100010001});
  return result;
}

inline ByteLanes ByteLanes::PickBits(uint32_t bits, uint64_t picks) {
  ByteLanes result;
  for (int i = 0; i < 4; ++i) {
    const uint64_t picked = (bits >> 8 * i & 0xFF) * kOnes & picks;
    result.words_[i] = (picked + 127 * kOnes) >> 7 & kOnes;
  }
  return result;
}

inline ByteLanes ByteLanes::operator&(ByteLanes other) const {
  for (int i = 0; i < 4; ++i) other.words_[i] &= words_[i];
  return other;
}

inline ByteLanes ByteLanes::operator+(ByteLanes other) const {
  for (int i = 0; i < 4; ++i) other.words_[i] += words_[i];
  return other;
}

inline ByteLanes ByteLanes::HalfRoundedUp() const {
  ByteLanes result;
  for (int i = 0; i < 4; ++i) result.words_[i] = (words_[i] + kOnes) >> 1 & 127 * kOnes;
  return result;
}

inline uint32_t ByteLanes::Above(int limit) const {
  uint32_t bits = 0;
  for (int i = 0; i < 4; ++i) {
    const uint64_t above = (words_[i] + (127 - limit) * kOnes) >> 7 & kOnes;
    bits |= static_cast<uint32_t>(above * kFallingBits >> 56) << 8 * i;
  }
  return bits;
}

#endif

}  // namespace dragnet::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
