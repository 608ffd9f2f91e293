// A register's worth of unsigned words, with the operators of a single word applied to each.
#pragma once

#include <cstring>

#include "common/simd/target.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::DRAGNET_SIMD_NS {

template <typename Word>
struct WordLanes {
#if defined(DRAGNET_SIMD_AVX2)
  static constexpr int kBytes = 32;
#else
  static constexpr int kBytes = 16;
#endif
  static constexpr int kCount = kBytes / sizeof(Word);

  // The compiler's own vector type. An operand may also be one word, which serves every lane.
  using Vector [[gnu::vector_size(kBytes)]] = Word;

  static Vector Load(const Word* words) {
    Vector lanes;
    std::memcpy(&lanes, words, kBytes);
    return lanes;
  }
  static void Store(Vector lanes, Word* words) { std::memcpy(words, &lanes, kBytes); }

  // All ones in each lane that passes the test, and zero in the others.
  static Vector IsZero(Vector lanes) { return reinterpret_cast<Vector>(lanes == 0); }
  static Vector Above(Vector lanes, Word limit) { return reinterpret_cast<Vector>(lanes > limit); }
};

}  // namespace dragnet::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
