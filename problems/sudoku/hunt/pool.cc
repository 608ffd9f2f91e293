// The pool's log holds four kinds of record:
//
//   'W', sort, promise, a packed puzzle    it waits
//   'K', the same, a family's fingerprint  it waits, and stands for its twins
//   'T', sort, promise                     the newest such puzzle was taken
//   'F', a fingerprint (8 bytes)           its puzzle or family must never wait again
//
// A sort is the number of clues, plus kLoose for a loose puzzle.

#include "problems/sudoku/hunt/pool.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "common/util/status.h"
#include "problems/sudoku/grid/random.h"
#include "problems/sudoku/hunt/hunt_strategy.h"
#include "problems/sudoku/twins/family.h"

namespace dragnet::sudoku {
namespace {

constexpr char kWaits = 'W';
constexpr char kWaitsForKin = 'K';
constexpr char kTaken = 'T';
constexpr char kFingerprint = 'F';
constexpr size_t kTakenBytes = 3;
constexpr size_t kWaitsBytes = kTakenBytes + kPackedSize;
constexpr size_t kFingerprintBytes = 9;
constexpr size_t kWaitsForKinBytes = kWaitsBytes + 8;
constexpr uint8_t kLoose = 128;

// An offset, and a slot of a hash table that may be less than half full while its old copy lives.
constexpr uint64_t kMemoryPerPuzzle = 40;
// During a rewrite: the log that the last snapshot names, the one being read, and the new one.
constexpr uint64_t kLogsOnDisk = 3;
constexpr double kShareKept = 0.75;
constexpr double kLeastShareToWorkIn = 0.05;

uint64_t LittleEndian(std::string_view bytes) {
  uint64_t number = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < 8; ++i) number |= uint64_t{static_cast<uint8_t>(bytes[i])} << 8 * i;
  return number;
}

uint64_t PackedFingerprint(std::string_view packed) {
  uint64_t hash = static_cast<uint8_t>(packed.back());
  for (size_t i = 0; i + 8 <= kPackedSize; i += 8)
    hash = Scramble(Scramble(hash) + LittleEndian(packed.substr(i)));
  return hash;
}

void AppendLittleEndian(uint64_t number, std::string& bytes) {
  for (int i = 0; i < 8; ++i) bytes += static_cast<char>(number >> 8 * i);
}

std::string FingerprintRecord(uint64_t fingerprint) {
  std::string record(1, kFingerprint);
  AppendLittleEndian(fingerprint, record);
  return record;
}

// Zero if there is no such kind.
size_t LogRecordBytes(char kind) {
  switch (kind) {
    case kWaits:
      return kWaitsBytes;
    case kWaitsForKin:
      return kWaitsForKinBytes;
    case kTaken:
      return kTakenBytes;
    case kFingerprint:
      return kFingerprintBytes;
    default:
      return 0;
  }
}

struct LogRecord {
  std::string_view bytes;
  uint64_t offset;

  char kind() const { return bytes[0]; }
  uint8_t sort() const { return bytes[1]; }
  bool loose() const { return sort() >= kLoose; }
  int promise() const { return static_cast<uint8_t>(bytes[2]); }
  uint64_t fingerprint() const {
    return kind() == kWaits ? PackedFingerprint(bytes.substr(kTakenBytes))
                            : LittleEndian(bytes.substr(bytes.size() - 8));
  }
};

template <typename Visit>
absl::Status ForEachLogRecord(PoolLog& log, Visit visit) {
  return log.Scan([&](std::string_view frame, uint64_t offset) {
    while (!frame.empty()) {
      const size_t size = LogRecordBytes(frame.front());
      const LogRecord record = {frame.substr(0, size), offset};
      if (size == 0 || size > frame.size() ||
          (record.kind() != kFingerprint && record.sort() % kLoose > kCells)) {
        return log.Damage(offset);
      }
      DRAGNET_RETURN_IF_ERROR(visit(record));
      frame.remove_prefix(size);
      offset += size;
    }
    return absl::OkStatus();
  });
}

}  // namespace

uint64_t Fingerprint(const Grid& puzzle) { return PackedFingerprint(BytesOf(Pack(puzzle))); }

Pool::Pool(std::filesystem::path directory, int target_clues, PoolLimits limits)
    : directory_(std::move(directory)),
      target_clues_(target_clues),
      most_fingerprints_(limits.memory_bytes / kMemoryPerPuzzle),
      longest_log_(limits.disk_bytes / kLogsOnDisk) {}

