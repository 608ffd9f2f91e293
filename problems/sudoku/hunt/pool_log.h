// The file under a hunt's pool. Past its header, it is only ever appended to:
//
//   "DRAGPOOL", the version (4 bytes)
//   frames: the payload's length (4 bytes), the first 8 bytes of its SHA-256, the payload
//
// Numbers are little-endian. The planner's snapshot holds the valid length, so whatever a crash
// leaves beyond that is cut off, and damage before it is an error.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace dragnet::sudoku {

class PoolLog {
 public:
  using FrameVisitor = absl::FunctionRef<absl::Status(std::string_view payload, uint64_t offset)>;

  // A `valid_bytes` of 0 starts the file afresh.
  static absl::StatusOr<std::unique_ptr<PoolLog>> Open(const std::filesystem::path& path,
                                                       uint64_t valid_bytes);
  PoolLog(const PoolLog&) = delete;
  PoolLog& operator=(const PoolLog&) = delete;
  ~PoolLog();

  // Returns the offset of `bytes`, which stay within one frame.
  absl::StatusOr<uint64_t> Append(std::string_view bytes);
  absl::Status Read(uint64_t offset, std::span<char> bytes) const;
  // DataLoss if a frame is damaged.
  absl::Status Scan(FrameVisitor visit);
  // Makes every byte durable, and size() a valid length.
  absl::Status Sync();

  uint64_t size() const { return written_ + frame_.size(); }
  absl::Status Damage(uint64_t offset) const;

 private:
  PoolLog(std::filesystem::path path, int descriptor)
      : path_(std::move(path)), descriptor_(descriptor) {}

  absl::Status EndFrame();
  absl::Status Write(std::string_view bytes);
  absl::Status SystemError(std::string_view action) const;

  std::filesystem::path path_;
  int descriptor_;
  uint64_t written_ = 0;
  uint64_t synced_ = 0;
  std::string frame_;  // not yet written, with room for its header
};

}  // namespace dragnet::sudoku
