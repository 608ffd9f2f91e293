// For sources that are compiled once for each instruction set (SIMD_SOURCES in CMake):
//
//   #include ...                       // every include comes first
//   DRAGNET_SIMD_BEGIN
//   namespace dragnet::queens::DRAGNET_SIMD_NS { ... }
//   DRAGNET_SIMD_END
//
// The instruction set is switched on by pragma, not by -mavx2. With the flag, inline functions
// from other headers would be compiled for AVX2 too, and the linker could pick those copies for
// the whole program, which would then crash on an older CPU. For the same reason, objects at
// namespace scope between the two macros must be constexpr.
#pragma once

#if defined(DRAGNET_SIMD_AVX2)
#include <immintrin.h>
#define DRAGNET_SIMD_NS avx2
#elif defined(DRAGNET_SIMD_SSE2)
#include <emmintrin.h>
#define DRAGNET_SIMD_NS sse2
#elif defined(DRAGNET_SIMD_PORTABLE)
#define DRAGNET_SIMD_NS portable
#else
#error "List this source under SIMD_SOURCES."
#endif

#if !defined(DRAGNET_SIMD_AVX2)
#define DRAGNET_SIMD_BEGIN
#define DRAGNET_SIMD_END
#elif defined(__clang__)
// clang-format off
#define DRAGNET_SIMD_BEGIN \
  _Pragma("clang attribute push(__attribute__((target(\"avx2,bmi,bmi2,popcnt\"))), apply_to = function)")
// clang-format on
#define DRAGNET_SIMD_END _Pragma("clang attribute pop")
#else
#define DRAGNET_SIMD_BEGIN \
  _Pragma("GCC push_options") _Pragma("GCC target(\"avx2,bmi,bmi2,popcnt\")")
#define DRAGNET_SIMD_END _Pragma("GCC pop_options")
#endif