absl::StatusOr<std::unique_ptr<Pool>> Pool::Open(const std::filesystem::path& directory,
                                                 int target_clues, PoolLimits limits,
                                                 PoolMark mark) {
  std::unique_ptr<Pool> pool(new Pool(directory, target_clues, limits));
  pool->generation_ = mark.generation;
  pool->last_marked_generation_ = pool->earlier_marked_generation_ = mark.generation;
  DRAGNET_ASSIGN_OR_RETURN(pool->log_, PoolLog::Open(pool->PathOf(mark.generation), mark.bytes));
  DRAGNET_RETURN_IF_ERROR(pool->Replay());
  pool->RemoveUnneededFiles();
  DRAGNET_RETURN_IF_ERROR(pool->EnforceLimits());
  return pool;
}

// The first release knew every puzzle by its own fingerprint, so that is always looked for.
bool Pool::Knows(const Grid& puzzle) const {
  const std::optional<uint64_t> family = FamilyOf({puzzle});
  return fingerprints_.contains(Fingerprint(puzzle)) || (family && fingerprints_.contains(*family));
}

absl::StatusOr<bool> Pool::Add(const PoolEntry& entry) {
  const uint64_t own = Fingerprint(entry.puzzle);
  const std::optional<uint64_t> family = FamilyOf(entry);
  if (fingerprints_.contains(own) || !fingerprints_.insert(family.value_or(own)).second)
    return false;
  DRAGNET_RETURN_IF_ERROR(Shelve(entry, family));
  return true;
}

absl::StatusOr<bool> Pool::Remember(const Grid& puzzle) {
  const uint64_t fingerprint = Fingerprint(puzzle);
  if (!fingerprints_.insert(fingerprint).second) return false;
  DRAGNET_RETURN_IF_ERROR(log_->Append(FingerprintRecord(fingerprint)).status());
  DRAGNET_RETURN_IF_ERROR(EnforceLimits());
  return true;
}

absl::Status Pool::PutBack(const PoolEntry& entry) {
  const std::optional<uint64_t> family = FamilyOf(entry);
  // It is there already, unless the first release added the puzzle.
  if (family) fingerprints_.insert(*family);
  return Shelve(entry, family);
}

absl::StatusOr<std::optional<PoolEntry>> Pool::Take() {
  if (shelves_.empty()) return std::nullopt;
  const Shelf shelf = shelves_.begin()->first;
  const uint64_t offset = shelves_.begin()->second.back();
  std::string record(kWaitsBytes, '\0');
  DRAGNET_RETURN_IF_ERROR(log_->Read(offset, record));
  const std::optional<Grid> puzzle = UnpackGrid(std::string_view{record}.substr(kTakenBytes));
  if (record.front() == kWaitsForKin) {
    record.resize(kWaitsForKinBytes);
    DRAGNET_RETURN_IF_ERROR(log_->Read(offset, record));
  }
  if (!puzzle || !fingerprints_.contains(LogRecord{record}.fingerprint()))
    return log_->Damage(offset);
  record.front() = kTaken;
  DRAGNET_RETURN_IF_ERROR(log_->Append({record.data(), kTakenBytes}).status());
  Pop(shelf);
  DRAGNET_RETURN_IF_ERROR(EnforceLimits());
  return PoolEntry{*puzzle, static_cast<uint8_t>(record[2]), LogRecord{record}.loose()};
}

absl::StatusOr<PoolMark> Pool::Sync() {
  DRAGNET_RETURN_IF_ERROR(log_->Sync());
  const bool one_is_unneeded = earlier_marked_generation_ != last_marked_generation_;
  earlier_marked_generation_ = std::exchange(last_marked_generation_, generation_);
  if (one_is_unneeded) RemoveUnneededFiles();
  return PoolMark{generation_, log_->size()};
}

Pool::Shelf Pool::ShelfOf(uint8_t sort, int promise) const {
  return Precedence(sort % kLoose, sort >= kLoose, promise, target_clues_) << 8 | sort;
}

std::optional<uint64_t> Pool::FamilyOf(const PoolEntry& entry) const {
  if (!StandsForItsFamily(CountClues(entry.puzzle), entry.loose, target_clues_))
    return std::nullopt;
  return FamilyFingerprint(entry.puzzle);
}

std::filesystem::path Pool::PathOf(uint64_t generation) const {
  return directory_ / fmt::format("pool-{}", generation);
}

absl::Status Pool::Shelve(const PoolEntry& entry, std::optional<uint64_t> family) {
  const uint8_t sort = CountClues(entry.puzzle) + (entry.loose ? kLoose : 0);
  std::string record = {family ? kWaitsForKin : kWaits, static_cast<char>(sort),
                        static_cast<char>(entry.promise)};
  AppendPacked(entry.puzzle, record);
  if (family) AppendLittleEndian(*family, record);
  DRAGNET_ASSIGN_OR_RETURN(const uint64_t offset, log_->Append(record));
  Push(ShelfOf(sort, entry.promise), offset);
  return EnforceLimits();
}

