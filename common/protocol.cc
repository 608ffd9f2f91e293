#include "common/protocol.h"

#include "common/status.h"
#include "dragnet/v1/jobs.pb.h"

namespace dragnet {

std::string_view Release() { return DRAGNET_RELEASE; }

absl::Status RefuseUnknownOptions(const google::protobuf::Any& options) {
  const std::string type = options.type_url().substr(options.type_url().rfind('/') + 1);
  const auto* descriptor =
      google::protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(type);
  if (descriptor == nullptr)
    return BadInput("release {} has no options of type '{}'", Release(), type);
  const std::unique_ptr<google::protobuf::Message> message(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(descriptor)->New());
  DRAGNET_RETURN_IF_ERROR(Unpack(options, *message));
  const size_t size = message->ByteSizeLong();
  message->DiscardUnknownFields();
  if (message->ByteSizeLong() == size) return absl::OkStatus();
  return BadInput("{} has a field that release {} does not know: use a later one", type, Release());
}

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
  // A failure, not bad input: a build that knows the field can run the job.
  if (const absl::Status known = RefuseUnknownOptions(definition.options()); !known.ok()) {
    return Failure("{}", Message(known));
  }
  return problem->Open(definition.options());
}

}  // namespace dragnet
