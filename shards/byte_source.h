#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <string>

namespace dragnet {

// Bytes that can be read in any order, from any thread.
class ByteSource {
 public:
  // A file is opened anew for each read, so that there can be more sources than descriptors. A
  // pipe, or "-" for standard input, is first copied to a temporary file.
  // InvalidArgument if it cannot be read.
  static absl::StatusOr<std::unique_ptr<ByteSource>> Open(const std::string& path);
  static std::unique_ptr<ByteSource> InMemory(std::string bytes);

  virtual ~ByteSource() = default;

  virtual uint64_t size() const = 0;
  // The range must lie within the size.
  virtual absl::StatusOr<std::string> Read(uint64_t offset, size_t length) const = 0;
};

}  // namespace dragnet
