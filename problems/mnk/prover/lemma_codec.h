// Between the table's entries and the bytes that lemma.h describes.
#pragma once

#include <string>
#include <string_view>

#include "common/simd/target.h"
#include "problems/mnk/prover/lemma.h"
#include "problems/mnk/prover/node.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::mnk::DRAGNET_SIMD_NS {

template <int W>
struct Lemma {
  Key<W> key;
  Verdict verdict;
  Bitboard<W> zone;  // In the key's own squares.
  int worth;
};

template <int W>
class LemmaCodec {
 public:
  explicit LemmaCodec(const Game& game)
      : set_bytes_(SquareSetBytes(game)), size_(LemmaBytes(game)) {}

  size_t size() const { return size_; }

  void Append(const Lemma<W>& lemma, std::string& bytes) const {
    bytes += static_cast<char>((lemma.key.attacker_moves() ? kLemmaAttackerMoves : 0) |
                               (lemma.key.blocking_only() ? kLemmaBlockingOnly : 0) |
                               (lemma.verdict == Verdict::kAttackerWins ? kLemmaAttackerWins : 0));
    bytes += static_cast<char>(lemma.worth);
    for (const auto& set :
         {lemma.key.closed_to_attacker, lemma.key.closed_to_defender, lemma.zone}) {
      for (size_t i = 0; i < set_bytes_; ++i) {
        bytes += static_cast<char>(set.words[i / 8] >> i % 8 * 8);
      }
    }
  }

  // Reads the first of them.
  Lemma<W> Read(std::string_view lemmas) const {
    const auto byte = [&](size_t at) { return static_cast<uint8_t>(lemmas[at]); };
    const auto set = [&](size_t index) {
      Bitboard<W> squares;
      for (size_t i = 0; i < set_bytes_; ++i) {
        squares.words[i / 8] |= uint64_t{byte(2 + index * set_bytes_ + i)} << i % 8 * 8;
      }
      return squares;
    };
    const auto has = [&](uint8_t bit) { return (byte(0) & bit) != 0; };
    return {{set(0), set(1), Key<W>::Flags(has(kLemmaAttackerMoves), has(kLemmaBlockingOnly))},
            VerdictOfLemma(lemmas),
            set(2),
            byte(1)};
  }

 private:
  size_t set_bytes_;
  size_t size_;
};

}  // namespace dragnet::mnk::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
