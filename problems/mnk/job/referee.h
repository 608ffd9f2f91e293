// A second opinion on a finding, for audits. A fresh run of the item may assume the same lemmas as
// the first did, and may rightly stop short of a verdict, so comparing the two is not enough.
#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "problems/mnk/prover/prover.h"

namespace dragnet::mnk {

// Tries each claim of `finding` again on `referee`, which must have assumed nothing: its lemmas,
// its verdict and move, and that the moves it did not leave open fail. An error if one is proved
// false, there or by `fresh`. A claim that is still in doubt once about `nodes` are spent passes.
absl::Status Retry(Prover& referee, const Question& question, const Finding& finding,
                   const Finding& fresh, uint64_t nodes);

}  // namespace dragnet::mnk
