// JSON from text. The parser is compiled here alone, since that takes seconds.
#pragma once

#include <climits>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace dragnet {

using Json = nlohmann::ordered_json;

// A discarded value if the text is not JSON. Whatever is nested more deeply than `deepest` is left
// out: it would overflow the stack of code that copies or prints it.
Json ParseJson(std::string_view text, int deepest = INT_MAX);

}  // namespace dragnet
