#pragma once

#include <memory>

#include "common/simd/level.h"
#include "problems/mnk/prover/prover.h"
#include "problems/mnk/prover/zero_pages.h"

namespace dragnet::mnk {

DRAGNET_SIMD_DECLARE(std::unique_ptr<Prover> MakeFastProver(const Game& game, const Rules& rules,
                                                            ZeroPages table_memory))

}  // namespace dragnet::mnk
