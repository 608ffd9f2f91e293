#pragma once

#include <cstddef>
#include <memory>

#include "problems/mnk/prover/prover.h"

namespace dragnet::mnk {

// The prover's plain twin: it tries every move, and remembers answers in `memory` bytes.
std::unique_ptr<Prover> MakePlainProver(const Game& game, size_t memory);

}  // namespace dragnet::mnk
