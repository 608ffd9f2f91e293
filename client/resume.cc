#include "client/resume.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <google/protobuf/util/message_differencer.h>

#include "common/line_reader.h"
#include "common/status.h"

namespace dragnet {
namespace {

// Empty if there is none.
std::string Difference(const google::protobuf::Any& stored, const google::protobuf::Any& given) {
  if (stored.type_url() != given.type_url()) return "the command";
  std::string report;
  {
    google::protobuf::util::MessageDifferencer differencer;
    differencer.ReportDifferencesToString(&report);
    differencer.Compare(stored, given);
  }
  return absl::StrReplaceAll(absl::StripAsciiWhitespace(report), {{"\n", "; "}});
}

}  // namespace

absl::StatusOr<v1::JobStatus> SubmitOrResume(Coordinator& coordinator, const Job& job,
                                             const v1::SubmitJobRequest& request,
                                             const std::string& directory) {
  DRAGNET_ASSIGN_OR_RETURN(auto jobs, coordinator.ListJobs());
  if (jobs.empty()) return coordinator.SubmitJob(request);
  DRAGNET_ASSIGN_OR_RETURN(const v1::JobStatus stored, coordinator.GetJob(jobs.back().id()));
  const google::protobuf::Any& options = stored.definition().options();
  const std::string difference = Difference(options, request.options());
  const bool continues =
      stored.definition().problem() == request.problem() && job.Continues(options);
  if (continues || difference.empty()) {
    const bool ruined = IsOver(stored.state()) && !stored.has_answer() && !stored.resumable();
    if (ruined) {
      return Failure("the search in {} cannot go on ({}): use another directory to start afresh",
                     directory,
                     stored.error().empty() ? "it was cancelled" : Printable(stored.error(), 2000));
    }
    if (!continues && !stored.resumable()) return stored;
    return coordinator.ContinueJob(stored.id(), request.options());
  }
  return BadInput("{} holds another search, '{}'. What differs: {}. Use another directory",
                  directory, Printable(stored.title()), Printable(difference, 500));
}

}  // namespace dragnet
