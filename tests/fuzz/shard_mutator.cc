// Changes one frame of a shard file and mends the checksums, which would stop any raw change.
#include <vector>

#include "dragnet/v1/jobs.pb.h"
#include "shards/frames.h"
#include "tests/fuzz/mutator.h"

namespace dragnet::fuzz {
namespace {

// Up to the first that is damaged.
std::vector<Frame> FramesOf(const std::string& file) {
  const auto source = ByteSource::InMemory(file);
  std::vector<Frame> frames;
  absl::StatusOr<FramePlace> place = FindFirstFrame(*source);
  while (place.ok()) {
    const absl::StatusOr<Frame> frame = ReadFrame(*source, *place);
    if (!frame.ok()) break;
    frames.push_back(*frame);
  }
  return frames;
}

template <typename Message>
std::string MutatedAs(const std::string& payload, Mutator& mutator) {
  Message message;
  if (mutator.Below(8) == 0 || !message.ParseFromString(payload)) return mutator.Bytes(payload);
  mutator.MutateMessage(message);
  return message.SerializeAsString();
}

std::string MutatedPayload(const Frame& frame, Mutator& mutator) {
  if (frame.kind == FrameKind::kJob) return MutatedAs<v1::JobStatus>(frame.payload, mutator);
  if (frame.kind == FrameKind::kPass) return MutatedAs<v1::PassStatus>(frame.payload, mutator);
  if (frame.kind == FrameKind::kEntry) return MutatedAs<v1::LedgerEntry>(frame.payload, mutator);
  return mutator.Bytes(frame.payload);
}

}  // namespace

std::string MutateInput(const std::string& input, Mutator& mutator) {
  std::vector<Frame> frames = FramesOf(input);
  if (frames.empty() || mutator.Below(16) == 0) return mutator.Bytes(input);
  const auto frame = frames.begin() + mutator.Below(frames.size());
  if (mutator.Below(16) == 0) {
    frames.erase(frame);
  } else if (mutator.Below(16) == 0) {
    const Frame copy = *frame;
    frames.insert(frames.begin() + mutator.Below(frames.size() + 1), copy);
  } else {
    frame->payload = MutatedPayload(*frame, mutator);
  }
  std::string file;
  FrameWriter writer([&](std::string_view bytes) {
    file += bytes;
    return absl::OkStatus();
  });
  writer.Begin("mutated").IgnoreError();
  for (const Frame& each : frames) writer.Add(each.kind, each.payload).IgnoreError();
  return file;
}

}  // namespace dragnet::fuzz
