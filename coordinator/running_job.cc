#include "coordinator/running_job.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>

#include "common/hash.h"
#include "common/line_reader.h"
#include "common/record_sorter.h"
#include "common/status.h"
#include "common/words.h"

namespace dragnet {
namespace {

// Leaves room in a 4 MiB message.
constexpr size_t kMaxRecordBytes = size_t{1} << 20;

Totals TotalsOf(const v1::Tally& tally) {
  Totals totals = {.records = tally.records(), .example = tally.example(), .nodes = tally.nodes()};
  std::copy_n(tally.counts().begin(), std::min(tally.counts_size(), kCounters),
              totals.counts.begin());
  return totals;
}

absl::Status Guarded(absl::FunctionRef<absl::Status()> step) {
  try {
    return step();
  } catch (const std::exception& exception) {
    return Failure("{}", exception.what());
  }
}

}  // namespace

std::string Ability(const std::string& problem, uint32_t version) {
  return fmt::format("{}/{}", problem, version);
}

RunningJob::RunningJob(const Surroundings& surroundings, StoredJob stored, std::unique_ptr<Job> job)
    : around_(surroundings),
      definition_(stored.status.definition()),
      definition_hash_(Sha256({definition_.SerializeAsString()})),
      simd_(std::move(stored.simd)),
      status_(std::move(stored.status)),
      job_(std::move(job)),
      planner_(job_->NewPlanner()) {
  status_.mutable_definition()->clear_options();
  around_.scheduler.AddJob(status_.id(),
                           Ability(definition_.problem(), definition_.problem_version()));
}

void RunningJob::Start() {
  changed_ = true;
  Plan([&] { return planner_->Start(*this); });
}

absl::Status RunningJob::Resume() {
  DRAGNET_ASSIGN_OR_RETURN(const std::string snapshot, around_.store.LoadSnapshot(status_.id()));
  DRAGNET_ASSIGN_OR_RETURN(const auto passes, around_.store.LoadOpenPasses(status_.id()));
  for (const auto& [id, pass] : passes) {
    PassBook book(pass.items);
    const bool stops = pass.stop_at_first_record;
    DRAGNET_RETURN_IF_ERROR(around_.store.ReadLedger(status_.id(), id, [&](const auto& entry) {
      book.Record(entry.items, stops && entry.tally.records() > 0);
      book.Measure(entry.items.size(), entry.tally.seconds());
      return absl::OkStatus();
    }));
    Track(id, pass, std::move(book));
  }
  DRAGNET_RETURN_IF_ERROR(Guarded([&] { return planner_->Resume(*this, snapshot); }));
  Plan([] { return absl::OkStatus(); });
  return absl::OkStatus();
}

bool RunningJob::Recognises(const v1::Lease& lease) const {
  auto it = passes_.find(lease.pass());
  return it != passes_.end() && it->second.fingerprint == lease.fingerprint();
}

void RunningJob::Describe(const Action& assignment, v1::Unit& unit) {
  const OpenPassInfo& info = passes_.at(assignment.unit.pass);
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
  if (!running_since_) running_since_ = around_.now;
}

v1::JobInfo RunningJob::info() const {
  v1::JobInfo info;
  info.set_id(status_.id());
  *info.mutable_definition() = definition_;
  info.set_simd(simd_);
  return info;
}

absl::StatusOr<bool> RunningJob::Accept(WorkerId worker, const std::string& worker_name,
                                        const v1::Result& result) {
  const v1::Lease& lease = result.lease();
  const Pass& pass = passes_.at(lease.pass()).pass;
  DRAGNET_RETURN_IF_ERROR(Guarded([&] { return Validate(pass, result); }));
  if (!result.error().empty()) {
    TakeError(worker, worker_name, result);
    return false;
  }
  if (!pass.transient &&
      status_.record_bytes() + result.records().size() > around_.max_record_bytes) {
    Suspend(
        Failure("its results reached the limit of {} MiB. Use --count-only where the search "
                "has it, or raise --max-results-mib",
                WithCommas(around_.max_record_bytes >> 20)));
    return false;
  }
  const Scheduler::Verdict verdict = around_.scheduler.Report(
      worker,
      {.unit = {lease.unit(), lease.job(), lease.pass(), {lease.begin(), lease.end()}},
       .finished_end = result.finished_end(),
       .final = pass.stop_at_first_record && result.tally().records() > 0,
       .seconds = result.tally().seconds()},
      around_.now);
  if (!verdict.counted) return false;
  if (verdict.complete_at) complete_[lease.pass()] = *verdict.complete_at;
  changed_ = true;
  Plan([&] { return Count(worker_name, result); });
  return true;
}

absl::Status RunningJob::Validate(const Pass& pass, const v1::Result& result) {
  const v1::Lease& lease = result.lease();
  const v1::Tally& tally = result.tally();
  const auto is_time = [](double seconds) { return std::isfinite(seconds) && seconds >= 0; };
  if (lease.begin() > result.finished_end() || result.finished_end() > lease.end() ||
      lease.end() > pass.items) {
    return BadInput("its items are not those of {}", pass.title);
  }
  if (tally.counts_size() != kCounters || tally.example().size() > kMaxRecordBytes ||
      !is_time(tally.seconds()) || !is_time(tally.core_seconds())) {
    return BadInput("its tally is malformed");
  }
  Range allowed = {lease.begin(), result.finished_end()};
  if (pass.stop_at_first_record && !allowed.empty()) allowed.begin = allowed.end - 1;
  uint64_t records = 0;
  DRAGNET_RETURN_IF_ERROR(ForEachRecord(result.records(), [&](uint64_t item, auto record) {
    if (!allowed.Contains(item)) return BadInput("a record of item {} is out of place", item);
    if (record.size() > kMaxRecordBytes) return BadInput("a record of item {} is too long", item);
    allowed.begin = item;
    if (++records > 1) return absl::OkStatus();
    const absl::Status check = job_->Check(pass.input, item, record, around_.store);
    return check.ok() ? check : BadInput("{}, item {}: {}", pass.title, item, Message(check));
  }));
  return records == tally.records() ? absl::OkStatus() : BadInput("it miscounts its records");
}

absl::Status RunningJob::Count(const std::string& worker_name, const v1::Result& result) {
  const PassId pass = result.lease().pass();
  const Range items = {result.lease().begin(), result.finished_end()};
  const std::string_view kept =
      passes_.at(pass).pass.transient ? std::string_view() : result.records();
  DRAGNET_RETURN_IF_ERROR(
      around_.store.AddResult(status_.id(), pass, {items, worker_name, result.tally()}, kept));
  DRAGNET_ASSIGN_OR_RETURN(const bool newcomer,
                           around_.store.AddContributor(status_.id(), worker_name));
  status_.set_workers(status_.workers() + newcomer);
  status_.set_units(status_.units() + 1);
  status_.set_core_seconds(status_.core_seconds() + result.tally().core_seconds());
  status_.set_record_bytes(status_.record_bytes() + kept.size());
  return planner_->OnResult(*this, pass, items, TotalsOf(result.tally()), result.records());
}

// The fault may be the worker's, such as a lack of memory, so another gets to try.
void RunningJob::TakeError(WorkerId worker, const std::string& worker_name,
                           const v1::Result& result) {
  const std::string error = Printable(result.error(), 1000);
  if (result.bad_input()) return Fail(BadInput("{}", error));
  OpenPassInfo& info = passes_.at(result.lease().pass());
  const absl::Status cause = Failure("{}, item {}, on worker {}: {}", info.pass.title,
                                     result.finished_end(), worker_name, error);
  spdlog::info("job {}: {}", status_.id(), Message(cause));
  const WorkerId first_to_fail = info.failures.emplace(result.finished_end(), worker).first->second;
  if (!around_.scheduler.Bar(worker, status_.id()) || first_to_fail != worker) Suspend(cause);
}

void RunningJob::Tick() {
  Plan([&] { return planner_->OnTick(*this); });
}

void RunningJob::Plan(absl::FunctionRef<absl::Status()> step) {
  if (over()) return;
  absl::Status status = Guarded([&] {
    DRAGNET_RETURN_IF_ERROR(step());
    return CompletePasses();
  });
  // A planner that cannot write its files is like a full disk: keep nothing, and try again.
  if (absl::IsUnavailable(status)) disk_fault_ = status;
  if (status.ok() && passes_.empty()) status = Failure("the planner has nothing left to run");
  if (!status.ok()) Fail(status);
}

absl::Status RunningJob::CompletePasses() {
  while (!complete_.empty()) {
    const auto [pass, wanted] = *complete_.begin();
    DRAGNET_ASSIGN_OR_RETURN(const Totals totals, AddUpLedger(pass, wanted));
    DRAGNET_RETURN_IF_ERROR(Retire(pass, ""));
    DRAGNET_RETURN_IF_ERROR(planner_->OnPassComplete(*this, pass, totals));
  }
  return absl::OkStatus();
}

// Totals come from the stored ledger alone, which must tile the pass. This does not trust the
// scheduler, so a fault there can fail a job but cannot change its answer.
absl::StatusOr<Totals> RunningJob::AddUpLedger(PassId pass, uint64_t wanted) {
  Totals totals;
  uint64_t next = 0;
  const auto torn = [&] { return Failure("the ledger of pass {} breaks at item {}", pass, next); };
  DRAGNET_RETURN_IF_ERROR(around_.store.ReadLedger(status_.id(), pass, [&](const auto& entry) {
    if (entry.items.begin >= wanted) return absl::OkStatus();
    if (entry.items.begin != next) return torn();
    next = entry.items.end;
    return totals.Add(TotalsOf(entry.tally)) ? absl::OkStatus()
                                             : Failure("a count does not fit in 64 bits");
  }));
  if (next != wanted) return torn();
  return totals;
}

void RunningJob::Cancel() { End(v1::JOB_STATE_CANCELLED); }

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
                  passes_.at(unit.pass).pass.title, unit.pass));
}

