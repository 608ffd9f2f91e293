#include "tests/fuzz/job_script.h"

#include <google/protobuf/text_format.h>

#include <algorithm>

#include "dragnet/v1/worker.pb.h"

namespace dragnet::fuzz {
namespace {

std::unique_ptr<google::protobuf::Message> MessageOfVerb(const std::string& verb) {
  if (verb == "block") return std::make_unique<v1::PutBlockRequest>();
  if (verb == "submit") return std::make_unique<v1::SubmitJobRequest>();
  if (verb == "hello") return std::make_unique<v1::Hello>();
  if (verb == "heartbeat") return std::make_unique<v1::Heartbeat>();
  if (verb == "run") return std::make_unique<v1::Result>();
  if (verb == "records") return std::make_unique<v1::ResultBatch>();
  if (verb == "restart") return std::make_unique<v1::GetJobRequest>();
  return nullptr;
}

}  // namespace

Step ParseStep(const std::string& line) {
  const size_t space = std::min(line.find(' '), line.size());
  Step step{line.substr(0, space)};
  step.message = MessageOfVerb(step.verb);
  if (step.message == nullptr) return step;
  // By way of the wire format, which refuses some of what the text format lets through.
  const google::protobuf::LogSilencer quiet;
  if (!google::protobuf::TextFormat::ParseFromString(line.substr(space), step.message.get()) ||
      !step.message->ParseFromString(step.message->SerializeAsString())) {
    step.message.reset();
  }
  return step;
}

std::string PrintStep(const Step& step) {
  google::protobuf::TextFormat::Printer printer;
  printer.SetSingleLineMode(true);
  std::string text;
  printer.PrintToString(*step.message, &text);
  return step.verb + ' ' + text;
}

}  // namespace dragnet::fuzz
