#include "coordinator/core/coordinator.h"

#include <absl/synchronization/notification.h>
#include <absl/time/clock.h>

#include <optional>

#include "common/util/clock.h"
#include "common/util/log.h"
#include "common/util/status.h"

namespace dragnet {
namespace {

constexpr double kRecoverySeconds = 2;

absl::Status Stopping() { return absl::UnavailableError("the coordinator is stopping"); }

}  // namespace

absl::StatusOr<std::unique_ptr<Coordinator>> Coordinator::Start(Problems problems,
                                                                const CoordinatorOptions& options) {
  std::unique_ptr<Coordinator> self(new Coordinator(std::move(problems), options));
  DRAGNET_ASSIGN_OR_RETURN(self->directory_, StateDirectory::Open(options.state));
  absl::Status opened = self->OpenCore();
  if (options.outlast_disk_faults) {
    if (absl::IsUnavailable(opened) && self->directory_->ReleaseReserve())
      opened = self->OpenCore();
    self->disk_full_ = true;  // until the reserve is kept
    if (opened.ok()) self->Recover(MonotonicSeconds());
    if (opened.ok() && self->disk_full_) LogError("{}", kDiskFull);
  }
  DRAGNET_RETURN_IF_ERROR(opened);
  self->thread_ = std::thread(&Coordinator::Loop, self.get());
  return self;
}

Coordinator::~Coordinator() {
  tasks_.Close();
  if (thread_.joinable()) thread_.join();
}

void Coordinator::Loop() {
  const auto patience = [this] { return absl::Seconds(core_ ? core_->patience() : 1); };
  std::vector<Task> batch;
  while (tasks_.Receive(batch, patience())) {
    const absl::Status status = RunBatch(batch);
    for (const Task& task : batch) {
      if (task.committed) task.committed(status);
    }
  }
  EndStreams(Stopping());
}

absl::Status Coordinator::OpenCore() {
  if (store_ == nullptr) {
    DRAGNET_ASSIGN_OR_RETURN(store_, Store::Open(directory_->database_path()));
  }
  store_->Rollback();
  DRAGNET_ASSIGN_OR_RETURN(
      core_, Core::Open(problems_, *store_, *directory_, options_.core, MonotonicSeconds()));
  return absl::OkStatus();
}

// First the core comes back, on the reserve's room. Work goes on once the reserve is back too.
void Coordinator::Recover(double now) {
  next_recovery_ = now + kRecoverySeconds;
  if (core_ != nullptr) {
    disk_full_ = !directory_->KeepReserve();
  } else if (!OpenCore().ok()) {
    return store_->Rollback();
  }
  core_->SetDiskFull(disk_full_);
}

absl::Status Coordinator::RunBatch(std::vector<Task>& batch) {
  const double now = MonotonicSeconds();
  if (disk_full_ && now >= next_recovery_) Recover(now);
  if (core_ == nullptr) return fault_;

  const uint64_t ended = core_->jobs_ended();
  core_->SetTime(now);
  for (const Task& task : batch) task.run(*core_);
  absl::StatusOr<std::vector<Outgoing>> outbox = core_->Commit();
  if (!outbox.ok()) {
    // Just what a crash would do: workers keep their unacknowledged results, and send them again.
    fault_ =
        Error(absl::StatusCode::kUnavailable, "cannot save state: {}", Message(outbox.status()));
    if (options_.outlast_disk_faults) {
      LogError("{}; nothing is lost, and work goes on once it can", Message(fault_));
      disk_full_ = true;
      next_recovery_ = directory_->ReleaseReserve() ? now : now + kRecoverySeconds;
    }
    core_.reset();
    store_->Rollback();
    EndStreams(fault_);
    return fault_;
  }
  for (Outgoing& outgoing : *outbox) {
    auto link = links_.find(outgoing.worker);
    if (link == links_.end()) continue;
    const bool last = !outgoing.message.ok();
    link->second(std::move(outgoing.message));
    if (last) links_.erase(link);
  }
  if (core_->jobs_ended() != ended) {
    const absl::MutexLock lock(&mutex_);
    ++endings_;
  }
  return absl::OkStatus();
}

void Coordinator::EndStreams(const absl::Status& reason) {
  for (const auto& [worker, link] : std::exchange(links_, {})) link(reason);
}

template <typename Function>
auto Coordinator::Call(Function function) {
  std::invoke_result_t<Function, Core&> result = Stopping();
  absl::Notification done;
  const auto committed = [&](const absl::Status& status) {
    if (!status.ok()) result = status;
    done.Notify();
  };
  if (tasks_.Send({[&](Core& core) { result = function(core); }, committed})) {
    done.WaitForNotification();
  }
  return result;
}

absl::StatusOr<std::string> Coordinator::PutBlock(std::string_view bytes) {
  return Call([&](Core& core) { return core.PutBlock(bytes); });
}

absl::StatusOr<std::string> Coordinator::PutOutput(uint64_t job, std::string_view bytes) {
  return Call([&](Core& core) { return core.PutOutput(job, bytes); });
}

absl::StatusOr<Block> Coordinator::GetBlock(const std::string& name) {
  return Call([&](Core& core) { return core.store().GetBlock(name); });
}

absl::StatusOr<v1::JobStatus> Coordinator::SubmitJob(const v1::SubmitJobRequest& request) {
  return Call([&](Core& core) { return core.Submit(request); });
}

absl::StatusOr<v1::JobStatus> Coordinator::ContinueJob(const v1::ContinueJobRequest& request) {
  return Call([&](Core& core) { return core.Continue(request); });
}

absl::StatusOr<v1::JobStatus> Coordinator::GetJob(uint64_t id) {
  return Call([&](Core& core) { return core.GetJob(id); });
}

absl::StatusOr<std::vector<v1::JobStatus>> Coordinator::ListJobs() {
  return Call([](Core& core) { return core.ListJobs(); });
}

absl::StatusOr<v1::JobStatus> Coordinator::CancelJob(uint64_t id) {
  return Call([&](Core& core) { return core.Cancel(id); });
}

absl::StatusOr<v1::JobStatus> Coordinator::PauseJob(uint64_t id) {
  return Call([&](Core& core) { return core.Pause(id); });
}

absl::StatusOr<v1::JobStatus> Coordinator::ResumeJob(uint64_t id) {
  return Call([&](Core& core) { return core.Resume(id); });
}

absl::StatusOr<v1::JobStatus> Coordinator::SetPriority(uint64_t id, int priority) {
  return Call([&](Core& core) { return core.SetPriority(id, priority); });
}

absl::StatusOr<v1::JobStatus> Coordinator::DeleteJob(uint64_t id) {
  DRAGNET_ASSIGN_OR_RETURN(v1::JobStatus last, Call([&](Core& core) { return core.Delete(id); }));
  // All but a large job's room is free by the time that its deletion is confirmed.
  const auto purging = [](Core& core) { return absl::StatusOr<bool>(core.purging()); };
  const double deadline = MonotonicSeconds() + 1;
  while (Call(purging).value_or(false) && MonotonicSeconds() < deadline) {
    absl::SleepFor(absl::Milliseconds(10));
  }
  return last;
}

absl::StatusOr<v1::JobStatus> Coordinator::RepairJob(const v1::RepairJobRequest& request) {
  return Call([&](Core& core) { return core.Repair(request); });
}

absl::StatusOr<std::vector<v1::WorkerStatus>> Coordinator::ListWorkers(bool with_lost) {
  return Call([&](Core& core) -> absl::StatusOr<std::vector<v1::WorkerStatus>> {
    return core.ListWorkers(with_lost);
  });
}

absl::Status Coordinator::WatchJob(uint64_t id, StatusVisitor visit) {
  for (uint64_t seen = 0;;) {
    DRAGNET_ASSIGN_OR_RETURN(const v1::JobStatus status, GetJob(id));
    DRAGNET_RETURN_IF_ERROR(visit(status));
    if (IsOver(status.state())) return absl::OkStatus();
    const absl::MutexLock lock(&mutex_);
    const auto woken = [&]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return endings_ != seen; };
    mutex_.AwaitWithTimeout(absl::Condition(&woken), absl::Milliseconds(200));
    seen = endings_;
  }
}