void RunningJob::End(v1::JobState state) {
  if (over()) return;
  status_ = status();
  status_.mutable_definition()->clear_options();
  status_.clear_seconds_left();
  status_.set_state(state);
  running_since_.reset();
  changed_ = true;
  around_.scheduler.RemoveJob(status_.id());
  passes_.clear();
  complete_.clear();
}

absl::Status RunningJob::Save() {
  DRAGNET_RETURN_IF_ERROR(disk_fault_);
  if (!std::exchange(changed_, false)) return absl::OkStatus();
  if (!over() || status_.state() == v1::JOB_STATE_DONE || status_.resumable()) {
    absl::Status saved = Guarded([&] {
      DRAGNET_ASSIGN_OR_RETURN(const std::string snapshot, planner_->Save());
      return around_.store.SaveSnapshot(status_.id(), snapshot);
    });
    if (absl::IsUnavailable(saved)) return saved;
    if (!saved.ok()) {
      status_.clear_resumable();
      Fail(saved);
    }
  }
  v1::JobStatus status = status_;
  status.set_seconds(seconds());
  return around_.store.SaveStatus(status);
}

v1::JobStatus RunningJob::status() const {
  v1::JobStatus status = status_;
  *status.mutable_definition() = definition_;
  if (over()) return status;
  Progress progress = around_.scheduler.progress(status_.id());
  if (!passes_.empty()) progress.stage = passes_.begin()->second.pass.title;
  progress = planner_->Report(progress);
  status.set_progress(std::isfinite(progress.fraction) ? std::clamp(progress.fraction, 0.0, 1.0)
                                                       : 0);
  status.set_stage(progress.stage);
  if (progress.seconds_left) status.set_seconds_left(*progress.seconds_left);
  status.set_seconds(seconds());
  return status;
}

