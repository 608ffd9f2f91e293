#include "client/search/search.h"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <nlohmann/json.hpp>
#include <set>

#include "client/cluster/remote_jobs.h"
#include "client/console/signals.h"
#include "client/console/terminal.h"
#include "client/search/certificate_file.h"
#include "client/search/estimate_report.h"
#include "client/search/local_workers.h"
#include "client/search/report.h"
#include "client/search/resume.h"
#include "common/problem/definition.h"
#include "common/problem/shard_job.h"
#include "common/util/atomic_file.h"
#include "common/util/hash.h"
#include "common/util/log.h"
#include "common/util/printable.h"
#include "common/util/program.h"
#include "common/util/status.h"
#include "common/util/words.h"

namespace dragnet {
namespace {

// One run of a search command. The coordinator, near or far, is opened only when it is first
// needed, so that bad usage is reported at once.
class SearchRun : private BlockWriter {
 public:
  SearchRun(const Problems& problems, const Problem& problem, const SearchFlags& flags)
      : problems_(problems), problem_(problem), flags_(flags) {}

  absl::Status Run(const SearchAction& action) {
    if (sharded()) DRAGNET_RETURN_IF_ERROR(ChooseShard());
    DRAGNET_RETURN_IF_ERROR(ChooseWhere());
    if (!flags_.output.empty()) DRAGNET_RETURN_IF_ERROR(AtomicFile::CheckWritable(flags_.output));
    SearchContext context = {
        .blocks = *this,
        .records_wanted = !flags_.output.empty() || remote_.has_value() || !flags_.state.empty(),
        .output = sharded() ? "" : flags_.output,
        .detached = flags_.detach,
        .sharded = sharded(),
        .simd = simd_,
        .warn = [](std::string_view message) { LogWarning("{}", Printable(message, 2000)); },
        .on_cluster = remote_.has_value()};
    DRAGNET_ASSIGN_OR_RETURN(request_, action(context));
    DRAGNET_RETURN_IF_ERROR(CheckFiles());
    DRAGNET_RETURN_IF_ERROR(OpenJob());
    if (sharded() && flags_.output.empty() && !flags_.estimate) return WriteShardCertificate();
    DRAGNET_RETURN_IF_ERROR(OpenCoordinator());
    if (flags_.estimate) {
      return ReportEstimate(
          *job_, {simd_, flags_.compute.Threads(), local_, problem_.runs_programs()}, flags_.json);
    }

    const SignalScope scope;
    // Workers join first, so that all of them share the job from its start.
    DRAGNET_ASSIGN_OR_RETURN(std::unique_ptr<LocalWorkers> workers, StartWorkers());
    DRAGNET_ASSIGN_OR_RETURN(const v1::JobStatus submitted, Submit());
    if (flags_.detach) return Print(fmt::format("{}\n", submitted.id()));
    const absl::StatusOr<v1::JobStatus> status = AwaitJob(*api_, submitted.id(), [&] {
      DRAGNET_RETURN_IF_ERROR(FollowEmitted(submitted.id()));
      return workers != nullptr ? workers->Check() : absl::OkStatus();
    });
    workers.reset();
    if (!status.ok() && CaughtSignal() != 0) ExplainInterruption(submitted.id());
    DRAGNET_RETURN_IF_ERROR(status.status());
    if (request_.prove) {
      DRAGNET_RETURN_IF_ERROR(
          Prove(sharded() ? google::protobuf::Any() : status->answer()).status());
    }
    const ReportOptions report = Reporting();
    if (sharded()) return ReportShard(*api_, *job_, *status, input_blocks_, report);
    if (request_.replaces_report.empty()) {
      DRAGNET_RETURN_IF_ERROR(ReportJob(*api_, *job_, *status, report));
    }
    return request_.on_done ? CallOnDone(*status) : absl::OkStatus();
  }

 private:
  bool sharded() const { return !flags_.shard.empty(); }

  absl::Status ChooseShard() {
    DRAGNET_ASSIGN_OR_RETURN(*submission_.mutable_shard(), ParseShard(flags_.shard));
    if (flags_.endpoint.any() || flags_.detach) {
      return BadInput(
          "--shard runs with no coordinator: leave out --coordinator, --access and --detach");
    }
    return absl::OkStatus();
  }