absl::Status Coordinator::ReadResults(const v1::ReadResultsRequest& request, BatchVisitor visit) {
  return Reader().ReadResults(request, visit);
}

absl::Status Coordinator::ReadPasses(const v1::ReadPassesRequest& request, PassVisitor visit) {
  return Reader().ReadPasses(request, visit);
}

absl::Status Coordinator::ReadLedger(const v1::ReadLedgerRequest& request, EntryVisitor visit) {
  return Reader().ReadLedger(request, visit);
}

PagedReader Coordinator::Reader() {
  const auto lend = [this](absl::FunctionRef<absl::Status(Store&)> use) {
    return Call([&](Core& core) { return use(core.store()); });
  };
  return {problems_, lend, directory_->spill_directory()};
}

void Coordinator::Sync() {
  Call([](Core& /*core*/) { return absl::OkStatus(); }).IgnoreError();
}

WorkerId Coordinator::Connect(v1::Hello hello, const WorkerLink& link) {
  const WorkerId worker = next_worker_++;
  const auto connect = [this, worker, link, hello = std::move(hello)](Core& core) {
    if (disk_full_) return link(absl::UnavailableError(kDiskFull));
    links_[worker] = link;
    core.Connect(worker, hello);
  };
  const auto committed = [link](const absl::Status& status) {
    if (!status.ok()) link(status);
  };
  if (!tasks_.Send({connect, committed})) link(Stopping());
  return worker;
}

void Coordinator::Heartbeat(WorkerId worker, v1::Heartbeat heartbeat) {
  tasks_.Send(
      {[worker, beat = std::move(heartbeat)](Core& core) { core.Heartbeat(worker, beat); }});
}

void Coordinator::Deliver(WorkerId worker, v1::Result result) {
  tasks_.Send({[worker, result = std::move(result)](Core& core) { core.Deliver(worker, result); }});
}

void Coordinator::Disconnect(WorkerId worker, bool crashed) {
  tasks_.Send({[this, worker, crashed](Core& core) {
    links_.erase(worker);
    core.Disconnect(worker, crashed);
  }});
}

}  // namespace dragnet
