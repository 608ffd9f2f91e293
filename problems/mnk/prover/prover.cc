#include "problems/mnk/prover/prover.h"

#include <utility>

#include "problems/mnk/prover/fast_prover.h"
#include "problems/mnk/prover/plain_prover.h"
#include "problems/mnk/prover/zero_pages.h"

namespace dragnet::mnk {

Question Question::After(int move) const {
  if (move == kOnlyBlock) return {position, attacker, true};
  return {position.After(move), attacker, blocking_only};
}

absl::StatusOr<std::unique_ptr<Prover>> Prover::Create(const Game& game,
                                                       const ProverOptions& options) {
  if (options.level == SimdLevel::kPlain) return MakePlainProver(game, options.memory);
  absl::StatusOr<ZeroPages> pages = ZeroPages::Reserve(options.memory);
  if (!pages.ok()) return pages.status();
  return DRAGNET_SIMD_SELECT(options.level, MakeFastProver)(game, options.rules, *std::move(pages));
}

}  // namespace dragnet::mnk
