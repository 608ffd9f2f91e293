// Four 64-bit words side by side, each shifted by its own count. For SIMD sources only.
#pragma once

#include <array>
#include <cstdint>

#include "common/simd/target.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::DRAGNET_SIMD_NS {

#if defined(DRAGNET_SIMD_AVX2)

class WordQuad {
 public:
  WordQuad() : lanes_(_mm256_setzero_si256()) {}
  explicit WordQuad(uint64_t word) : lanes_(_mm256_set1_epi64x(static_cast<int64_t>(word))) {}
  explicit WordQuad(const std::array<uint64_t, 4>& words)
      : lanes_(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(words.data()))) {}

  WordQuad operator&(WordQuad b) const { return WordQuad(_mm256_and_si256(lanes_, b.lanes_)); }
  WordQuad operator|(WordQuad b) const { return WordQuad(_mm256_or_si256(lanes_, b.lanes_)); }
  WordQuad operator~() const { return WordQuad(_mm256_xor_si256(lanes_, _mm256_set1_epi8(-1))); }
  // Each count is below 64.
  WordQuad operator<<(WordQuad n) const { return WordQuad(_mm256_sllv_epi64(lanes_, n.lanes_)); }
  WordQuad operator>>(WordQuad n) const { return WordQuad(_mm256_srlv_epi64(lanes_, n.lanes_)); }

  std::array<uint64_t, 4> words() const {
    std::array<uint64_t, 4> words;
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(words.data()), lanes_);
    return words;
  }

 private:
  explicit WordQuad(__m256i lanes) : lanes_(lanes) {}

  __m256i lanes_;
};

#else  // SSE2 cannot shift lanes by different counts, so it shares the portable form.

class WordQuad {
 public:
  WordQuad() = default;
  explicit WordQuad(uint64_t word) : WordQuad(word, word, word, word) {}
  explicit WordQuad(const std::array<uint64_t, 4>& words)
      : WordQuad(words[0], words[1], words[2], words[3]) {}

  WordQuad operator&(WordQuad o) const { return {a_ & o.a_, b_ & o.b_, c_ & o.c_, d_ & o.d_}; }
  WordQuad operator|(WordQuad o) const { return {a_ | o.a_, b_ | o.b_, c_ | o.c_, d_ | o.d_}; }
  WordQuad operator~() const { return {~a_, ~b_, ~c_, ~d_}; }
  // Each count is below 64.
  WordQuad operator<<(WordQuad n) const { return {a_ << n.a_, b_ << n.b_, c_ << n.c_, d_ << n.d_}; }
  WordQuad operator>>(WordQuad n) const { return {a_ >> n.a_, b_ >> n.b_, c_ >> n.c_, d_ >> n.d_}; }

  std::array<uint64_t, 4> words() const { return {a_, b_, c_, d_}; }

 private:
  WordQuad(uint64_t a, uint64_t b, uint64_t c, uint64_t d) : a_(a), b_(b), c_(c), d_(d) {}

  uint64_t a_ = 0, b_ = 0, c_ = 0, d_ = 0;
};

#endif

}  // namespace dragnet::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
