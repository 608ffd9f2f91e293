#pragma once

#include <absl/status/status.h>

#include <iosfwd>

#include "common/line_reader.h"
#include "problems/queens/search.h"

namespace dragnet::queens {

// Checks every placement in a file, in bounded memory. It writes each line that fails or repeats
// another, and then a summary. The result is InvalidArgument if any line could not be read, and
// otherwise an error if any failed.
absl::Status Verify(const Question& question, LineReader& reader, bool json, std::ostream& out);

}  // namespace dragnet::queens
