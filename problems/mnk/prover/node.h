// A question as the search holds it, and the key that the table knows it by.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "common/simd/target.h"
#include "problems/mnk/prover/bitboard.h"
#include "problems/mnk/prover/prover.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::mnk::DRAGNET_SIMD_NS {

// A square in none of the three sets is a wall: no line through it is live for either side.
template <int W>
struct Node {
  static Node Of(const Question& question) {
    Node node;
    node.attacker_moves = question.attacker_moves();
    node.blocking_only = question.blocking_only;
    for (int square = 0; square < question.position.game().squares(); ++square) {
      const Stone stone = question.position.at(square);
      if (stone == Stone::kNone) {
        node.empty.Add(square);
      } else if (stone == question.attacker) {
        node.attacker.Add(square);
      } else if (!question.blocking_only) {
        node.defender.Add(square);
      }
    }
    return node;
  }

  Node After(int move) const {
    if (move == kOnlyBlock) return {attacker, {}, empty, attacker_moves, true};
    Node next = *this;
    next.empty -= Bitboard<W>::Of(move);
    if (attacker_moves) {
      next.attacker.Add(move);
    } else if (!blocking_only) {
      next.defender.Add(move);
    }
    next.attacker_moves = !attacker_moves;
    return next;
  }

  const Bitboard<W>& stones(bool of_attacker) const { return of_attacker ? attacker : defender; }
  bool has_lines(bool of_attacker) const { return of_attacker || !blocking_only; }

  Bitboard<W> attacker;
  Bitboard<W> defender;  // Empty when blocking only.
  Bitboard<W> empty;
  bool attacker_moves = true;
  bool blocking_only = false;
};

// The whole node, not a hash of it: equal keys are the same question.
template <int W>
struct Key {
  Bitboard<W> closed_to_attacker;
  Bitboard<W> closed_to_defender;
  uint8_t flags = 0;  // Never 0 in a real key.
  uint8_t form = 0;   // The symmetry that took the node here. Not part of the key's identity.

  static uint8_t Flags(bool attacker_moves, bool blocking_only) {
    return 1 + attacker_moves + 2 * blocking_only;
  }
  bool attacker_moves() const { return flags % 2 == 0; }
  bool blocking_only() const { return flags > 2; }

  bool operator==(const Key& other) const {
    return closed_to_attacker == other.closed_to_attacker &&
           closed_to_defender == other.closed_to_defender && flags == other.flags;
  }
};

// Gives all rotations and reflections of a node the same key.
template <int W>
class KeyMaker {
 public:
  KeyMaker(const Game& game, bool use_symmetry)
      : chunks_((game.squares() + kChunkBits - 1) / kChunkBits),
        forms_(use_symmetry ? static_cast<int>(game.symmetries().size()) : 1),
        images_(chunks_ << kChunkBits) {
    for (int square = 0; square < game.squares(); ++square) {
      board_.Add(square);
      for (int bits = 0; bits < 1 << kChunkBits; ++bits) {
        if (!((bits >> square % kChunkBits) & 1)) continue;
        for (int form = 0; form < forms_; ++form) {
          images_[(square / kChunkBits << kChunkBits) + bits][form].Add(
              game.symmetries()[form][square]);
        }
      }
    }
    for (int form = 0; form < forms_; ++form) {
      while (!Undoes(game.symmetries()[inverses_[form]], game.symmetries()[form]))
        ++inverses_[form];
    }
  }

  Key<W> KeyOf(const Node<W>& node) const {
    const Images first = ImagesOf(board_ - node.attacker - node.empty);
    const Images second = ImagesOf(board_ - node.defender - node.empty);
    int best = 0;
    for (int form = 1; form < forms_; ++form) {
      if (first[form] == first[best] ? second[form] < second[best] : first[form] < first[best]) {
        best = form;
      }
    }
    return {first[best], second[best], Key<W>::Flags(node.attacker_moves, node.blocking_only),
            static_cast<uint8_t>(best)};
  }

  // The one of the key's nodes whose squares are the key's own.
  Node<W> NodeOf(const Key<W>& key) const {
    return {key.closed_to_defender - key.closed_to_attacker,
            key.blocking_only() ? Bitboard<W>() : key.closed_to_attacker - key.closed_to_defender,
            board_ - key.closed_to_attacker - key.closed_to_defender, key.attacker_moves(),
            key.blocking_only()};
  }

  // Between a node's own squares and those of its key.
  Bitboard<W> ToKey(const Key<W>& key, const Bitboard<W>& squares) const {
    return board_ - ImageOf(board_ - squares, key.form);
  }
  Bitboard<W> FromKey(const Key<W>& key, const Bitboard<W>& squares) const {
    return board_ - ImageOf(board_ - squares, inverses_[key.form]);
  }

  // The `moves` that a symmetry of the node maps to a lower square.
  Bitboard<W> MirroredMoves(const Node<W>& node, const Bitboard<W>& moves) const {
    Bitboard<W> mirrored;
    const Bitboard<W> taken = board_ - node.empty;
    const Images images = ImagesOf(taken);
    for (int form = 1; form < forms_; ++form) {
      if (!(images[form] == taken && ImageOf(node.attacker, form) == node.attacker &&
            ImageOf(node.defender, form) == node.defender)) {
        continue;
      }
      for (const int move : moves) {
        // The other rules break ties by square, so the image may have been dropped already.
        const int image = ImageOf(Bitboard<W>::Of(move), form).First();
        if (image < move && moves.Has(image)) mirrored.Add(move);
      }
    }
    return mirrored;
  }

 private:
  using Images = std::array<Bitboard<W>, 8>;
  static constexpr int kChunkBits = W == 1 ? 8 : 4;

  static bool Undoes(const std::vector<int>& second, const std::vector<int>& first) {
    for (size_t square = 0; square < first.size(); ++square) {
      if (second[first[square]] != static_cast<int>(square)) return false;
    }
    return true;
  }

  // On a large board it skips chunks with no member, so callers pass sets that tend to be small.
  template <typename Visit>
  void ForEachChunk(const Bitboard<W>& squares, Visit visit) const {
    constexpr uint64_t kChunkMask = (1 << kChunkBits) - 1;
    if constexpr (W == 1) {
      for (int chunk = 0; chunk < chunks_; ++chunk) {
        visit(images_[(chunk << kChunkBits) +
                      ((squares.words[0] >> chunk * kChunkBits) & kChunkMask)]);
      }
      return;
    }
    for (int i = 0; i < W; ++i) {
      for (uint64_t word = squares.words[i]; word != 0;) {
        const int shift = std::countr_zero(word) / kChunkBits * kChunkBits;
        visit(images_[((64 * i + shift) / kChunkBits << kChunkBits) +
                      ((word >> shift) & kChunkMask)]);
        word &= ~(kChunkMask << shift);
      }
    }
  }

  Images ImagesOf(const Bitboard<W>& squares) const {
    Images images;
    ForEachChunk(squares, [&](const Images& part) {
      for (int form = 0; form < 8; ++form) images[form] |= part[form];
    });
    return images;
  }

  Bitboard<W> ImageOf(const Bitboard<W>& squares, int form) const {
    if (form == 0) return squares;
    Bitboard<W> image;
    ForEachChunk(squares, [&](const Images& part) { image |= part[form]; });
    return image;
  }

  Bitboard<W> board_;
  int chunks_;
  std::array<int, 8> inverses_ = {};
  int forms_;
  std::vector<Images> images_;  // For each chunk of the board, and each pattern of its bits.
};

}  // namespace dragnet::mnk::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
