#pragma once

#include <absl/status/statusor.h>

#include <string>

#include "coordinator/coordinator.h"

namespace dragnet {

// InvalidArgument, naming the difference, unless the request is for the stored job or goes on from
// it. `holder` is what led to that job, for the message.
absl::Status CheckSameSearch(const v1::JobStatus& stored, const Job& job,
                             const v1::SubmitJobRequest& request, const std::string& holder);

// For --state: returns the stored job that the request names, or submits it if there is none.
// InvalidArgument, naming the difference, if the directory holds another search.
absl::StatusOr<v1::JobStatus> SubmitOrResume(Coordinator& coordinator, const Job& job,
                                             const v1::SubmitJobRequest& request,
                                             const std::string& directory);

}  // namespace dragnet
