// The core's dealings with clients.
#include <absl/strings/str_join.h>

#include <ctime>

#include "common/problem/builds.h"
#include "common/problem/definition.h"
#include "common/util/log.h"
#include "common/util/printable.h"
#include "common/util/program.h"
#include "common/util/status.h"
#include "coordinator/core/core.h"

namespace dragnet {
namespace {

constexpr size_t kMaxUnfinishedJobs = 10000;
constexpr size_t kMaxRequestIdBytes = 128;
constexpr size_t kMaxOptionsBytes = size_t{2} << 20;
constexpr size_t kMaxRepairsBytes = size_t{1} << 19;

absl::Status CheckPriority(int priority) {
  if (priority >= -kMaxPriority && priority <= kMaxPriority) return absl::OkStatus();
  return BadInput("a priority is from {} to {}", -kMaxPriority, kMaxPriority);
}

absl::Status CheckOptions(const google::protobuf::Any& options) {
  if (options.value().size() <= kMaxOptionsBytes) return RefuseUnknownOptions(options);
  return BadInput("the options are over {} bytes long", kMaxOptionsBytes);
}

absl::Status Cannot(std::string_view verb, const v1::JobStatus& status, std::string_view why = "") {
  return Error(absl::StatusCode::kFailedPrecondition, "cannot {} job {}: {}", verb, status.id(),
               why.empty() ? "its state is " + StateName(status.state()) : std::string(why));
}

void Reopen(v1::JobStatus& status) {
  status.set_state(v1::JOB_STATE_QUEUED);
  status.clear_answer();
  status.clear_error();
  status.clear_bad_input();
  status.clear_resumable();
  status.clear_saved_at_cancel();
}

}  // namespace

RunningJob& Core::Run(StoredJob stored, std::unique_ptr<Job> job) {
  const JobId id = stored.status.id();
  auto& running = jobs_[id];
  running = std::make_unique<RunningJob>(
      JobServices{scheduler_, store_, directory_, now_, options_.max_record_bytes},
      std::move(stored), std::move(job));
  for (const auto& [worker, connection] : workers_) {
    if (running->Distrusts(connection.status.name())) scheduler_.Bar(worker, id);
    BarIfOtherBuild(worker, *running);
  }
  if (PinsBuild(problems_, running->bare_status())) NoteBuild(*running, ProgramHash());
  return *running;
}

absl::StatusOr<std::unique_ptr<Job>> Core::OpenJob(const v1::JobDefinition& definition,
                                                   bool requested) const {
  DRAGNET_ASSIGN_OR_RETURN(auto job, OpenToRun(problems_, definition));
  if (!job->runs_programs() || options_.programs == ProgramJobs::kTaken) return job;
  if (options_.programs == ProgramJobs::kOnRequest) {
    if (requested) return job;
    return absl::CancelledError("it runs a program, and was not asked for");
  }
  return absl::PermissionDeniedError(
      "this job runs a program, which is not allowed here. `dragnet coordinator` needs --secure, "
      "or a private socket and --http off. `ui` and `audit` need --allow-programs");
}

absl::Status Core::Load(JobId id, bool requested) {
  DRAGNET_ASSIGN_OR_RETURN(StoredJob stored, store_.LoadJob(id));
  DRAGNET_ASSIGN_OR_RETURN(auto job, OpenJob(stored.status.definition(), requested));
  if (PinsBuild(problems_, stored.status) && RefusesBuild(stored.status, ProgramHash())) {
    return Failure("it {}", BegunByOtherBuild(stored.status));
  }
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
  DRAGNET_ASSIGN_OR_RETURN(const Problem* problem, FindProblem(problems_, request.problem()));
  if (const std::string& asked = request.program_sha256();
      problem->pins_build() && !asked.empty() && asked != ProgramHash() &&
      !request.accept_other_builds() && !options_.accept_other_builds) {
    return BadInput(
        "the coordinator is another build of this program ({}, not {}). Restart it and its "
        "workers, or give {} if the two report the same for every item",
        BuildName(ProgramHash()), BuildName(asked), kAcceptOtherBuilds);
  }
  DRAGNET_ASSIGN_OR_RETURN(const JobId earlier, store_.FindRequest(request.request_id()));
  if (earlier != 0) {
    DRAGNET_ASSIGN_OR_RETURN(v1::JobStatus status, GetJob(earlier));
    const std::string difference = RequestDifference(problems_, status.definition(), request);
    if (const std::string& asked = request.program_sha256(); difference.empty() && !asked.empty() &&
                                                             !request.accept_other_builds() &&
                                                             RefusesBuild(status, asked)) {
      return BadInput("job {}, which has that request id, {}", earlier, BegunByOtherBuild(status));
    }
    if (difference.empty()) return status;
    return BadInput("request id '{}' belongs to another search: job {}, {}. What differs: {}",
                    Printable(request.request_id()), earlier, status.title(), difference);
  }
  if (disk_full_) return absl::UnavailableError(kDiskFull);
  if (!request.simd().empty() && !ParseSimdLevel(request.simd())) {
    return BadInput("simd must be one of {}", absl::StrJoin(SimdLevelNames(), ", "));
  }
  DRAGNET_RETURN_IF_ERROR(CheckPriority(request.priority()));
  if (jobs_.size() >= kMaxUnfinishedJobs) {
    return Error(absl::StatusCode::kResourceExhausted, "{} jobs are unfinished: wait for some",
                 jobs_.size());
  }
  DRAGNET_RETURN_IF_ERROR(CheckOptions(request.options()));

  StoredJob stored = {.simd = request.simd()};
  *stored.status.mutable_definition() = DefinitionOf(request, *problem);
  DRAGNET_ASSIGN_OR_RETURN(auto job, OpenJob(stored.status.definition()));
  stored.status.set_title(job->title());
  stored.status.set_priority(request.priority());
  stored.status.set_release(std::string(Release()));
  stored.status.set_commit(std::string(SourceCommit()));
  // Hashing the program takes longer than a small search, whose status nobody keeps.
  if (!directory_.temporary() || request.has_shard())
    stored.status.set_program_sha256(ProgramHash());
  stored.status.set_accept_other_builds(request.accept_other_builds());
  stored.status.set_state(v1::JOB_STATE_QUEUED);
  stored.status.mutable_submitted()->set_seconds(std::time(nullptr));
  DRAGNET_ASSIGN_OR_RETURN(const JobId id, store_.AddJob(stored, request.request_id()));
  stored.status.set_id(id);
  LogInfo("job {} submitted: {}", id, job->title());
  Run(std::move(stored), std::move(job)).Start();
  return GetJob(id);
}

// Leaves the job to the store alone, as it is now.
absl::Status Core::Unload(JobId id) {
  auto it = jobs_.find(id);
  if (it == jobs_.end()) return absl::OkStatus();
  DRAGNET_RETURN_IF_ERROR(it->second->Save());
  if (it->second->over()) {
    Retire(id);
  } else {
    scheduler_.RemoveJob(id);
    jobs_.erase(it);
    MakeWorkersForget(id);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::JobStatus> Core::Continue(const v1::ContinueJobRequest& request) {
  DRAGNET_ASSIGN_OR_RETURN(const v1::JobStatus status, GetJob(request.id()));
  if (disk_full_) return absl::UnavailableError(kDiskFull);
  DRAGNET_RETURN_IF_ERROR(CheckOptions(request.options()));
  v1::JobDefinition definition = status.definition();
  *definition.mutable_options() = request.options();
  const std::string difference = DefinitionDifference(status.definition(), definition);
  const bool same_type = request.options().type_url() == status.definition().options().type_url();
  bool continues = false;
  if (same_type) {
    DRAGNET_ASSIGN_OR_RETURN(const std::unique_ptr<Job> job, OpenJob(definition));
    continues = job->Continues(status.definition().options());
  }
  if (!continues) {
    return BadInput(
        "job {}, {}, cannot be continued by this search: {}", status.id(), status.title(),
        difference.empty() ? "it takes no new options" : "the difference is " + difference);
  }
  if (IsOver(status.state()) && !status.has_answer() && !status.resumable() &&
      !status.saved_at_cancel()) {
    return Cannot("continue", status);
  }
  return Reload(request.id(), request.options());
}

absl::StatusOr<v1::JobStatus> Core::Reload(JobId id, const google::protobuf::Any& options) {
  DRAGNET_ASSIGN_OR_RETURN(v1::JobStatus status, GetJob(id));
  *status.mutable_definition()->mutable_options() = options;
  const absl::StatusOr<std::unique_ptr<Job>> job = OpenJob(status.definition());
  if (!job.ok()) return Cannot("resume", status, Message(job.status()));
  DRAGNET_RETURN_IF_ERROR(Unload(id));
  status.set_title((*job)->title());
  status.clear_seconds_left();
  Reopen(status);
  DRAGNET_RETURN_IF_ERROR(store_.SaveDefinition(id, status.definition()));
  DRAGNET_RETURN_IF_ERROR(store_.SaveStatus(status));
  held_.erase(id);
  if (const absl::Status loaded = Load(id, /*requested=*/true); !loaded.ok()) {
    held_[id] = loaded;
    return Cannot("resume", status, Message(loaded));
  }
  return GetJob(id);
}

absl::StatusOr<v1::JobStatus> Core::Pause(JobId id) {
  if (auto it = jobs_.find(id); it != jobs_.end()) it->second->SetPaused(true);
  DRAGNET_ASSIGN_OR_RETURN(v1::JobStatus status, GetJob(id));
  if (IsOver(status.state())) return Cannot("pause", status);
  return status;
}

absl::StatusOr<v1::JobStatus> Core::Resume(JobId id) {
  if (auto it = jobs_.find(id); it != jobs_.end()) it->second->SetPaused(false);
  DRAGNET_ASSIGN_OR_RETURN(v1::JobStatus status, GetJob(id));
  if (status.resumable() || held_.contains(id)) return Reload(id, status.definition().options());
  if (status.state() == v1::JOB_STATE_FAILED && !status.transient_passes()) {
    // Its planner cannot be trusted to go on, but its ledger can.
    v1::RepairJobRequest replan;
    replan.set_id(id);
    return Repair(replan);
  }
  if (IsOver(status.state())) return Cannot("resume", status);
  return status;
}

absl::StatusOr<v1::JobStatus> Core::SetPriority(JobId id, int priority) {
  DRAGNET_RETURN_IF_ERROR(CheckPriority(priority));
  DRAGNET_ASSIGN_OR_RETURN(const v1::JobStatus status, GetJob(id));
  if (IsOver(status.state()) || held_.contains(id)) {
    return Cannot("set the priority of", status, status.error());
  }
  jobs_.at(id)->SetPriority(priority);
  return GetJob(id);
}

absl::StatusOr<v1::JobStatus> Core::Delete(JobId id) {
  absl::StatusOr<v1::JobStatus> status = GetJob(id);
  if (absl::IsDataLoss(status.status())) {
    status.emplace().set_id(id);
    status->set_state(v1::JOB_STATE_FAILED);
  }
  DRAGNET_RETURN_IF_ERROR(status.status());
  if (!IsOver(status->state())) return Cannot("delete", *status, "it is not over. Cancel it first");
  DRAGNET_RETURN_IF_ERROR(Unload(id));
  DRAGNET_RETURN_IF_ERROR(store_.DeleteJob(id));
  held_.erase(id);
  deleted_.push_back(id);
  purging_ = true;
  LogInfo("job {} deleted", id);
  return status;
}

// A job with files of its own is a hunt, which keeps no ledger to count its status from.
absl::Status Core::RebuildStatus(JobId id, const absl::Status& damage) {
  if (std::ranges::count(directory_.JobsWithDirectories(), id) > 0) return damage;
  return store_.ResetStatus(id);
}

absl::StatusOr<v1::JobStatus> Core::Repair(const v1::RepairJobRequest& request) {
  const JobId id = request.id();
  if (const absl::Status found = GetJob(id).status(); absl::IsDataLoss(found)) {
    DRAGNET_RETURN_IF_ERROR(RebuildStatus(id, found));
  }
  DRAGNET_ASSIGN_OR_RETURN(v1::JobStatus status, GetJob(id));
  size_t bytes = request.ByteSizeLong();
  for (const v1::Repair& repair : status.repairs()) {
    if (!repair.request_id().empty() && repair.request_id() == request.request_id()) return status;
    bytes += repair.ByteSizeLong();
  }
  if (bytes > kMaxRepairsBytes) return Cannot("repair", status, "too many workers are named");
  if (status.state() == v1::JOB_STATE_CANCELLED) return Cannot("repair", status);
  if (status.transient_passes()) return Cannot("repair", status, "it keeps no ledger of its work");
  absl::StatusOr<std::unique_ptr<Job>> job = OpenJob(status.definition());
  if (!job.ok()) return Cannot("repair", status, Message(job.status()));
  if (PinsBuild(problems_, status) && RefusesBuild(status, ProgramHash())) {
    return Cannot("repair", status, "it " + BegunByOtherBuild(status));
  }

  DRAGNET_RETURN_IF_ERROR(Unload(id));
  DRAGNET_ASSIGN_OR_RETURN(StoredJob stored, store_.LoadJob(id));
  const absl::StatusOr<uint64_t> discarded =
      store_.SetAside(id, {request.workers().begin(), request.workers().end()});
  if (!discarded.ok()) {
    if (!IsOver(status.state())) held_[id] = discarded.status();
    return discarded.status();
  }
  // Where results build on one another, as proofs do, others' may rest on the false ones.
  const bool tainted = (*job)->facts_vary() && request.workers_size() > 0;
  if (tainted) DRAGNET_RETURN_IF_ERROR(store_.DeleteSetAside(id));
  v1::Repair& repair = *stored.status.add_repairs();
  repair.mutable_time()->set_seconds(std::time(nullptr));
  *repair.mutable_workers() = request.workers();
  repair.set_units(tainted ? stored.status.units() : *discarded);
  repair.set_request_id(request.request_id());
  stored.status.set_title((*job)->title());
  // These are counted again as the results that remain are taken up.
  stored.status.clear_passes();
  stored.status.clear_units();
  stored.status.clear_workers();
  stored.status.clear_items_done();
  stored.status.clear_core_seconds();
  stored.status.clear_record_bytes();
  Reopen(stored.status);
  held_.erase(id);
  LogInfo("job {} is being repaired, without {} of its results", id, repair.units());
  Run(std::move(stored), *std::move(job)).Start();
  return GetJob(id);
}

absl::StatusOr<std::string> Core::PutBlock(std::string_view bytes) {
  if (disk_full_) return absl::UnavailableError(kDiskFull);
  return store_.Upload(bytes, std::time(nullptr), options_.max_input_bytes);
}

absl::StatusOr<std::string> Core::PutOutput(JobId id, std::string_view bytes) {
  if (disk_full_) return absl::UnavailableError(kDiskFull);
  auto it = jobs_.find(id);
  if (it == jobs_.end() || it->second->over() || !it->second->runs_programs()) {
    return Error(absl::StatusCode::kFailedPrecondition, "job {} takes no output", id);
  }
  return it->second->PutOutput(bytes);
}

absl::StatusOr<v1::JobStatus> Core::GetJob(JobId id) {
  if (auto it = jobs_.find(id); it != jobs_.end()) return StatusOf(*it->second);
  DRAGNET_ASSIGN_OR_RETURN(StoredJob stored, store_.LoadJob(id));
  MarkIfHeld(stored.status);
  return std::move(stored.status);
}

v1::JobStatus Core::StatusOf(const RunningJob& job) const {
  v1::JobStatus status = job.status();
  if (job.over()) return status;
  NameLongestCases(job, status);
  if (job.paused()) return status;
  const v1::JobDefinition& definition = status.definition();
  if (disk_full_) {
    status.set_waiting(kDiskFull);
  } else if (job.completing()) {
    return status;
  } else if (workers_.empty()) {
    status.set_waiting("no worker is connected");
  } else if (!scheduler_.HasWorkerFor(status.id(), /*even_if_barred=*/true)) {
    status.set_waiting(job.runs_programs()
                           ? "no connected worker runs programs: start one with --allow-programs"
                           : fmt::format("no connected worker has version {} of {}",
                                         definition.problem_version(), definition.problem()));
  } else if (std::ranges::all_of(workers_, [&](const auto& worker) {
               return RefusesBuild(status, worker.second.build);
             })) {
    status.set_waiting(fmt::format(
        "every worker is another build than {}: restart them, or give the coordinator {}",
        BuildName(status.program_sha256()), kAcceptOtherBuilds));
  } else if (!scheduler_.HasWorkerFor(status.id())) {
    status.set_waiting(
        "every worker that could run it has failed on it, or was left out by a repair");
  } else if (scheduler_.IsOutranked(status.id())) {
    status.set_waiting("a job of higher priority has the workers");
  }
  return status;
}

void Core::NameLongestCases(const RunningJob& job, v1::JobStatus& status) const {
  constexpr int kMostNamed = 5;
  if (!job.runs_programs()) return;
  for (const Scheduler::BusyItem& busy : scheduler_.BusyItems(status.id())) {
    if (status.running_size() == kMostNamed) break;
    v1::RunningCase& running = *status.add_running();
    running.set_number(job.CaseOf(busy.pass, busy.item));
    running.set_seconds(now_ - busy.since);
    running.set_worker(workers_.at(busy.worker).status.name());
  }
}

void Core::MarkIfHeld(v1::JobStatus& status) const {
  if (auto it = held_.find(status.id()); it != held_.end()) {
    if (absl::IsUnavailable(it->second)) return status.set_stage("waiting: " + Message(it->second));
    status.set_state(v1::JOB_STATE_PAUSED);
    status.set_error(Message(it->second));
  }
}

absl::StatusOr<v1::JobStatus> Core::Cancel(JobId id) {
  if (auto it = jobs_.find(id); it != jobs_.end()) it->second->Cancel();
  if (held_.erase(id) > 0) {
    DRAGNET_ASSIGN_OR_RETURN(StoredJob stored, store_.LoadJob(id));
    stored.status.set_state(v1::JOB_STATE_CANCELLED);
    DRAGNET_RETURN_IF_ERROR(store_.SaveStatus(stored.status));
    LogInfo("job {} was cancelled", id);
    ++jobs_ended_;
  }
  return GetJob(id);
}

absl::StatusOr<std::vector<v1::JobStatus>> Core::ListJobs() {
  DRAGNET_ASSIGN_OR_RETURN(std::vector<v1::JobStatus> jobs, store_.ListJobs());
  for (v1::JobStatus& job : jobs) {
    if (auto it = jobs_.find(job.id()); it != jobs_.end()) job = StatusOf(*it->second);
    job.mutable_definition()->clear_options();
    job.clear_so_far();
    MarkIfHeld(job);
  }
  return jobs;
}

}  // namespace dragnet
