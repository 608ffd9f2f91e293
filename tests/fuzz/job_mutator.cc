// Drops, repeats or changes one step of a job script.
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <vector>

#include "tests/fuzz/job_script.h"
#include "tests/fuzz/mutator.h"

namespace dragnet::fuzz {

std::string MutateInput(const std::string& input, Mutator& mutator) {
  std::vector<std::string> lines = absl::StrSplit(input, '\n', absl::SkipEmpty());
  if (lines.empty()) return "submit";
  const auto line = lines.begin() + mutator.Below(lines.size());
  const Step step = ParseStep(*line);
  if (step.message == nullptr || mutator.Below(16) == 0) {
    lines.erase(line);
  } else if (mutator.Below(16) == 0) {
    const std::string copy = *line;
    lines.insert(lines.begin() + mutator.Below(lines.size() + 1), copy);
  } else {
    mutator.MutateMessage(*step.message);
    *line = PrintStep(step);
  }
  return absl::StrJoin(lines, "\n");
}

}  // namespace dragnet::fuzz
