// The public API of jobs.proto as a C++ interface. The coordinator implements it, the gRPC service
// serves it, and a client uses it alike in-process and across the network.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <vector>

#include "common/blocks.h"
#include "dragnet/v1/jobs.pb.h"

namespace dragnet {

inline bool IsOver(v1::JobState state) {
  return state == v1::JOB_STATE_DONE || state == v1::JOB_STATE_FAILED ||
         state == v1::JOB_STATE_CANCELLED;
}

// A visitor's error ends the call and is passed on.
class JobsApi : public BlockWriter {
 public:
  using StatusVisitor = absl::FunctionRef<absl::Status(const v1::JobStatus&)>;
  using BatchVisitor = absl::FunctionRef<absl::Status(const v1::ResultBatch&)>;

  virtual absl::StatusOr<v1::JobStatus> SubmitJob(const v1::SubmitJobRequest& request) = 0;
  virtual absl::StatusOr<v1::JobStatus> GetJob(uint64_t id) = 0;
  virtual absl::StatusOr<std::vector<v1::JobStatus>> ListJobs() = 0;
  virtual absl::Status WatchJob(uint64_t id, StatusVisitor visit) = 0;
  virtual absl::StatusOr<v1::JobStatus> CancelJob(uint64_t id) = 0;
  // Batches may be empty: they let the visitor give up during a long sort.
  virtual absl::Status ReadResults(const v1::ReadResultsRequest& request, BatchVisitor visit) = 0;
  virtual absl::StatusOr<std::vector<v1::WorkerStatus>> ListWorkers() = 0;
};

}  // namespace dragnet
