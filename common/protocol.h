// What coordinator, worker and client agree on, beyond the .proto files.
#pragma once

#include <absl/status/statusor.h>

#include <cstdint>
#include <memory>
#include <string_view>

#include "common/problem.h"

namespace dragnet {

namespace v1 {
class JobDefinition;
}

inline constexpr uint32_t kWorkerProtocolVersion = 1;
inline constexpr int kMaxThreads = 4096;

// A unit ends once it has this many bytes of records, so one more item bounds a result.
inline constexpr size_t kUnitRecordBytes = size_t{2} << 20;
inline constexpr size_t kMaxResultBytes = 4 * kMaxItemRecordBytes;

std::string_view Release();

// Options from a later release may have fields whose neglect would change the answer.
absl::Status RefuseUnknownOptions(const google::protobuf::Any& options);

// Opens a job to present what it found, which any version of its problem can do.
absl::StatusOr<std::unique_ptr<Job>> OpenToRead(const Problems& problems,
                                                const v1::JobDefinition& definition);
// Opens a job to plan or run its items, which this build must number in the same way.
absl::StatusOr<std::unique_ptr<Job>> OpenToRun(const Problems& problems,
                                               const v1::JobDefinition& definition);

}  // namespace dragnet
