#include "problems/mnk/prover/lemma.h"

namespace dragnet::mnk {

bool AreLemmas(const Game& game, std::string_view bytes) {
  const size_t size = LemmaBytes(game);
  if (bytes.size() % size != 0) return false;
  const int squares_in_last_byte = (game.squares() - 1) % 8 + 1;
  for (; !bytes.empty(); bytes.remove_prefix(size)) {
    const auto byte = [&](size_t at) { return static_cast<uint8_t>(bytes[at]); };
    if (byte(0) >= 2 * kLemmaAttackerWins || byte(1) == 0 || byte(1) > kMostWorth) return false;
    for (size_t set = 1; set <= 3; ++set) {
      if (byte(1 + set * SquareSetBytes(game)) >> squares_in_last_byte != 0) return false;
    }
  }
  return true;
}

}  // namespace dragnet::mnk