void RunningJob::Track(PassId id, const Pass& pass, PassBook book) {
  passes_[id] = {pass, Sha256({definition_hash_, fmt::format("{} ", pass.items), pass.input})};
  if (book.complete()) {
    complete_[id] = book.wanted();
  } else {
    around_.scheduler.OpenPass(status_.id(), id, std::move(book));
  }
}

absl::StatusOr<Block> RunningJob::GetBlock(const std::string& name) {
  return around_.store.GetBlock(name);
}

absl::StatusOr<std::string> RunningJob::PutBlock(std::string_view bytes) {
  return around_.store.PutBlock(bytes);
}

absl::StatusOr<PassId> RunningJob::OpenPass(const Pass& pass) {
  if (over()) return Failure("the planner opened a pass after finishing");
  if (pass.items > kMaxItems || pass.input.size() > kMaxPassInputBytes) {
    return Failure("{} has too many items or too large an input", pass.title);
  }
  DRAGNET_ASSIGN_OR_RETURN(const PassId id, around_.store.AddPass(status_.id(), pass));
  changed_ = true;
  Track(id, pass, PassBook(pass.items));
  return id;
}

absl::Status RunningJob::ClosePass(PassId pass, std::string_view reason) {
  return passes_.contains(pass) ? Retire(pass, reason) : absl::OkStatus();
}

