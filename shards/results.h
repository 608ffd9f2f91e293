#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/status.h>

#include "common/jobs_api.h"
#include "common/problem.h"

namespace dragnet {

// Serves JobReader::ReadResults from `read`, which visits a job's records. They are sorted here if
// the job's output is, and otherwise must come in order.
absl::Status ServeResults(const Job& job, bool raw,
                          absl::FunctionRef<absl::Status(RecordVisitor)> read,
                          JobReader::BatchVisitor visit);

}  // namespace dragnet
