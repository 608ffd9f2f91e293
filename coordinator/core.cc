#include "coordinator/core.h"

#include <spdlog/spdlog.h>

#include <ctime>
#include <utility>

#include "common/line_reader.h"
#include "common/protocol.h"
#include "common/status.h"

namespace dragnet {
namespace {

constexpr size_t kMaxUnfinishedJobs = 10000;
constexpr size_t kMaxRequestIdBytes = 128;
constexpr size_t kMaxOptionsBytes = size_t{2} << 20;
constexpr double kTickSeconds = 0.1;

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
  for (const v1::JobStatus& job : jobs) {
    if (IsOver(job.state())) continue;
    if (const absl::Status resumed = core->ResumeJob(job.id()); !resumed.ok()) {
      core->held_[job.id()] = Message(resumed);
      spdlog::warn("job {} is left as it is: {}", job.id(), Message(resumed));
    }
  }
  DRAGNET_RETURN_IF_ERROR(core->Commit().status());
  return core;
}

RunningJob& Core::Run(StoredJob stored, std::unique_ptr<Job> job) {
  auto& running = jobs_[stored.status.id()];
  running = std::make_unique<RunningJob>(
      RunningJob::Surroundings{scheduler_, store_, directory_, now_, options_.max_record_bytes},
      std::move(stored), std::move(job));
  return *running;
}

absl::Status Core::ResumeJob(JobId id) {
  DRAGNET_ASSIGN_OR_RETURN(StoredJob stored, store_.LoadJob(id));
  DRAGNET_ASSIGN_OR_RETURN(auto job, OpenToRun(problems_, stored.status.definition()));
  absl::Status resumed = Run(std::move(stored), std::move(job)).Resume();
  if (!resumed.ok()) {
    scheduler_.RemoveJob(id);
    jobs_.erase(id);
  }
  return resumed;
}

absl::StatusOr<v1::JobStatus> Core::Submit(const v1::SubmitJobRequest& request) {
  if (request.request_id().size() > kMaxRequestIdBytes) {
    return BadInput("request_id is over {} bytes long", kMaxRequestIdBytes);
  }
  DRAGNET_ASSIGN_OR_RETURN(const JobId earlier, store_.FindRequest(request.request_id()));
  if (earlier != 0) return GetJob(earlier);
  if (request.options().value().size() > kMaxOptionsBytes) {
    return BadInput("the options are over {} bytes long", kMaxOptionsBytes);
  }
  if (!request.simd().empty() && !ParseSimdLevel(request.simd())) {
    return BadInput("simd must be plain, portable, sse2 or avx2");
  }
  if (jobs_.size() >= kMaxUnfinishedJobs) {
    return Error(absl::StatusCode::kResourceExhausted, "{} jobs are unfinished: wait for some",
                 jobs_.size());
  }
  DRAGNET_ASSIGN_OR_RETURN(const Problem* problem, FindProblem(problems_, request.problem()));
  DRAGNET_RETURN_IF_ERROR(RefuseUnknownOptions(request.options()));
  DRAGNET_ASSIGN_OR_RETURN(auto job, problem->Open(request.options()));

  StoredJob stored = {.simd = request.simd()};
  v1::JobDefinition& definition = *stored.status.mutable_definition();
  definition.set_problem(problem->name());
  definition.set_problem_version(problem->version());
  *definition.mutable_options() = request.options();
  stored.status.set_title(job->title());
  stored.status.set_state(v1::JOB_STATE_QUEUED);
  stored.status.mutable_submitted()->set_seconds(std::time(nullptr));
  DRAGNET_ASSIGN_OR_RETURN(const JobId id, store_.AddJob(stored, request.request_id()));
  stored.status.set_id(id);
  spdlog::info("job {} submitted: {}", id, job->title());
  Run(std::move(stored), std::move(job)).Start();
  return GetJob(id);
}

absl::StatusOr<v1::JobStatus> Core::Continue(JobId id, const google::protobuf::Any& options) {
  if (auto running = jobs_.extract(id)) {
    DRAGNET_RETURN_IF_ERROR(running.mapped()->Save());
    scheduler_.RemoveJob(id);
  }
  DRAGNET_ASSIGN_OR_RETURN(StoredJob stored, store_.LoadJob(id));
  v1::JobStatus& status = stored.status;
  *status.mutable_definition()->mutable_options() = options;
  DRAGNET_ASSIGN_OR_RETURN(const auto job, OpenToRun(problems_, status.definition()));
  status.set_title(job->title());
  status.set_state(v1::JOB_STATE_QUEUED);
  status.clear_answer();
  status.clear_error();
  status.clear_resumable();
  DRAGNET_RETURN_IF_ERROR(store_.SaveDefinition(id, status.definition()));
  DRAGNET_RETURN_IF_ERROR(store_.SaveStatus(status));
  held_.erase(id);
  DRAGNET_RETURN_IF_ERROR(ResumeJob(id));
  return GetJob(id);
}

absl::StatusOr<v1::JobStatus> Core::GetJob(JobId id) {
  if (auto it = jobs_.find(id); it != jobs_.end()) return it->second->status();
  DRAGNET_ASSIGN_OR_RETURN(StoredJob stored, store_.LoadJob(id));
  MarkIfHeld(stored.status);
  return std::move(stored.status);
}

void Core::MarkIfHeld(v1::JobStatus& status) const {
  if (auto it = held_.find(status.id()); it != held_.end()) {
    status.set_state(v1::JOB_STATE_PAUSED);
    status.set_error(it->second);
  }
}

absl::StatusOr<v1::JobStatus> Core::Cancel(JobId id) {
  if (auto it = jobs_.find(id); it != jobs_.end()) it->second->Cancel();
  if (held_.erase(id) > 0) {
    DRAGNET_ASSIGN_OR_RETURN(StoredJob stored, store_.LoadJob(id));
    stored.status.set_state(v1::JOB_STATE_CANCELLED);
    DRAGNET_RETURN_IF_ERROR(store_.SaveStatus(stored.status));
    ++jobs_ended_;
  }
  return GetJob(id);
}

absl::StatusOr<std::vector<v1::JobStatus>> Core::ListJobs() {
  DRAGNET_ASSIGN_OR_RETURN(std::vector<v1::JobStatus> jobs, store_.ListJobs());
  for (v1::JobStatus& job : jobs) {
    if (auto it = jobs_.find(job.id()); it != jobs_.end()) job = it->second->status();
    job.mutable_definition()->clear_options();
    MarkIfHeld(job);
  }
  return jobs;
}

std::vector<v1::WorkerStatus> Core::ListWorkers() const {
  std::vector<v1::WorkerStatus> workers;
  for (const auto& [id, connection] : workers_) {
    const Scheduler::WorkerLoad load = scheduler_.load(id);
    v1::WorkerStatus& status = workers.emplace_back(connection.status);
    status.set_units_in_hand(load.units);
    status.set_seconds_since_heard(now_ - load.last_heard);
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
  v1::WorkerStatus& status = workers_[worker].status;
  status.set_name(Printable(hello.name()));
  status.set_threads(hello.threads());
  status.set_simd(Printable(hello.simd(), 20));
  status.set_release(Printable(hello.release(), 40));
  spdlog::info("worker {} joined with {} threads", status.name(), status.threads());

  v1::Welcome& welcome = *Send(worker).mutable_welcome();
  welcome.set_lease_seconds(options_.lease_seconds);
  std::set<std::string> abilities;
  for (const auto& problem : problems_) {
    auto it = hello.problems().find(problem->name());
    if (it != hello.problems().end() && it->second == problem->version()) {
      abilities.insert(Ability(problem->name(), problem->version()));
      continue;
    }
    welcome.add_warnings(fmt::format(
        "worker {} gets no {} jobs: it has {}, and the coordinator version {}", status.name(),
        problem->name(),
        it == hello.problems().end() ? "no such problem" : fmt::format("version {}", it->second),
        problem->version()));
    spdlog::warn("{}", *welcome.warnings().rbegin());
  }
  std::vector<Unit> held;
  for (const v1::Lease& lease : hello.held()) {
    // Job 0 does not exist, so the scheduler cancels a unit that nobody recognises.
    const JobId job = FindOwner(lease) != nullptr ? lease.job() : 0;
    held.push_back({lease.unit(), job, lease.pass(), {lease.begin(), lease.end()}});
  }
  scheduler_.Join(worker, static_cast<int>(hello.threads()), std::move(abilities), held, now_);
}

void Core::Heartbeat(WorkerId worker, const v1::Heartbeat& heartbeat) {
  scheduler_.Heartbeat(worker, {heartbeat.items_done().begin(), heartbeat.items_done().end()},
                       now_);
}

void Core::Deliver(WorkerId worker, const v1::Result& result) {
  auto it = workers_.find(worker);
  if (it == workers_.end()) return;
  v1::WorkerStatus& status = it->second.status;
  if (RunningJob* job = FindOwner(result.lease())) {
    const absl::StatusOr<bool> counted = job->Accept(worker, status.name(), result);
    if (!counted.ok()) {
      return Drop(worker, Refusal(fmt::format("a result for job {} is wrong: {}",
                                              result.lease().job(), Message(counted.status()))));
    }
    if (*counted) {
      status.set_units_done(status.units_done() + 1);
      status.set_core_seconds(status.core_seconds() + result.tally().core_seconds());
    }
  }
  Send(worker).set_acknowledge(result.lease().unit());
}

void Core::Disconnect(WorkerId worker, bool crashed) {
  auto connection = workers_.extract(worker);
  if (!connection) return;
  spdlog::info("worker {} {}", connection.mapped().status.name(), crashed ? "was lost" : "left");
  for (const Unit& killer : scheduler_.Leave(worker, crashed)) {
    jobs_.at(killer.job)->FailForKilling(killer);
  }
}

absl::StatusOr<std::vector<Outgoing>> Core::Commit() {
  const bool tick = now_ >= next_tick_;
  if (tick) next_tick_ = now_ + kTickSeconds;
  for (auto it = jobs_.begin(); it != jobs_.end();) {
    RunningJob& job = *it->second;
    if (tick) job.Tick();
    DRAGNET_RETURN_IF_ERROR(job.Save());
    if (!job.over()) {
      ++it;
      continue;
    }
    const std::string error = job.status().error();
    spdlog::info("job {} is over{}{}", it->first, error.empty() ? "" : ": ", error);
    for (auto& [id, connection] : workers_) {
      if (connection.jobs_described.erase(it->first) > 0) Send(id).set_job_over(it->first);
    }
    ++jobs_ended_;
    it = jobs_.erase(it);
  }
  DRAGNET_RETURN_IF_ERROR(store_.Commit());
  for (const Action& action : scheduler_.Advance(now_)) Carry(action);
  return std::exchange(outbox_, {});
}

RunningJob* Core::FindOwner(const v1::Lease& lease) {
  auto it = jobs_.find(lease.job());
  return it != jobs_.end() && it->second->Recognises(lease) ? it->second.get() : nullptr;
}

void Core::Carry(const Action& action) {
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
      return Drop(action.worker, absl::UnavailableError("it was silent for longer than its lease"));
  }
}

v1::CoordinatorMessage& Core::Send(WorkerId worker) {
  outbox_.push_back({worker, v1::CoordinatorMessage()});
  return *outbox_.back().message;
}

void Core::Drop(WorkerId worker, absl::Status reason) {
  auto it = workers_.find(worker);
  spdlog::warn("dropping {}: {}",
               it == workers_.end() ? "a new worker" : "worker " + it->second.status.name(),
               Message(reason));
  Disconnect(worker, /*crashed=*/false);
  outbox_.push_back({worker, std::move(reason)});
}

}  // namespace dragnet
