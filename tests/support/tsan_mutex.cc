// Debian's Abseil is built without ThreadSanitizer, which then cannot see its locks and reports
// everything that they guard. The linker sends calls to them through here: see tsan.cmake.
#include <sanitizer/tsan_interface.h>

#include <cstdint>

// Each is a method whose arguments and result fit in integer registers.
#define DRAGNET_WRAP(name, releases, acquires)                                      \
  extern "C" uintptr_t __real_##name(void*, uintptr_t, uintptr_t, uintptr_t);       \
  extern "C" uintptr_t __wrap_##name(void* self, uintptr_t first, uintptr_t second, \
                                     uintptr_t third) {                             \
    if (releases) __tsan_release(self);                                             \
    const uintptr_t result = __real_##name(self, first, second, third);             \
    if (acquires) __tsan_acquire(self);                                             \
    return result;                                                                  \
  }

#include "tsan_wraps.inc"

extern "C" const char* __tsan_default_options() {
  return "ignore_noninstrumented_modules=1 detect_deadlocks=0";
}

extern "C" const char* __tsan_default_suppressions() {
  return
      // Abseil tests a condition with the lock held, but before the wrapper can say so.
      "race:absl::*::Condition::\n"
      // gRPC's inline code hands its own objects between threads, by means that are not visible.
      "race_top:grpc::\n";
}
