// A hunt's puzzles: those that wait to be expanded, most promising first, and a fingerprint of
// every one that has been. Memory holds only fingerprints and file offsets.
#pragma once

#include <absl/container/flat_hash_set.h>
#include <absl/status/statusor.h>

#include <array>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string_view>

#include "problems/sudoku/grid/grid.h"
#include "problems/sudoku/hunt/pool_entry.h"
#include "problems/sudoku/hunt/pool_log.h"

namespace dragnet::sudoku {

// A puzzle that matches another's fingerprint is passed over, which at 64 bits and 10^9 puzzles
// happens to one in 10^10.
uint64_t Fingerprint(const Grid& puzzle);

struct PoolLimits {
  uint64_t memory_bytes = 0;
  uint64_t disk_bytes = 0;
};

// Where a pool stood when it was synced. The default is an empty pool.
struct PoolMark {
  uint64_t generation = 0;
  uint64_t bytes = 0;
};

// Puzzles come out by their Precedence, and then newest first. At a limit, those that would come
// out last are dropped. Not thread safe.
class Pool {
 public:
  // Goes back to `mark`, whatever was written after it.
  static absl::StatusOr<std::unique_ptr<Pool>> Open(const std::filesystem::path& directory,
                                                    int target_clues, PoolLimits limits,
                                                    PoolMark mark);

  // Whether the minimal puzzle is waiting or was ever taken, or a twin that stands for it. A
  // dropped puzzle is forgotten, unless it has the target's number of clues.
  bool Knows(const Grid& puzzle) const;
  // False, with nothing added, if the pool knows the puzzle.
  absl::StatusOr<bool> Add(const PoolEntry& entry);
  // The same for a minimal puzzle that needs no expanding, and so does not wait.
  absl::StatusOr<bool> Remember(const Grid& puzzle);
  // Null if none is waiting.
  absl::StatusOr<std::optional<PoolEntry>> Take();
  // Returns an entry that was taken and not expanded.
  absl::Status PutBack(const PoolEntry& entry);

  // Either this mark or the one before can be opened, until the next call.
  absl::StatusOr<PoolMark> Sync();

  // Loose puzzles aside.
  uint64_t waiting(int clues) const { return waiting_[clues]; }
  // Since Open.
  uint64_t dropped() const { return dropped_; }
  // Whether what must be remembered leaves no room to work in. The limits then no longer hold.
  bool full() const { return full_; }

 private:
  // The precedence, then the byte for the clues and looseness: lower comes out sooner.
  using Shelf = uint32_t;

  Pool(std::filesystem::path directory, int target_clues, PoolLimits limits);

  Shelf ShelfOf(uint8_t sort, int promise) const;
  static uint8_t SortOf(Shelf shelf) { return shelf & 0xff; }
  // Null unless the puzzle stands for its family.
  std::optional<uint64_t> FamilyOf(const PoolEntry& entry) const;
  std::filesystem::path PathOf(uint64_t generation) const;

  absl::Status Shelve(const PoolEntry& entry, std::optional<uint64_t> family);
  void Push(Shelf shelf, uint64_t offset);
  bool Pop(Shelf shelf);
  absl::Status Replay();
  absl::Status EnforceLimits();
  absl::Status Rewrite(uint64_t most_waiting);
  void RemoveUnneededFiles() const;

  std::filesystem::path directory_;
  int target_clues_;
  uint64_t most_fingerprints_;
  uint64_t longest_log_;

  std::unique_ptr<PoolLog> log_;
  uint64_t generation_ = 0;
  uint64_t last_marked_generation_ = 0;
  uint64_t earlier_marked_generation_ = 0;

  absl::flat_hash_set<uint64_t> fingerprints_;
  std::map<Shelf, std::deque<uint64_t>> shelves_;  // offsets of records, ascending; none is empty
  std::array<uint64_t, 256> waiting_{};            // by sort
  uint64_t dropped_ = 0;
  bool full_ = false;
};

}  // namespace dragnet::sudoku