// `reason` is kept only for a pass that is not complete.
absl::Status RunningJob::Retire(PassId pass, std::string_view reason) {
  const bool transient = passes_.extract(pass).mapped().pass.transient;
  const auto complete = complete_.extract(pass);
  changed_ = true;
  around_.scheduler.ClosePass(status_.id(), pass);
  if (transient) return around_.store.DeletePass(status_.id(), pass);
  if (complete) return around_.store.CompletePass(status_.id(), pass, complete.mapped());
  return around_.store.ClosePass(status_.id(), pass, reason);
}

absl::Status RunningJob::ReadRecords(PassId pass, RecordVisitor visit) {
  RecordCursor cursor = {.pass = pass, .last_pass = pass, .output_only = false};
  for (;;) {
    DRAGNET_ASSIGN_OR_RETURN(const std::string page,
                             around_.store.ReadRecords(status_.id(), cursor));
    if (page.empty()) return absl::OkStatus();
    DRAGNET_RETURN_IF_ERROR(ForEachRecord(page, visit));
  }
}

absl::Status RunningJob::ReadSortedRecords(PassId pass, RecordVisitor visit) {
  RecordSorter sorter(around_.directory.spill_directory());
  DRAGNET_RETURN_IF_ERROR(
      ReadRecords(pass, [&](uint64_t /*item*/, auto record) { return sorter.Add(record); }));
  return sorter.Finish(visit);
}

absl::Status RunningJob::Emit(std::string_view record) { return StoreEmitted(record, true); }

absl::Status RunningJob::EmitAside(std::string_view record) { return StoreEmitted(record, false); }

absl::Status RunningJob::StoreEmitted(std::string_view record, bool output) {
  if (record.size() > kMaxRecordBytes) return Failure("the planner emitted too long a record");
  changed_ = true;
  status_.set_record_bytes(status_.record_bytes() + record.size());
  return around_.store.Emit(status_.id(), record, output);
}

absl::Status RunningJob::Finish(const google::protobuf::Message& answer) {
  if (over()) return absl::OkStatus();
  while (!passes_.empty()) {
    DRAGNET_RETURN_IF_ERROR(ClosePass(passes_.begin()->first, "the job has its answer"));
  }
  End(v1::JOB_STATE_DONE);
  status_.mutable_answer()->PackFrom(answer);
  status_.set_progress(1);
  status_.clear_stage();
  return absl::OkStatus();
}

double RunningJob::seconds() const {
  return status_.seconds() + (running_since_ ? around_.now - *running_since_ : 0);
}

int RunningJob::threads() const { return around_.scheduler.threads(); }

absl::StatusOr<std::filesystem::path> RunningJob::Directory() {
  return around_.directory.JobDirectory(status_.id());
}

}  // namespace dragnet
