// The API's messages as JSON.
#pragma once

#include <google/protobuf/message.h>

#include <nlohmann/json.hpp>
#include <string_view>

#include "web/route.h"

namespace dragnet::web {

// Fields keep their names. Unlike protobuf's own mapping, and like --json, counts are numbers and
// an enum is a word, such as "running". An Any is the message that it holds, or null if this
// program does not know its type.
Json MessageJson(const google::protobuf::Message& message);

// Reads protobuf's own mapping, as grpcurl does.
absl::Status ParseMessage(std::string_view json, google::protobuf::Message& message);

// Bytes that are not UTF-8 become U+FFFD.
Response JsonResponse(const Json& value);

}  // namespace dragnet::web
