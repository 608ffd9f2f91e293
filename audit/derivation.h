#pragma once

#include "audit/audit.h"

namespace dragnet {

// Starts the job's planner afresh and gives it the ledger's results. It must ask for the passes
// that were stored, close those that were closed, and end with the stored answer and
// output. Sets `answer_derived` or adds a fault. The report must hold the job's passes.
absl::Status DeriveAnswer(const Job& job, JobReader& reader, BlockReader& blocks,
                          AuditReport& report);

// Visits the records that the job's planner emitted.
absl::Status ReadEmitted(JobReader& reader, uint64_t id,
                         absl::FunctionRef<absl::Status(std::string_view)> visit);

}  // namespace dragnet
