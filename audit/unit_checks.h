#pragma once

#include <absl/synchronization/mutex.h>

#include <deque>
#include <memory>
#include <thread>
#include <vector>

#include "audit/audit.h"
#include "audit/recomputer.h"

namespace dragnet {

// "8x8 with 5 queens, items 0 to 99"
std::string PlaceOf(const v1::PassStatus& pass, const v1::LedgerEntry& entry);

// The costly part of an audit, on a team of threads: checks units' records, and recomputes units.
class UnitChecks {
 public:
  struct Task {
    std::shared_ptr<const v1::PassStatus> pass;
    v1::LedgerEntry entry;  // its records are well formed
    bool check_records = false;
    bool recompute = false;
  };

  UnitChecks(const Job& job, BlockReader& blocks, const AuditOptions& options);
  UnitChecks(const UnitChecks&) = delete;
  UnitChecks& operator=(const UnitChecks&) = delete;
  ~UnitChecks();

  // Waits while the team has plenty. An error is that of an earlier task.
  absl::Status Add(Task task);
  // Waits for every task, and adds what they found to the report.
  absl::Status Finish(AuditReport& report);

 private:
  void Work();
  absl::Status CheckRecords(const Task& task);
  absl::Status Recompute(const Task& task);
  void Blame(const Task& task, const std::string& what);
  void Join();

  const Job& job_;
  BlockReader& blocks_;
  const AuditOptions& options_;
  Recomputer recomputer_;

  absl::Mutex mutex_;
  std::deque<Task> waiting_ ABSL_GUARDED_BY(mutex_);
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
  absl::Status error_ ABSL_GUARDED_BY(mutex_);
  AuditReport found_ ABSL_GUARDED_BY(mutex_);

  std::vector<std::thread> team_;
};

}  // namespace dragnet