  absl::Status CheckFiles() const {
    if (flags_.estimate) return absl::OkStatus();
    if (!request_.replaces_report.empty() && (flags_.json || flags_.detach)) {
      return BadInput("{} cannot be combined with --json or --detach", request_.replaces_report);
    }
    const std::string& certificate = request_.certificate;
    const bool terminal = isatty(STDOUT_FILENO) != 0;
    if (sharded() &&
        (flags_.output.empty() ? certificate.empty() : flags_.output == "-" && terminal)) {
      return BadInput("--shard needs --output FILE, for `dragnet merge` to read");
    }
    if (certificate.empty()) return absl::OkStatus();
    if (flags_.detach)
      return BadInput("--detach does not wait to write --certificate: use --certify");
    if (certificate == "-" && terminal) return BadInput("--certificate - needs a pipe or a file");
    if (IsSamePath(certificate, flags_.output))
      return BadInput("--certificate needs a file of its own");
    if (sharded() && flags_.output.empty() && (flags_.local_workers || !flags_.state.empty())) {
      return BadInput("--state and --local-workers do nothing for a shard with only --certificate");
    }
    return AtomicFile::CheckWritable(certificate);
  }

  ReportOptions Reporting() const {
    return {flags_.json, flags_.output, flags_.pictures, remote_ || flags_.local_workers,
            request_.certificate == "-"};
  }

  // Returns the number of parts that it wrote.
  absl::StatusOr<uint64_t> Prove(const google::protobuf::Any& answer) const {
    DRAGNET_ASSIGN_OR_RETURN(const std::unique_ptr<Proof> proof, request_.prove(answer));
    const v1::Shard& shard = submission_.shard();
    return WriteCertificate(*proof, {request_.certificate, shard.index(),
                                     std::max(shard.count(), 1U), simd_, flags_.compute.Threads()});
  }

  // With no --output to merge, the search itself need not run.
  absl::Status WriteShardCertificate() const {
    DRAGNET_ASSIGN_OR_RETURN(const uint64_t parts, Prove({}));
    const v1::Shard& shard = submission_.shard();
    return PrintAnswer(
        flags_.json
            ? JsonLine({{"shard", shard.index()}, {"shards", shard.count()}, {"parts", parts}})
            : fmt::format("Wrote {} of the certificate, for {}.\n", Counted(parts, "part"),
                          job_->title()),
        Reporting());
  }

  absl::Status ChooseWhere() {
    const bool here = flags_.local_workers || !flags_.state.empty() || sharded();
    if (flags_.endpoint.any() && here) {
      return BadInput(
          "--coordinator and --access cannot be combined with --state or --local-workers");
    }
    const Endpoint endpoint = flags_.endpoint.WithEnvironment();
    if (!here && !flags_.estimate && !(endpoint.coordinator + endpoint.access_file).empty()) {
      DRAGNET_RETURN_IF_ERROR(endpoint.Resolve().status());
      remote_ = endpoint;
    }
    if (flags_.detach && !remote_ && !flags_.estimate) {
      return BadInput(
          "--detach needs a coordinator to leave the job with: add --coordinator HOST:PORT");
    }
    if ((flags_.priority || !flags_.request_id.empty()) && !remote_ && !flags_.estimate) {
      return BadInput("{} is for a job on a coordinator: add --coordinator HOST:PORT",
                      flags_.priority ? "--priority" : "--request-id");
    }
    if (flags_.continued && !remote_) {
      return BadInput(
          "--continue is for a job on a coordinator: add --coordinator HOST:PORT. With --state, "
          "the same command goes on by itself");
    }
    if (flags_.continued && !flags_.request_id.empty()) {
      return BadInput("--continue makes no new job, so it takes no --request-id");
    }
    if (flags_.json && flags_.output == "-") {
      return BadInput("--json and --output - cannot share standard output: name a file");
    }
    if (flags_.detach && !flags_.output.empty()) {
      return BadInput(
          "--detach does not wait to write --output: use `dragnet jobs results ID` later");
    }
    if (remote_ && flags_.limits.max_results_mib) {
      return BadInput("on a cluster, give --max-results-mib to `dragnet coordinator`");
    }
    if (remote_ && flags_.compute.threads) {
      LogWarning("--threads has no effect on a cluster: give it to `dragnet worker`");
    }
    const absl::StatusOr<SimdLevel> level = flags_.compute.Level();
    simd_ = level.value_or(BestSimdLevel());
    return remote_ ? absl::OkStatus() : level.status();  // workers may have a better CPU
  }

