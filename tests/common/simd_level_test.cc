#include <gtest/gtest.h>

#include "common/simd/level.h"

namespace dragnet {
namespace {

TEST(SimdLevel, NamesRoundTrip) {
  for (SimdLevel level : SupportedSimdLevels()) {
    EXPECT_EQ(ParseSimdLevel(SimdLevelName(level)), level);
  }
  EXPECT_EQ(ParseSimdLevel("avx512"), std::nullopt);
}

TEST(SimdLevel, BestIsNeverThePlainTwin) { EXPECT_NE(BestSimdLevel(), SimdLevel::kPlain); }

}  // namespace
}  // namespace dragnet
