#include "common/simd/level.h"

#include <array>

namespace dragnet {
namespace {

constexpr std::array<std::string_view, 4> kLevelNames = {"plain", "portable", "sse2", "avx2"};

}  // namespace

std::string_view SimdLevelName(SimdLevel level) { return kLevelNames[static_cast<int>(level)]; }

std::optional<SimdLevel> ParseSimdLevel(std::string_view name) {
  for (size_t i = 0; i < kLevelNames.size(); ++i) {
    if (kLevelNames[i] == name) return static_cast<SimdLevel>(i);
  }
  return std::nullopt;
}

std::vector<SimdLevel> SupportedSimdLevels() {
  std::vector<SimdLevel> levels = {SimdLevel::kPlain, SimdLevel::kPortable};
#if defined(__x86_64__)
  levels.push_back(SimdLevel::kSse2);
  // Everything that target.h switches on for this level.
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt")) {
    levels.push_back(SimdLevel::kAvx2);
  }
#endif
  return levels;
}

SimdLevel BestSimdLevel() { return SupportedSimdLevels().back(); }

}  // namespace dragnet
