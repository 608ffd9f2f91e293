// The instruction sets that kernels are compiled for, and the choice between them at run time.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace dragnet {

// kPlain is no instruction set: it selects a kernel's slow, obviously right twin.
enum class SimdLevel { kPlain, kPortable, kSse2, kAvx2 };

std::string_view SimdLevelName(SimdLevel level);
std::optional<SimdLevel> ParseSimdLevel(std::string_view name);

// The levels that this CPU can run, slowest first. Always starts with kPlain and kPortable.
std::vector<SimdLevel> SupportedSimdLevels();
SimdLevel BestSimdLevel();

}  // namespace dragnet

// Declares something that a SIMD source defines once in each level's namespace.
#define DRAGNET_SIMD_DECLARE(...) \
  namespace portable {            \
  __VA_ARGS__;                    \
  }                               \
  namespace sse2 {                \
  __VA_ARGS__;                    \
  }                               \
  namespace avx2 {                \
  __VA_ARGS__;                    \
  }

// That function at `level`. kPlain gives the portable one: choose the plain twin before this.
// NOLINTBEGIN(bugprone-macro-parentheses)
#if defined(__x86_64__)
#define DRAGNET_SIMD_SELECT(level, function)                 \
  ((level) == ::dragnet::SimdLevel::kAvx2   ? avx2::function \
   : (level) == ::dragnet::SimdLevel::kSse2 ? sse2::function \
                                            : portable::function)
#else
#define DRAGNET_SIMD_SELECT(level, function) (static_cast<void>(level), portable::function)
#endif
// NOLINTEND(bugprone-macro-parentheses)