  absl::Status OpenJob() {
    submission_.set_problem(problem_.name());
    submission_.mutable_options()->PackFrom(*request_.options);
    DRAGNET_ASSIGN_OR_RETURN(job_, problem_.Open(DefinitionOf(submission_, problem_).options()));
    if (sharded()) {
      DRAGNET_ASSIGN_OR_RETURN(job_, NewShardJob(std::move(job_), submission_.shard()));
      if (request_.on_done) {
        return BadInput(
            "a shard has only part of the answer, so it can write no file but --output");
      }
    } else if (!flags_.output.empty() && !job_->keeps_output()) {
      return BadInput("{} has no results for --output: its answer goes to standard output",
                      job_->title());
    }
    return absl::OkStatus();
  }

  absl::Status OpenCoordinator() {
    if (api_ != nullptr) return absl::OkStatus();
    if (remote_) {
      DRAGNET_ASSIGN_OR_RETURN(api_, ConnectToCoordinator(*remote_));
      return absl::OkStatus();
    }
#if defined(__GLIBC__)
    // With a heap of their own, the threads that mostly wait could not reuse the others' buffers.
    mallopt(M_ARENA_MAX, flags_.compute.Threads());
#endif
    CoordinatorOptions options = {.state = flags_.estimate ? "" : flags_.state};
    flags_.limits.Apply(options.core);
    options.core.accept_other_builds = flags_.accept_other_builds;
    options.core.programs = ProgramJobs::kOnRequest;
    if (!flags_.local_workers) options.core.lease_seconds = kInProcessLeaseSeconds;
    DRAGNET_ASSIGN_OR_RETURN(auto coordinator, Coordinator::Start(problems_, options));
    local_ = coordinator.get();
    api_ = std::move(coordinator);
    return absl::OkStatus();
  }

  absl::StatusOr<std::string> PutBlock(std::string_view bytes) override {
    DRAGNET_RETURN_IF_ERROR(OpenCoordinator());
    DRAGNET_ASSIGN_OR_RETURN(std::string name, api_->PutBlock(bytes));
    input_blocks_.insert(name);
    return name;
  }

  absl::StatusOr<v1::JobStatus> Submit() {
    if (!flags_.state.empty()) {
      return SubmitOrResume(*local_, problems_, *job_, submission_, flags_.state,
                            flags_.accept_other_builds);
    }
    if (flags_.continued) {
      absl::StatusOr<v1::JobStatus> status = ContinueJob(*api_, *flags_.continued, submission_);
      if (!status.ok() || !flags_.priority || IsOver(status->state())) return status;
      return api_->SetPriority(status->id(), static_cast<int>(*flags_.priority));
    }
    if (remote_) {
      submission_.set_request_id(flags_.request_id.empty() ? RandomHex(16) : flags_.request_id);
      submission_.set_simd(flags_.compute.simd);
      submission_.set_priority(static_cast<int32_t>(flags_.priority.value_or(0)));
      if (problem_.pins_build()) submission_.set_program_sha256(ProgramHash());
      submission_.set_accept_other_builds(flags_.accept_other_builds);
    }
    DRAGNET_ASSIGN_OR_RETURN(v1::JobStatus status, SubmitOrShip());
    if (!flags_.request_id.empty() && status.resumable()) return api_->ResumeJob(status.id());
    return status;
  }

  // A user's own program goes with its job to a coordinator that lacks the problem.
  absl::StatusOr<v1::JobStatus> SubmitOrShip() {
    absl::StatusOr<v1::JobStatus> refused = api_->SubmitJob(submission_);
    if (!IsUnknownProblem(refused.status())) return refused;
    const auto carrier = problem_.Ship(*submission_.mutable_options(), *api_, *api_);
    if (absl::IsUnimplemented(carrier.status())) return refused;
    DRAGNET_ASSIGN_OR_RETURN(*submission_.mutable_problem(), carrier);
    absl::StatusOr<v1::JobStatus> shipped = api_->SubmitJob(submission_);
    return IsUnknownProblem(shipped.status()) ? refused : shipped;
  }

