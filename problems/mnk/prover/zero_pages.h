#pragma once

#include <cstddef>
#include <utility>

#include "absl/status/statusor.h"

namespace dragnet::mnk {

// Zeroed, page-aligned memory that costs nothing until it is touched.
class ZeroPages {
 public:
  // At least one page.
  static absl::StatusOr<ZeroPages> Reserve(size_t bytes);

  ZeroPages(ZeroPages&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), size_(other.size_) {}
  ZeroPages& operator=(ZeroPages&&) = delete;
  ~ZeroPages();

  void* data() const { return data_; }
  size_t size() const { return size_; }

 private:
  ZeroPages(void* data, size_t size) : data_(data), size_(size) {}

  void* data_;
  size_t size_;
};

}  // namespace dragnet::mnk