void Pool::Push(Shelf shelf, uint64_t offset) {
  shelves_[shelf].push_back(offset);
  ++waiting_[SortOf(shelf)];
}

bool Pool::Pop(Shelf shelf) {
  const auto found = shelves_.find(shelf);
  if (found == shelves_.end()) return false;
  found->second.pop_back();
  if (found->second.empty()) shelves_.erase(found);
  --waiting_[SortOf(shelf)];
  return true;
}

absl::Status Pool::Replay() {
  fingerprints_ = {};
  fingerprints_.reserve(std::min(log_->size() / (kWaitsBytes + kTakenBytes), most_fingerprints_));
  shelves_.clear();
  waiting_ = {};
  // Inserting a while after the prefetch hides the table's cache misses.
  std::vector<uint64_t> pending;
  const auto insert_pending = [&] {
    fingerprints_.insert(pending.begin(), pending.end());
    pending.clear();
  };
  absl::Status status = ForEachLogRecord(*log_, [&](const LogRecord& record) {
    if (record.kind() == kTaken) {
      const bool waited = Pop(ShelfOf(record.sort(), record.promise()));
      return waited ? absl::OkStatus() : log_->Damage(record.offset);
    }
    if (record.kind() != kFingerprint)
      Push(ShelfOf(record.sort(), record.promise()), record.offset);
    fingerprints_.prefetch(pending.emplace_back(record.fingerprint()));
    if (pending.size() == 32) insert_pending();
    return absl::OkStatus();
  });
  insert_pending();
  return status;
}

absl::Status Pool::EnforceLimits() {
  if (full_ || (fingerprints_.size() <= most_fingerprints_ && log_->size() <= longest_log_)) {
    return absl::OkStatus();
  }
  const uint64_t all_waiting = std::accumulate(waiting_.begin(), waiting_.end(), uint64_t{0});
  const double remembered = fingerprints_.size() - all_waiting + waiting_[target_clues_];
  const double room_in_memory = kShareKept * most_fingerprints_ - remembered;
  const size_t each = Climbs(target_clues_) ? kWaitsForKinBytes : kWaitsBytes;
  const double room_on_disk = (kShareKept * longest_log_ - remembered * kFingerprintBytes) / each;
  full_ = room_in_memory < kLeastShareToWorkIn * most_fingerprints_ ||
          room_on_disk < kLeastShareToWorkIn * longest_log_ / each;
  if (full_) return absl::OkStatus();
  return Rewrite(std::min(room_in_memory + waiting_[target_clues_], room_on_disk));
}

// Copies the best waiting puzzles to a new log, with fingerprints of those that must not come back.
absl::Status Pool::Rewrite(uint64_t most_waiting) {
  std::map<Shelf, uint64_t> to_drop;
  for (const auto& [shelf, offsets] : shelves_) {
    const uint64_t kept = std::min<uint64_t>(offsets.size(), most_waiting);
    most_waiting -= kept;
    to_drop[shelf] = offsets.size() - kept;
    dropped_ += offsets.size() - kept;
  }
  DRAGNET_ASSIGN_OR_RETURN(auto fresh, PoolLog::Open(PathOf(generation_ + 1), 0));
  DRAGNET_RETURN_IF_ERROR(ForEachLogRecord(*log_, [&](const LogRecord& record) {
    if (record.kind() == kTaken) return absl::OkStatus();
    if (record.kind() == kFingerprint) return fresh->Append(record.bytes).status();
    const Shelf shelf = ShelfOf(record.sort(), record.promise());
    std::deque<uint64_t>& offsets = shelves_[shelf];
    if (!offsets.empty() && offsets.front() == record.offset) {
      offsets.pop_front();
      if (to_drop[shelf] == 0) return fresh->Append(record.bytes).status();
      --to_drop[shelf];
      if (record.sort() != target_clues_) return absl::OkStatus();
    }
    return fresh->Append(FingerprintRecord(record.fingerprint())).status();
  }));
  log_ = std::move(fresh);
  ++generation_;
  RemoveUnneededFiles();
  return Replay();
}

void Pool::RemoveUnneededFiles() const {
  std::error_code ignored;  // a file that stays costs only space
  for (const auto& file : std::filesystem::directory_iterator(directory_, ignored)) {
    const bool needed = file.path() == PathOf(generation_) ||
                        file.path() == PathOf(last_marked_generation_) ||
                        file.path() == PathOf(earlier_marked_generation_);
    if (!needed && file.path().filename().string().starts_with("pool-")) {
      std::filesystem::remove(file.path(), ignored);
    }
  }
}

}  // namespace dragnet::sudoku
