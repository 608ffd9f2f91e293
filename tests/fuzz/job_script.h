// The input of the job_messages target is a script. Each line is a verb, a space, and a message in
// protobuf's text format:
//
//   block      PutBlockRequest    a client stores a block
//   submit     SubmitJobRequest   a client submits a job
//   hello      Hello              a worker connects
//   heartbeat  Heartbeat          from that worker
//   run        Result             the worker runs its oldest unit, and these fields overwrite the
//                                 result's
//   records    ResultBatch        it reports these records for its oldest unit's first item
//   restart    GetJobRequest      the coordinator restarts, and that job is looked up
#pragma once

#include <google/protobuf/message.h>

#include <memory>
#include <string>
#include <string_view>

namespace dragnet::fuzz {

struct Step {
  std::string verb;
  std::unique_ptr<google::protobuf::Message> message;  // null if the line is no step
};

Step ParseStep(const std::string& line);
std::string PrintStep(const Step& step);

}  // namespace dragnet::fuzz
