
#include <absl/strings/ascii.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "client/cluster/remote_jobs.h"
#include "client/commands/commands.h"
#include "client/console/flags.h"
#include "client/console/signals.h"
#include "client/console/terminal.h"
#include "client/search/report.h"
#include "common/problem/definition.h"
#include "common/util/atomic_file.h"
#include "common/util/log.h"
#include "common/util/printable.h"
#include "common/util/status.h"
#include "common/util/words.h"

namespace dragnet {
namespace {

struct ClusterCall {
  const Problems& problems;
  EndpointFlags endpoint;
  std::optional<int64_t> id;
  std::optional<int64_t> priority;
  bool json = false;
  bool partial = false;
  bool saved = false;
  bool lost = false;
  std::string output;
};

std::string Percent(double fraction) {
  return fmt::format("{:.1f}%", std::floor(fraction * 1000) / 10);
}

std::string SubmittedAt(const v1::JobStatus& job) { return UtcTime(job.submitted().seconds()); }

Json StatusJson(const v1::JobStatus& job) {
  Json object = {{"job", std::to_string(job.id())},
                 {"problem", job.definition().problem()},
                 {"title", job.title()},
                 {"state", StateName(job.state())},
                 {"progress", job.progress()},
                 {"stage", job.stage()},
                 {"submitted", SubmittedAt(job)},
                 {"seconds", job.seconds()},
                 {"seconds_left", job.has_seconds_left() ? Json(job.seconds_left()) : Json()},
                 {"core_seconds", job.core_seconds()},
                 {"units", job.units()},
                 {"workers", job.workers()},
                 {"priority", job.priority()},
                 {"repairs", job.repairs_size()}};
  if (!job.error().empty()) object["error"] = job.error();
  if (!job.waiting().empty()) object["waiting"] = job.waiting();
  for (const v1::RunningCase& running : job.running()) {
    object["running"].push_back(
        {{"case", running.number()}, {"seconds", running.seconds()}, {"worker", running.worker()}});
  }
  if (!job.commit().empty()) object["commit"] = job.commit();
  if (!job.program_sha256().empty()) object["program_sha256"] = job.program_sha256();
  return object;
}

absl::Status ListJobs(JobsApi& api, const ClusterCall& call) {
  DRAGNET_ASSIGN_OR_RETURN(const auto jobs, api.ListJobs());
  std::vector<std::vector<std::string>> rows = {{"JOB", "STATE", "PROGRESS", "TIME", "SEARCH"}};
  std::string lines;
  for (const v1::JobStatus& job : jobs) {
    rows.push_back({std::to_string(job.id()), StateName(job.state()), Percent(job.progress()),
                    Duration(job.seconds()), job.title()});
    if (!job.waiting().empty()) rows.back().back() += " (waiting: " + job.waiting() + ")";
    if (job.has_answer() && !job.error().empty()) rows.back().back() += " (some cases failed)";
    lines += JsonLine(StatusJson(job));
  }
  return Print(call.json ? lines : Table(rows));
}

absl::Status ShowJob(JobsApi& api, const ClusterCall& call) {
  DRAGNET_ASSIGN_OR_RETURN(const v1::JobStatus status, api.GetJob(*call.id));
  // A client without the job's problem can still show all but the answer.
  const auto job = OpenToRead(call.problems, status.definition());
  const bool answered = job.ok() && status.has_answer();
  if (call.json) {
    Json object = StatusJson(status);
    if (answered) DRAGNET_RETURN_IF_ERROR((*job)->AnswerJson(status.answer(), object["answer"]));
    return Print(JsonLine(object));
  }
  std::vector<std::vector<std::string>> rows = {
      {"job", std::to_string(status.id())},
      {"search", status.title()},
      {"state", StateName(status.state())},
      {"progress", std::string(absl::StripAsciiWhitespace(ProgressLine(status, 0)))},
      {"submitted", SubmittedAt(status)},
      {"time", Duration(status.seconds())},
      {"core time", Duration(status.core_seconds())},
      {"work", Counted(status.units(), "unit") + " from " + Counted(status.workers(), "worker")}};
  for (const v1::RunningCase& running : status.running()) {
    rows.push_back({"running", fmt::format("case {}, for {} on {}", running.number(),
                                           Duration(running.seconds()), running.worker())});
  }
  if (status.priority() != 0) rows.push_back({"priority", std::to_string(status.priority())});
  if (status.repairs_size() > 0) rows.push_back({"repairs", std::to_string(status.repairs_size())});
  if (!status.error().empty()) rows.push_back({"error", status.error()});
  if (!answered) return Print(Table(rows));
  DRAGNET_ASSIGN_OR_RETURN(const std::string answer, (*job)->AnswerText(status.answer(), {}));
  return Print(Table(rows) + '\n' + answer);
}

absl::Status WatchJob(JobsApi& api, const ClusterCall& call) {
  if (!call.output.empty()) DRAGNET_RETURN_IF_ERROR(AtomicFile::CheckWritable(call.output));
  const SignalScope scope;
  const auto status = AwaitJob(api, *call.id, [] { return absl::OkStatus(); });
  if (CaughtSignal() != 0) ExplainDetached(*call.id, call.endpoint.WithEnvironment());
  DRAGNET_RETURN_IF_ERROR(status.status());
  DRAGNET_ASSIGN_OR_RETURN(const auto job, OpenToRead(call.problems, status->definition()));
  return ReportJob(api, *job, *status,
                   {.json = call.json, .output = call.output, .on_coordinator = true});
}

absl::Status WriteSaved(JobsApi& api, const ClusterCall& call, const v1::JobStatus& status) {
  DRAGNET_ASSIGN_OR_RETURN(const auto job, OpenToRead(call.problems, status.definition()));
  DRAGNET_ASSIGN_OR_RETURN(const auto file,
                           AtomicFile::Create(call.output.empty() ? "-" : call.output));
  DRAGNET_RETURN_IF_ERROR(api.ReadEmitted(status.id(), 0, [&](std::string_view record) {
    if (!call.json || !call.output.empty()) return file->Write(job->RecordLine(record) + '\n');
    Json object = Json::object();
    job->RecordJson(record, object);
    return file->Write(JsonLine(object));
  }));
  return file->Commit();
}

absl::Status JobResults(JobsApi& api, const ClusterCall& call) {
  DRAGNET_ASSIGN_OR_RETURN(const v1::JobStatus status, api.GetJob(*call.id));
  if (call.saved) return WriteSaved(api, call, status);
  if (status.has_answer() && !status.error().empty()) {
    LogWarning("these results are not whole: {}", Printable(status.error(), 2000));
  }
  if (call.json && call.output.empty()) {
    DRAGNET_ASSIGN_OR_RETURN(const auto job, OpenToRead(call.problems, status.definition()));
    return PrintRecords(api, *job, *call.id, call.partial, /*json=*/true);
  }
  return WriteResults(api, *call.id, call.partial, call.output.empty() ? "-" : call.output);
}

absl::Status CancelJob(JobsApi& api, const ClusterCall& call) {
  DRAGNET_ASSIGN_OR_RETURN(const v1::JobStatus status, api.CancelJob(*call.id));
  if (call.json) return Print(JsonLine(StatusJson(status)));
  return Print(
      status.state() == v1::JOB_STATE_CANCELLED
          ? fmt::format("Job {} is cancelled.\n", status.id())
          : fmt::format("Job {} was already over: {}.\n", status.id(), StateName(status.state())));
}

absl::Status Confirm(const absl::StatusOr<v1::JobStatus>& status, const ClusterCall& call,
                     const std::string& news) {
  DRAGNET_RETURN_IF_ERROR(status.status());
  return Print(call.json ? JsonLine(StatusJson(*status))
                         : fmt::format("Job {} {}.\n", status->id(), news));
}

absl::Status PauseJob(JobsApi& api, const ClusterCall& call) {
  return Confirm(api.PauseJob(*call.id), call, "is paused");
}

absl::Status ResumeJob(JobsApi& api, const ClusterCall& call) {
  return Confirm(api.ResumeJob(*call.id), call, "goes on");
}

absl::Status DeleteJob(JobsApi& api, const ClusterCall& call) {
  return Confirm(api.DeleteJob(*call.id), call, "is deleted");
}

absl::Status SetPriority(JobsApi& api, const ClusterCall& call) {
  return Confirm(api.SetPriority(*call.id, static_cast<int>(*call.priority)), call,
                 fmt::format("has priority {}", *call.priority));
}

absl::Status ListWorkers(JobsApi& api, const ClusterCall& call) {
  DRAGNET_ASSIGN_OR_RETURN(const auto workers, api.ListWorkers(call.lost || !call.json));
  std::vector<std::vector<std::string>> rows = {
      {"WORKER", "THREADS", "SIMD", "RELEASE", "IN HAND", "DONE", "CORE TIME", "LAST HEARD"}};
  std::string lines;
  for (const v1::WorkerStatus& worker : workers) {
    rows.push_back({worker.name(), std::to_string(worker.threads()), worker.simd(),
                    worker.release(), std::to_string(worker.units_in_hand()),
                    WithCommas(worker.units_done()), Duration(worker.core_seconds()),
                    Duration(std::floor(worker.seconds_since_heard())) + " ago"});
    if (worker.lost()) rows.back().back() += " (lost)";
    lines += JsonLine({{"name", worker.name()},
                       {"threads", worker.threads()},
                       {"simd", worker.simd()},
                       {"release", worker.release()},
                       {"units_in_hand", worker.units_in_hand()},
                       {"units_done", worker.units_done()},
                       {"core_seconds", worker.core_seconds()},
                       {"seconds_since_heard", worker.seconds_since_heard()},
                       {"lost", worker.lost()}});
  }
  return Print(call.json ? lines : Table(rows));
}

struct ClusterCommand {
  std::string name;
  std::string summary;
  std::string example;
  absl::Status (*run)(JobsApi&, const ClusterCall&);
  bool takes_id = false;
  bool takes_output = false;
  bool takes_partial = false;
  bool takes_priority = false;
  bool takes_lost = false;
};

void Add(BuiltinCommand& parent, const Problems& problems, const ClusterCommand& spec) {
  const auto call = std::make_shared<ClusterCall>(ClusterCall{problems});
  BuiltinCommand& command = parent.Subcommand(spec.name, spec.summary, "  " + spec.example);
  if (spec.takes_id) {
    command.Integer("ID", call->id, 1, INT64_MAX, "The job's id");
    command.Require("ID");
  }
  if (spec.takes_priority) {
    command.Integer("PRIORITY", call->priority, -kMaxPriority, kMaxPriority,
                    "Workers go to the highest; a job starts with 0");
    command.Require("PRIORITY");
  }
  if (spec.takes_output) {
    command.Text("--output", call->output, "Write the results to this file, whole or not at all");
  }
  if (spec.takes_partial) {
    command.Flag("--partial", call->partial, "Read a job that is not done");
    command.Flag("--saved", call->saved, "Read all that a hunt has saved on the way");
  }
  if (spec.takes_lost) command.Flag("--lost", call->lost, "With --json, list lost workers too");
  command.Flag("--json", call->json, "Print JSON");
  call->endpoint.Declare(command);
  command.OnRun([call, run = spec.run]() -> absl::Status {
    DRAGNET_ASSIGN_OR_RETURN(const auto api,
                             ConnectToCoordinator(call->endpoint.WithEnvironment()));
    absl::Status status = run(*api, *call);
    if (!absl::IsNotFound(status)) return status;
    return BadInput("{}; `dragnet jobs list` shows those that there are", Message(status));
  });
}

}  // namespace

void AddClusterCommands(BuiltinCommand& root, const Problems& problems) {
  BuiltinCommand& jobs =
      root.Subcommand("jobs", "Follow, steer and audit a coordinator's jobs",
                      "  dragnet jobs list\n  dragnet jobs watch 3 --access state/client.access");
  Add(jobs, problems, {"list", "List every job", "dragnet jobs list --json", ListJobs});
  Add(jobs, problems,
      {"show", "Show a job's state and progress", "dragnet jobs show 3", ShowJob, true});
  Add(jobs, problems,
      {"watch", "Wait for a job, then print its answer", "dragnet jobs watch 3 --output found.txt",
       WatchJob, true, true});
  Add(jobs, problems,
      {"results", "Print what --output would have held", "dragnet jobs results 3 --partial",
       JobResults, true, true, true});
  Add(jobs, problems, {"cancel", "Stop a job for good", "dragnet jobs cancel 3", CancelJob, true});
  Add(jobs, problems,
      {"pause", "Give a job no workers for now", "dragnet jobs pause 3", PauseJob, true});
  Add(jobs, problems,
      {"resume", "Run on a job that was paused or failed, or retry its failed cases",
       "dragnet jobs resume 3", ResumeJob, true});
  Add(jobs, problems,
      {"delete", "Remove a job that is over, with its results", "dragnet jobs delete 3", DeleteJob,
       true});
  Add(jobs, problems,
      {.name = "priority",
       .summary = "Put a job ahead of others, or behind",
       .example = "dragnet jobs priority 3 5",
       .run = SetPriority,
       .takes_id = true,
       .takes_priority = true});
  AddJobsAuditCommand(jobs, problems);
  AddJobsLogCommand(jobs, problems);

  BuiltinCommand& workers =
      root.Subcommand("workers", "Look at a coordinator's workers", "  dragnet workers list");
  Add(workers, problems,
      {.name = "list",
       .summary = "List the connected workers, and those lost of late",
       .example = "dragnet workers list --json",
       .run = ListWorkers,
       .takes_lost = true});

  AddAuditCommand(root, problems);
  AddBackupCommand(root);
}

}  // namespace dragnet
