// Compiled once for each target, which DRAGNET_FUZZ_TARGET names.
#include <cstddef>
#include <cstdint>

#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  dragnet::fuzz::DRAGNET_FUZZ_TARGET({reinterpret_cast<const char*>(data), size}).IgnoreError();
  return 0;
}
