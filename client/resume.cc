#include "client/resume.h"

#include "common/line_reader.h"
#include "common/protocol.h"
#include "common/status.h"

namespace dragnet {
namespace {

bool GoesOnFrom(const v1::JobStatus& stored, const Job& job, const v1::SubmitJobRequest& request) {
  return stored.definition().problem() == request.problem() &&
         job.Continues(stored.definition().options());
}

}  // namespace

absl::Status CheckSameSearch(const v1::JobStatus& stored, const Job& job,
                             const v1::SubmitJobRequest& request, const std::string& holder) {
  // The version stays as stored: the coordinator says which build a job of another one needs.
  v1::JobDefinition asked;
  asked.set_problem(request.problem());
  asked.set_problem_version(stored.definition().problem_version());
  *asked.mutable_options() = request.options();
  if (request.has_shard()) *asked.mutable_shard() = request.shard();
  const std::string difference = DefinitionDifference(stored.definition(), asked);
  if (difference.empty() || GoesOnFrom(stored, job, request)) return absl::OkStatus();
  return BadInput("{} holds another search, '{}'. What differs: {}. Use another one", holder,
                  Printable(stored.title()), difference);
}

absl::StatusOr<v1::JobStatus> SubmitOrResume(Coordinator& coordinator, const Job& job,
                                             const v1::SubmitJobRequest& request,
                                             const std::string& directory) {
  DRAGNET_ASSIGN_OR_RETURN(auto jobs, coordinator.ListJobs());
  if (jobs.empty()) return coordinator.SubmitJob(request);
  DRAGNET_ASSIGN_OR_RETURN(const v1::JobStatus stored, coordinator.GetJob(jobs.back().id()));
  DRAGNET_RETURN_IF_ERROR(CheckSameSearch(stored, job, request, "the directory " + directory));
  const bool paused = stored.state() == v1::JOB_STATE_PAUSED;
  if (paused && !stored.error().empty()) {
    return Failure("the search in {} cannot run: {}", directory, Printable(stored.error(), 2000));
  }
  if (IsOver(stored.state()) && !stored.has_answer() && !stored.resumable()) {
    // A whole ledger is enough to plan a failed job again.
    if (stored.state() == v1::JOB_STATE_FAILED && !stored.bad_input() &&
        !stored.transient_passes()) {
      return coordinator.ResumeJob(stored.id());
    }
    return Failure("the search in {} cannot go on ({}): use another directory to start afresh",
                   directory,
                   stored.error().empty() ? "it was cancelled" : Printable(stored.error(), 2000));
  }
  if (GoesOnFrom(stored, job, request) || stored.resumable()) {
    return coordinator.ContinueJob(stored.id(), request.options());
  }
  if (paused) return coordinator.ResumeJob(stored.id());
  return stored;
}

}  // namespace dragnet
