#include "common/protocol.h"

#include "common/status.h"
#include "dragnet/v1/jobs.pb.h"

namespace dragnet {

std::string_view Release() { return DRAGNET_RELEASE; }

absl::StatusOr<std::unique_ptr<Job>> OpenToRead(const Problems& problems,
                                                const v1::JobDefinition& definition) {
  DRAGNET_ASSIGN_OR_RETURN(const Problem* problem, FindProblem(problems, definition.problem()));
  return problem->Open(definition.options());
}

absl::StatusOr<std::unique_ptr<Job>> OpenToRun(const Problems& problems,
                                               const v1::JobDefinition& definition) {
  DRAGNET_ASSIGN_OR_RETURN(const Problem* problem, FindProblem(problems, definition.problem()));
  if (problem->version() != definition.problem_version()) {
    return Failure("it needs a build with version {} of {}, and this one has version {}",
                   definition.problem_version(), problem->name(), problem->version());
  }
  return problem->Open(definition.options());
}

}  // namespace dragnet
