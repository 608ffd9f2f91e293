// The core's dealings with workers, and its commit.
#include "coordinator/core/core.h"

#include <algorithm>
#include <utility>

#include "common/net/worker_protocol.h"
#include "common/problem/builds.h"
#include "common/util/cpu_count.h"
#include "common/util/log.h"
#include "common/util/printable.h"
#include "common/util/status.h"

namespace dragnet {
namespace {

constexpr size_t kMaxWorkers = 100000;
// Far more than kUnitsPerThread, since cancellations can be lost along with a stream.
constexpr size_t kMaxHeldPerThread = 1000;
constexpr double kTickSeconds = 0.1;
// While jobs run, time alone can call for action, such as sharing out the end of a pass.
constexpr double kBusyPatience = 0.02;
constexpr double kLostListedSeconds = 600;
constexpr size_t kMostLostListed = 1000;
// Long enough for a worker to notice that the coordinator is back.
constexpr double kRejoinSeconds = 2;

// Each start of a coordinator numbers its units in a range of its own.
constexpr int kUnitBitsPerEpoch = 40;

absl::Status Refusal(const std::string& reason) { return absl::FailedPreconditionError(reason); }

}  // namespace

Core::Core(const Problems& problems, Store& store, StateDirectory& directory,
           const CoreOptions& options, uint64_t epoch)
    : problems_(problems),
      store_(store),
      directory_(directory),
      options_(options),
      scheduler_({options.lease_seconds, epoch << kUnitBitsPerEpoch}) {}

absl::StatusOr<std::unique_ptr<Core>> Core::Open(const Problems& problems, Store& store,
                                                 StateDirectory& directory,
                                                 const CoreOptions& options, double now) {
  DRAGNET_ASSIGN_OR_RETURN(const std::vector<v1::JobStatus> jobs, store.ListJobs());
  DRAGNET_ASSIGN_OR_RETURN(const uint64_t epoch, store.NewEpoch());
  std::unique_ptr<Core> core(new Core(problems, store, directory, options, epoch));
  core->SetTime(now);
  // A crash may have come between deleting a job and removing its files.
  for (JobId id : directory.JobsWithDirectories()) {
    const bool gone = !std::ranges::binary_search(jobs, id, {}, &v1::JobStatus::id);
    if (gone && !jobs.empty() && id < jobs.back().id()) directory.RemoveJobDirectory(id);
  }
  for (const v1::JobStatus& job : jobs) {
    if (IsOver(job.state())) continue;
    if (const absl::Status resumed = core->Load(job.id()); !resumed.ok()) {
      core->held_[job.id()] = resumed;
      if (absl::IsCancelled(resumed)) continue;  // it may be asked for next
      LogWarning("job {} is left as it is: {}", job.id(), Message(resumed));
    }
  }
  // A case may have been running for hours, and the first worker to return would be given it too.
  for (const auto& [id, job] : core->jobs_) {
    if (job->runs_programs()) core->scheduler_.RestUntil(id, now + kRejoinSeconds);
  }
  DRAGNET_RETURN_IF_ERROR(core->Commit().status());
  return core;
}

std::vector<v1::WorkerStatus> Core::ListWorkers(bool with_lost) const {
  std::vector<v1::WorkerStatus> workers;
  for (const auto& [id, connection] : workers_) {
    const Scheduler::WorkerLoad load = scheduler_.load(id);
    v1::WorkerStatus& status = workers.emplace_back(connection.status);
    status.set_units_in_hand(load.units);
    status.set_items_per_second(connection.speedometer.items_per_second() *
                                std::min(status.threads(), status.units_in_hand()));
    status.set_seconds_since_heard(now_ - load.last_heard);
    status.set_seconds_connected(now_ - connection.since);
  }
  for (const Connection& lost : lost_) {
    if (!with_lost || now_ - lost.since > kLostListedSeconds) continue;
    workers.emplace_back(lost.status).set_seconds_since_heard(now_ - lost.since);
  }
  return workers;
}

void Core::Connect(WorkerId worker, const v1::Hello& hello) {
  if (hello.protocol_version() != kWorkerProtocolVersion) {
    return Drop(worker, Refusal(fmt::format(
                            "the worker speaks protocol version {}, and the coordinator version {}",
                            hello.protocol_version(), kWorkerProtocolVersion)));
  }
  if (hello.threads() < 1 || hello.threads() > kMaxThreads) {
    return Drop(worker, Refusal(fmt::format("a worker needs 1 to {} threads", kMaxThreads)));
  }
  if (static_cast<size_t>(hello.held_size()) > kMaxHeldPerThread * hello.threads()) {
    return Drop(worker, Refusal("the worker claims more units than it can have been given"));
  }
  if (workers_.size() >= kMaxWorkers) {
    return Drop(worker, Refusal(fmt::format("the limit of {} workers is reached", kMaxWorkers)));
  }
  workers_[worker].since = now_;
  workers_[worker].build = Printable(hello.program_sha256(), 64);
  v1::WorkerStatus& status = workers_[worker].status;
  status.set_name(hello.name().empty() ? "unnamed" : Printable(hello.name()));
  status.set_threads(hello.threads());
  status.set_simd(Printable(hello.simd(), 20));
  status.set_release(Printable(hello.release(), 40));
  std::erase_if(lost_, [&](const Connection& lost) { return lost.status.name() == status.name(); });
  LogInfo("worker {} joined with {} threads", status.name(), status.threads());

  v1::Welcome& welcome = *Send(worker).mutable_welcome();
  welcome.set_lease_seconds(options_.lease_seconds);
  std::set<std::string> problems;
  for (const auto& problem : problems_) {
    auto it = hello.problems().find(problem->name());
    if (it != hello.problems().end() && it->second == problem->version()) {
      problems.insert(VersionedProblem(problem->name(), problem->version()));
      continue;
    }
    // Most workers do not allow programs, and so do not offer such a problem.
    if (it == hello.problems().end() && problem->runs_programs()) continue;
    welcome.add_warnings(fmt::format(
        "worker {} gets no {} jobs: it has {}, and the coordinator version {}", status.name(),
        problem->name(),
        it == hello.problems().end() ? "no such problem" : fmt::format("version {}", it->second),
        problem->version()));
    LogWarning("{}", *welcome.warnings().rbegin());
  }
  std::vector<Unit> held;
  for (const v1::Lease& lease : hello.held()) {
    if (jobs_.contains(lease.job())) {
      workers_[worker].jobs_brought.insert(lease.job());
    } else {
      Send(worker).set_job_over(lease.job());
    }
    // Job 0 does not exist, so the scheduler cancels a unit that nobody recognises.
    const JobId job = FindOwner(lease) != nullptr ? lease.job() : 0;
    held.push_back({lease.unit(), job, lease.pass(), {lease.begin(), lease.end()}});
  }
  scheduler_.Join(worker, static_cast<int>(hello.threads()), std::move(problems), held, now_);
  for (const auto& [id, job] : jobs_) {
    if (job->Distrusts(status.name())) scheduler_.Bar(worker, id);
    BarIfOtherBuild(worker, *job);
  }
}

bool Core::RefusesBuild(const v1::JobStatus& job, const std::string& build) const {
  return !options_.accept_other_builds && !job.accept_other_builds() &&
         IsOtherBuild(problems_, job, build);
}

void Core::NoteBuild(RunningJob& job, const std::string& build) {
  if (IsOtherBuild(problems_, job.bare_status(), build)) job.AcceptBuild(build);
}

void Core::BarIfOtherBuild(WorkerId worker, const RunningJob& job) {
  const Connection& connection = workers_.at(worker);
  const v1::JobStatus& status = job.bare_status();
  if (job.over() || !RefusesBuild(status, connection.build)) return;
  LogWarning("worker {} gets none of job {}: it is another build ({}, not {})",
             connection.status.name(), status.id(), BuildName(connection.build),
             BuildName(status.program_sha256()));
  scheduler_.Bar(worker, status.id());
}

void Core::Heartbeat(WorkerId worker, const v1::Heartbeat& heartbeat) {
  scheduler_.Heartbeat(worker, {heartbeat.items_done().begin(), heartbeat.items_done().end()},
                       now_);
  for (const auto& [unit, item] : heartbeat.busy()) {
    if (item.seconds() >= 0 && item.seconds() < 1e10) {
      scheduler_.NoteBusy(worker, unit, item.seconds(), item.last());
    }
  }
  scheduler_.SetStuckThreads(worker, heartbeat.stuck_threads());
}

void Core::Deliver(WorkerId worker, const v1::Result& result) {
  auto it = workers_.find(worker);
  if (it == workers_.end()) return;
  v1::WorkerStatus& status = it->second.status;
  RunningJob* job = FindOwner(result.lease());
  if (job != nullptr && !RefusesBuild(job->bare_status(), it->second.build)) {
    const absl::StatusOr<bool> counted = job->Accept(worker, status.name(), result);
    if (!counted.ok()) {
      return Drop(worker, Refusal(fmt::format("a result for job {} is wrong: {}",
                                              result.lease().job(), Message(counted.status()))));
    }
    if (*counted) {
      NoteBuild(*job, it->second.build);
      status.set_units_done(status.units_done() + 1);
      const uint64_t items = result.finished_end() - result.lease().begin();
      it->second.speedometer.Add(result.lease().job(), items, result.tally().seconds());
      status.set_items_done(status.items_done() + items);
      status.set_nodes(status.nodes() + result.tally().nodes());
      status.set_core_seconds(status.core_seconds() + result.tally().core_seconds());
    }
  }
  Send(worker).set_acknowledge(result.lease().unit());
}

void Core::NoteLost(WorkerId worker, double last_heard) {
  if (lost_.size() >= kMostLostListed) lost_.pop_front();
  lost_.push_back({workers_.at(worker).status, last_heard});
  lost_.back().status.set_lost(true);
}

void Core::Disconnect(WorkerId worker, bool crashed) {
  if (crashed && workers_.contains(worker)) NoteLost(worker, now_);
  auto connection = workers_.extract(worker);
  if (!connection) return;
  LogInfo("worker {} {}", connection.mapped().status.name(), crashed ? "was lost" : "left");
  for (const Unit& killer : scheduler_.Leave(worker, crashed)) {
    jobs_.at(killer.job)->FailForKilling(killer);
  }
  for (const auto& [id, job] : jobs_) job->OnWorkerLeft(worker);
}

absl::StatusOr<std::vector<Outgoing>> Core::Commit() {
  if (now_ >= next_retry_) RetryHeldJobs();
  const bool tick = now_ >= next_tick_;
  if (tick) next_tick_ = now_ + kTickSeconds;
  for (auto it = jobs_.begin(); it != jobs_.end();) {
    RunningJob& job = *it->second;
    if (!disk_full_ && (tick || job.completing())) job.Tick();
    DRAGNET_RETURN_IF_ERROR(job.Save());
    if (!job.over()) {
      ++it;
      continue;
    }
    Retire((it++)->first);
  }
  DRAGNET_RETURN_IF_ERROR(Purge());
  DRAGNET_RETURN_IF_ERROR(store_.Commit());
  for (JobId id : std::exchange(deleted_, {})) directory_.RemoveJobDirectory(id);
  for (const Action& action : scheduler_.Advance(now_)) SendAction(action);
  return std::exchange(outbox_, {});
}

// Whoever came during one step is answered before the next, and other jobs get a while longer.
absl::Status Core::Purge() {
  if (std::exchange(just_purged_, false)) {
    next_purge_ = now_ + (jobs_.empty() ? 0 : 2 * kBusyPatience);
  } else if (purging_ && now_ >= next_purge_) {
    DRAGNET_ASSIGN_OR_RETURN(purging_, store_.Purge());
    just_purged_ = purging_;
  }
  return absl::OkStatus();
}

double Core::patience() const {
  if (jobs_.empty()) return purging_ ? 0 : 1;
  const auto completing = [](const auto& job) { return job.second->completing(); };
  return !disk_full_ && std::ranges::any_of(jobs_, completing) ? 0 : kBusyPatience;
}

// Those that a passing fault of the disk kept from starting.
void Core::RetryHeldJobs() {
  constexpr double kRetrySeconds = 5;
  next_retry_ = now_ + kRetrySeconds;
  for (auto& [id, reason] : held_) {
    if (absl::IsUnavailable(reason)) reason = Load(id);
  }
  std::erase_if(held_, [](const auto& held) { return held.second.ok(); });
}

// The job must have been saved.
void Core::Retire(JobId job) {
  LogInfo("job {} {}", job, jobs_.extract(job).mapped()->Outcome());
  MakeWorkersForget(job);
  ++jobs_ended_;
}

void Core::MakeWorkersForget(JobId job) {
  for (auto& [id, connection] : workers_) {
    const bool described = connection.jobs_described.erase(job) > 0;
    if (connection.jobs_brought.erase(job) > 0 || described) Send(id).set_job_over(job);
  }
}

RunningJob* Core::FindOwner(const v1::Lease& lease) {
  auto it = jobs_.find(lease.job());
  return it != jobs_.end() && it->second->Recognises(lease) ? it->second.get() : nullptr;
}

void Core::SendAction(const Action& action) {
  auto connection = workers_.find(action.worker);
  if (connection == workers_.end()) return;
  switch (action.kind) {
    case Action::Kind::kAssign: {
      RunningJob& job = *jobs_.at(action.unit.job);
      if (connection->second.jobs_described.insert(action.unit.job).second) {
        *Send(action.worker).mutable_job() = job.info();
      }
      return job.Describe(action, *Send(action.worker).mutable_unit());
    }
    case Action::Kind::kRecall:
      return Send(action.worker).set_recall(action.unit.id);
    case Action::Kind::kCancel:
      return Send(action.worker).set_cancel(action.unit.id);
    case Action::Kind::kDrop:
      NoteLost(action.worker, now_ - options_.lease_seconds);
      return Drop(action.worker, absl::UnavailableError("it was silent for longer than its lease"));
  }
}

v1::CoordinatorMessage& Core::Send(WorkerId worker) {
  outbox_.push_back({worker, v1::CoordinatorMessage()});
  return *outbox_.back().message;
}

void Core::Drop(WorkerId worker, absl::Status reason) {
  auto it = workers_.find(worker);
  LogWarning("dropping {}: {}",
             it == workers_.end() ? "a new worker" : "worker " + it->second.status.name(),
             Message(reason));
  Disconnect(worker, /*crashed=*/false);
  outbox_.push_back({worker, std::move(reason)});
}

}  // namespace dragnet
