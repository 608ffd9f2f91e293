// The envelope of a shard file: two lines of text, then frames that are chained by their digests.
// docs/shards.md gives the bytes. Errors here are phrases to follow the file's name.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "shards/byte_source.h"

namespace dragnet {

enum class FrameKind : char { kJob = 'J', kBlock = 'B', kPass = 'P', kEntry = 'L', kEnd = 'E' };

// Where a frame starts, and the digest of all that is before it.
struct FramePlace {
  uint64_t offset = 0;
  std::string digest;
};

struct Frame {
  FrameKind kind;
  std::string payload;
};

class FrameWriter {
 public:
  using Sink = std::function<absl::Status(std::string_view)>;

  explicit FrameWriter(Sink sink) : sink_(std::move(sink)) {}

  // Comes first. The label is for people.
  absl::Status Begin(std::string_view label);
  absl::Status Add(FrameKind kind, std::string_view payload);

 private:
  Sink sink_;
  std::string digest_;
};

// InvalidArgument for another kind of file, or a later format.
absl::StatusOr<FramePlace> FindFirstFrame(const ByteSource& source);

// Reads the frame at `place`, and moves that on to the next. DataLoss if it is damaged.
absl::StatusOr<Frame> ReadFrame(const ByteSource& source, FramePlace& place);

}  // namespace dragnet