  absl::StatusOr<std::unique_ptr<LocalWorkers>> StartWorkers() {
    if (remote_) return nullptr;
    WorkerOptions options = {.threads = flags_.compute.Threads(), .simd = simd_};
    options.hash_program = sharded() || !flags_.state.empty();
    options.check_blocks = flags_.local_workers.has_value();
    options.allow_programs = options.show_logs = problem_.runs_programs();
    if (!flags_.local_workers) return StartWorkerThreads(*local_, problems_, options);
    const auto count = static_cast<int>(*flags_.local_workers);
    if (!flags_.compute.threads) options.threads = std::max(1, options.threads / count);
    return StartWorkerProcesses(*local_, count, options);
  }

  absl::Status FollowEmitted(uint64_t id) {
    if (!request_.on_emitted) return absl::OkStatus();
    return api_->ReadEmitted(id, emitted_seen_, [&](std::string_view record) {
      ++emitted_seen_;
      return request_.on_emitted(record);
    });
  }

  absl::Status CallOnDone(const v1::JobStatus& status) {
    v1::ReadResultsRequest request;
    request.set_id(status.id());
    return request_.on_done(status.answer(),
                            [&](auto visit) { return api_->ReadRawResults(request, visit); });
  }

  // --output is written whole or not at all, and after a hang-up nobody sees what is printed.
  absl::Status SaveBesideOutput(uint64_t id) {
    const bool is_file = !std::filesystem::is_other(flags_.output) && flags_.output != "-";
    if (flags_.output.empty() || !is_file) return absl::OkStatus();
    const std::string path = flags_.output + ".partial";
    DRAGNET_RETURN_IF_ERROR(WriteResults(*api_, id, /*partial=*/true, path));
    LogWarning("the finds so far are in {}", Printable(path, 1000));
    return absl::OkStatus();
  }

  void ExplainInterruption(uint64_t id) {
    if (remote_) return ExplainDetached(id, *remote_);
    // A job that reports finds as it goes is meant to be interrupted, and should lose none.
    if (request_.on_emitted) {
      absl::Status saved = FollowEmitted(id);
      saved.Update(SaveBesideOutput(id));
      if (job_->prints_records())
        saved.Update(PrintRecords(*api_, *job_, id, /*partial=*/true, flags_.json));
      if (!saved.ok()) LogError("{}", Message(saved));
    }
    if (!flags_.state.empty()) fmt::print(stderr, "\nThe same command resumes from here.\n");
  }

  const Problems& problems_;
  const Problem& problem_;
  const SearchFlags& flags_;
  std::optional<Endpoint> remote_;
  SimdLevel simd_ = SimdLevel::kPlain;
  JobRequest request_;
  v1::SubmitJobRequest submission_;
  std::unique_ptr<Job> job_;
  std::unique_ptr<JobsApi> api_;
  Coordinator* local_ = nullptr;  // api_, when it is in this process
  std::set<std::string> input_blocks_;
  uint64_t emitted_seen_ = 0;
};

}  // namespace

void SearchFlags::Declare(Command& command) {
  command.Flag("--json", json, "Print the answer as JSON");
  command.Text("--output", output, "Write the results to this file, whole or not at all");
  command.Flag("--pictures", pictures, "Draw the answer as for a terminal, even into a pipe");
  command.Flag("--estimate", estimate, "Sample the search and print its cost, without running it");
  compute.Declare(command);
  command.Text("--state", state, "Checkpoint to this directory; the same command resumes");
  command.Integer("--local-workers", local_workers, 1, 1024,
                  "Run on a private coordinator and this many worker processes");
  endpoint.Declare(command);
  command.Flag("--detach", detach, "Print the job's id and leave it running on the coordinator");
  command.Integer("--priority", priority, -kMaxPriority, kMaxPriority,
                  "On a coordinator, jobs of higher priority get workers first (default 0)");
  command.Text("--request-id", request_id,
               "On a coordinator, repeating this id gets the same job and not a new one");
  command.Integer("--continue", continued, 1, std::numeric_limits<int64_t>::max(),
                  "On a coordinator, go on with the hunt that has this job id");
  command.Text("--shard", shard,
               "I/N: run part I (from 0) of N, and write it to --output for merge");
  limits.Declare(command);
}

absl::Status RunSearch(const Problems& problems, const Problem& problem, const SearchAction& action,
                       const SearchFlags& flags) {
  return SearchRun(problems, problem, flags).Run(action);
}

}  // namespace dragnet
