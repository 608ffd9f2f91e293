// Everything that a coordinator keeps, in one SQLite database. docs/formats.md gives the schema.
#pragma once

#include <absl/functional/function_ref.h>
#include <absl/status/statusor.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/planner.h"
#include "coordinator/scheduler.h"
#include "coordinator/sqlite.h"
#include "dragnet/v1/worker.pb.h"

namespace dragnet {

struct StoredJob {
  v1::JobStatus status;  // with its definition
  std::string simd;
};

struct LedgerEntry {
  Range items;
  std::string worker;
  v1::Tally tally;
};

// How far a reading of records has got. The planner's own records are pass 0, numbered from 0.
struct RecordCursor {
  PassId pass = 0;
  uint64_t item = 0;
  PassId last_pass = kMaxItems;
  bool output_only = true;  // leave out records that are no part of the job's output
};

// For one thread at a time. Writes join a transaction that lasts until Commit or Rollback.
class Store : public BlockReader, public BlockWriter {
 public:
  // An empty path gives a temporary store. A damaged file, or one from a later release, is refused
  // and left as it is.
  static absl::StatusOr<std::unique_ptr<Store>> Open(const std::string& path);

  // Fails if any write since the last commit did, so that no part of a change is kept alone.
  absl::Status Commit();
  void Rollback();

  // A number that no earlier call returned.
  absl::StatusOr<uint64_t> NewEpoch();

  absl::StatusOr<std::string> PutBlock(std::string_view bytes) override;
  absl::StatusOr<Block> GetBlock(const std::string& name) override;

  absl::StatusOr<JobId> AddJob(const StoredJob& job, std::string_view request_id);
  absl::Status SaveDefinition(JobId job, const v1::JobDefinition& definition);
  // Leaves the definition as it is.
  absl::Status SaveStatus(const v1::JobStatus& status);
  absl::Status SaveSnapshot(JobId job, std::string_view snapshot);
  absl::StatusOr<StoredJob> LoadJob(JobId job);
  absl::StatusOr<std::string> LoadSnapshot(JobId job);
  // Oldest first, without their definitions' options.
  absl::StatusOr<std::vector<v1::JobStatus>> ListJobs();
  // 0 if no job was submitted with this request id.
  absl::StatusOr<JobId> FindRequest(std::string_view request_id);

  absl::StatusOr<PassId> AddPass(JobId job, const Pass& pass);
  absl::Status CompletePass(JobId job, PassId pass, uint64_t wanted);
  absl::Status ClosePass(JobId job, PassId pass, std::string_view reason);
  absl::Status DeletePass(JobId job, PassId pass);
  absl::StatusOr<std::vector<std::pair<PassId, Pass>>> LoadOpenPasses(JobId job);

  absl::Status AddResult(JobId job, PassId pass, const LedgerEntry& entry,
                         std::string_view packed_records);
  // In item order.
  absl::Status ReadLedger(JobId job, PassId pass,
                          absl::FunctionRef<absl::Status(const LedgerEntry&)> visit);
  // Notes that a worker has contributed. True the first time.
  absl::StatusOr<bool> AddContributor(JobId job, std::string_view worker);

  absl::Status Emit(JobId job, std::string_view record, bool output);
  // The next megabyte or so of packed records, checked against their digests. Empty at the end.
  absl::StatusOr<std::string> ReadRecords(JobId job, RecordCursor& cursor);

 private:
  explicit Store(std::unique_ptr<Database> database) : database_(std::move(database)) {}

  absl::Status Prepare(const std::string& path);
  // Returns the first column of what the statement returns, or 0.
  absl::StatusOr<uint64_t> Write(const char* sql, std::initializer_list<Database::Value> values);

  std::unique_ptr<Database> database_;
  absl::Status write_error_;
};

}  // namespace dragnet
