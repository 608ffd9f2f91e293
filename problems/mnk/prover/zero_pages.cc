#include "problems/mnk/prover/zero_pages.h"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>

namespace dragnet::mnk {

absl::StatusOr<ZeroPages> ZeroPages::Reserve(size_t bytes) {
  bytes = std::max<size_t>(bytes, 4096);
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) {
    return absl::ResourceExhaustedError(
        fmt::format("cannot reserve {} MiB for the table: lower --memory", bytes >> 20));
  }
#ifdef MADV_HUGEPAGE
  // Tables are read at random, so with small pages nearly every read would miss the TLB. The
  // first stretch is left alone: a small search should not wait for a huge page to be cleared.
  constexpr size_t kSmallPart = size_t{1} << 20;
  if (bytes > kSmallPart) {
    madvise(static_cast<char*>(data) + kSmallPart, bytes - kSmallPart, MADV_HUGEPAGE);
  }
#endif
  return ZeroPages(data, bytes);
}

ZeroPages::~ZeroPages() {
  if (data_ != nullptr) munmap(data_, size_);
}

}  // namespace dragnet::mnk
