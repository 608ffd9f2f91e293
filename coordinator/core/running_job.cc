#include "coordinator/core/running_job.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "common/util/log.h"
#include "common/util/printable.h"
#include "common/util/status.h"
#include "common/util/words.h"
#include "coordinator/core/result_check.h"

namespace dragnet {

std::string VersionedProblem(const std::string& problem, uint32_t version) {
  return fmt::format("{}/{}", problem, version);
}

RunningJob::RunningJob(const JobServices& services, StoredJob stored, std::unique_ptr<Job> job)
    : services_(services),
      definition_(stored.status.definition()),
      simd_(std::move(stored.simd)),
      status_(std::move(stored.status)),
      job_(std::move(job)),
      planner_(services, *job_, definition_, status_) {
  status_.mutable_definition()->clear_options();
  services_.scheduler.AddJob(status_.id(),
                             VersionedProblem(definition_.problem(), definition_.problem_version()),
                             status_.priority());
  services_.scheduler.SetPaused(status_.id(), paused());
  if (job_->runs_programs()) services_.scheduler.StartSmall(status_.id());
}

void RunningJob::Start() {
  changed_ = true;
  Plan([&] { return planner_.Start(); });
}

absl::Status RunningJob::Resume() {
  DRAGNET_RETURN_IF_ERROR(Guarded([&] { return planner_.Resume(); }));
  Plan([] { return absl::OkStatus(); });
  return absl::OkStatus();
}

bool RunningJob::Recognises(const v1::Lease& lease) const {
  auto it = planner_.passes().find(lease.pass());
  return !over() && it != planner_.passes().end() && it->second.fingerprint == lease.fingerprint();
}

void RunningJob::Describe(const Action& assignment, v1::Unit& unit) {
  const HostedPlanner::LivePass& info = planner_.passes().at(assignment.unit.pass);
  v1::Lease& lease = *unit.mutable_lease();
  lease.set_unit(assignment.unit.id);
  lease.set_job(status_.id());
  lease.set_pass(assignment.unit.pass);
  lease.set_begin(assignment.unit.items.begin);
  lease.set_end(assignment.unit.items.end);
  lease.set_fingerprint(info.fingerprint);
  unit.set_pass_input(info.pass.input);
  unit.set_budget_seconds(assignment.budget_seconds);
  unit.set_stop_at_first_record(info.pass.stop_at_first_record);
  unit.set_alone(assignment.alone);
  status_.set_state(v1::JOB_STATE_RUNNING);
  if (!running_since_) running_since_ = services_.now;
}

v1::JobInfo RunningJob::info() const {
  v1::JobInfo info;
  info.set_id(status_.id());
  *info.mutable_definition() = definition_;
  info.set_simd(simd_);
  info.set_repairs(status_.repairs_size());
  return info;
}

absl::StatusOr<bool> RunningJob::Accept(WorkerId worker, const std::string& worker_name,
                                        const v1::Result& result) {
  const v1::Lease& lease = result.lease();
  const Pass& pass = planner_.passes().at(lease.pass()).pass;
  if (Distrusts(worker_name)) return false;
  WatchedBlocks blocks(services_.store);
  const absl::Status sound = Guarded([&] { return CheckResult(*job_, pass, result, blocks); });
  if (!blocks.fault().ok()) {
    if (absl::IsUnavailable(blocks.fault())) disk_fault_ = blocks.fault();
    Suspend(blocks.fault());
    return false;
  }
  DRAGNET_RETURN_IF_ERROR(sound);
  if (!result.error().empty()) {
    TakeError(worker, worker_name, result);
    return false;
  }
  // After a restore from a backup, even an honest result may name output that is not here. None of
  // its items is finished then, so they are run again.
  const uint64_t finished_end = HasBlocksOf(result) ? result.finished_end() : lease.begin();
  if (!pass.transient &&
      status_.record_bytes() + result.records().size() + result.logs().size() >
          services_.max_record_bytes &&
      services_.scheduler.Admits(lease.job(), lease.pass(),
                                 {lease.begin(), result.finished_end()})) {
    SuspendAtLimit().IgnoreError();
    return false;
  }
  const Scheduler::Verdict verdict = services_.scheduler.Report(
      worker,
      {.unit = {lease.unit(), lease.job(), lease.pass(), {lease.begin(), lease.end()}},
       .finished_end = finished_end,
       .final = pass.stop_at_first_record && result.tally().records() > 0,
       .seconds = result.tally().seconds()},
      services_.now);
  if (!verdict.counted) return false;
  v1::LedgerEntry entry;
  entry.set_begin(lease.begin());
  entry.set_end(result.finished_end());
  entry.set_worker(worker_name);
  *entry.mutable_tally() = result.tally();
  entry.mutable_tally()->clear_log_block();
  Plan([&] {
    if (!result.logs().empty()) {
      DRAGNET_ASSIGN_OR_RETURN(*entry.mutable_tally()->mutable_log_block(),
                               KeepBlock(result.logs()));
    }
    return planner_.Count(lease.pass(), entry, result.records(), verdict.complete_at);
  });
  return true;
}

bool RunningJob::HasBlocksOf(const v1::Result& result) {
  if (!job_->output_is_bytes()) return true;
  std::string_view records = result.records();
  uint64_t item = 0;
  for (std::string_view record; TakeRecord(records, item, record);) {
    const std::string name = job_->BlockOfRecord(record);
    if (!name.empty() && !services_.store.KeepsBlock(status_.id(), name).value_or(false))
      return false;
  }
  return true;
}

absl::StatusOr<std::string> RunningJob::PutOutput(std::string_view bytes) {
  if (status_.record_bytes() + bytes.size() > services_.max_record_bytes) return SuspendAtLimit();
  return KeepBlock(bytes);
}

absl::StatusOr<std::string> RunningJob::KeepBlock(std::string_view bytes) {
  DRAGNET_ASSIGN_OR_RETURN(std::string name, services_.store.PutBlock(status_.id(), bytes));
  status_.set_record_bytes(status_.record_bytes() + bytes.size());
  changed_ = true;
  return name;
}

absl::Status RunningJob::SuspendAtLimit() {
  absl::Status cause =
      Error(absl::StatusCode::kFailedPrecondition,
            "its results reached the limit of {} MiB. Use --count-only where the search has it, or "
            "raise --max-results-mib",
            WithCommas(services_.max_record_bytes >> 20));
  Suspend(cause);
  return cause;
}

// The fault may be the worker's, such as a lack of memory, so another gets to try.
void RunningJob::TakeError(WorkerId worker, const std::string& worker_name,
                           const v1::Result& result) {
  const std::string error = Printable(result.error(), 1000);
  if (result.bad_input()) return Fail(BadInput("{}", error));
  const PassId pass = result.lease().pass();
  const absl::Status cause =
      Failure("{}, item {}, on worker {}: {}", planner_.passes().at(pass).pass.title,
              result.finished_end(), worker_name, error);
  LogInfo("job {}: {}", status_.id(), Message(cause));
  const WorkerId first_to_fail =
      failed_items_.try_emplace({pass, result.finished_end()}, worker).first->second;
  failing_.insert(worker);
  if (!services_.scheduler.Bar(worker, status_.id()) || first_to_fail != worker) Suspend(cause);
}

// With no other worker left, those that failed try again, so that the job ends one way or the
// other.
void RunningJob::OnWorkerLeft(WorkerId worker) {
  failing_.erase(worker);
  if (over() || failing_.empty() || services_.scheduler.HasWorkerFor(status_.id())) return;
  for (WorkerId barred : std::exchange(failing_, {}))
    services_.scheduler.Unbar(barred, status_.id());
}

void RunningJob::Tick() {
  if (paused()) return;
  Plan([&] { return planner_.Tick(); });
}

void RunningJob::Plan(absl::FunctionRef<absl::Status()> step) {
  if (over()) return;
  NoteTime();
  const absl::Status status = Guarded([&] {
    DRAGNET_RETURN_IF_ERROR(step());
    return planner_.CatchUp();
  });
  changed_ |= planner_.TakeChanged();
  // A planner that cannot write its files is like a full disk: keep nothing, and try again.
  if (absl::IsUnavailable(status)) disk_fault_ = status;
  if (status_.has_answer()) {
    End(v1::JOB_STATE_DONE);
    status_.clear_so_far();
    status_.set_progress(1);
    status_.clear_stage();
    status_.set_error(Printable(job_->Shortfall(status_.answer()), 2000));
    // A shard has no passes but those that it was dealt.
    status_.set_resumable(!status_.error().empty() && !definition_.has_shard());
  } else if (absl::IsAborted(status) ||
             (absl::IsResourceExhausted(status) && planner_.completing())) {
    Suspend(status);
  } else if (!status.ok()) {
    Fail(status);
  }
}

double RunningJob::seconds() const {
  return status_.seconds() + (running_since_ ? services_.now - *running_since_ : 0);
}

void RunningJob::NoteTime() {
  status_.set_seconds(seconds());
  if (running_since_) running_since_ = services_.now;
}

void RunningJob::SetPaused(bool pause) {
  if (over() || pause == paused()) return;
  NoteTime();
  running_since_.reset();
  status_.set_state(pause                  ? v1::JOB_STATE_PAUSED
                    : status_.units() == 0 ? v1::JOB_STATE_QUEUED
                                           : v1::JOB_STATE_RUNNING);
  changed_ = true;
  services_.scheduler.SetPaused(status_.id(), pause);
}

void RunningJob::SetPriority(int priority) {
  if (over()) return;
  status_.set_priority(priority);
  changed_ = true;
  services_.scheduler.SetPriority(status_.id(), priority);
}

bool RunningJob::Distrusts(const std::string& worker_name) const {
  return std::ranges::any_of(status_.repairs(), [&](const v1::Repair& repair) {
    return std::ranges::count(repair.workers(), worker_name) > 0;
  });
}

void RunningJob::AcceptBuild(const std::string& build) {
  constexpr int kMostListed = 1000;
  if (status_.accepted_builds_size() < kMostListed) status_.add_accepted_builds(build);
  changed_ = true;
}

void RunningJob::Cancel() {
  // With no ledger to plan it again from, only its planner knows how far it got.
  if (!over()) status_.set_saved_at_cancel(status_.transient_passes());
  End(v1::JOB_STATE_CANCELLED);
}

void RunningJob::Fail(const absl::Status& cause) {
  if (over()) return;
  status_.set_error(Printable(Message(cause), 2000));
  status_.set_bad_input(absl::IsInvalidArgument(cause));
  End(v1::JOB_STATE_FAILED);
}

void RunningJob::Suspend(const absl::Status& cause) {
  status_.set_resumable(true);
  Fail(cause);
}

void RunningJob::FailForKilling(const Unit& unit) {
  if (over()) return;
  Suspend(Failure("item {} of {} (pass {}) kills every worker that runs it", unit.items.begin,
                  planner_.passes().at(unit.pass).pass.title, unit.pass));
}

void RunningJob::End(v1::JobState state) {
  if (over()) return;
  status_ = status();
  status_.mutable_definition()->clear_options();
  status_.clear_seconds_left();
  status_.set_state(state);
  running_since_.reset();
  changed_ = true;
  services_.scheduler.RemoveJob(status_.id());
}

absl::Status RunningJob::Save() {
  DRAGNET_RETURN_IF_ERROR(disk_fault_);
  if (!std::exchange(changed_, false)) return absl::OkStatus();
  if (!over() || status_.state() == v1::JOB_STATE_DONE || status_.resumable() ||
      status_.saved_at_cancel()) {
    absl::Status saved = Guarded([&] { return planner_.SaveSnapshot(); });
    if (absl::IsUnavailable(saved)) return saved;
    if (!saved.ok()) {
      status_.clear_resumable();
      status_.clear_saved_at_cancel();
      Fail(saved);
    }
  }
  NoteTime();
  return services_.store.SaveStatus(status_);
}

std::string RunningJob::Outcome() const {
  if (status_.state() == v1::JOB_STATE_CANCELLED) return "was cancelled";
  if (status_.state() == v1::JOB_STATE_FAILED) return "failed: " + status_.error();
  Json answer = Json::object();
  Guarded([&] { return job_->AnswerJson(status_.answer(), answer); }).IgnoreError();
  return fmt::format("is done after {}: {}", Duration(status_.seconds()),
                     Printable(answer.dump(-1, ' ', false, Json::error_handler_t::replace), 500));
}

v1::JobStatus RunningJob::status() const {
  v1::JobStatus status = status_;
  *status.mutable_definition() = definition_;
  if (over()) return status;
  const Progress progress = planner_.progress();
  status.set_progress(std::isfinite(progress.fraction) ? std::clamp(progress.fraction, 0.0, 1.0)
                                                       : 0);
  status.set_stage(progress.stage);
  if (progress.seconds_left && !paused()) status.set_seconds_left(*progress.seconds_left);
  if (progress.so_far != nullptr) status.mutable_so_far()->PackFrom(*progress.so_far);
  status.set_seconds(seconds());
  return status;
}

}  // namespace dragnet
