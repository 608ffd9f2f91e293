#include "common/record_sorter.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <iterator>
#include <optional>
#include <queue>

#include "common/status.h"

namespace dragnet {

absl::Status RecordSorter::Add(std::string_view record) {
  uint64_t prefix = 0;
  for (size_t i = 0; i < sizeof prefix; ++i) {
    prefix = prefix << 8 | (i < record.size() ? static_cast<uint8_t>(record[i]) : 0);
  }
  entries_.push_back(
      {prefix, static_cast<uint32_t>(bytes_.size()), static_cast<uint32_t>(record.size())});
  bytes_ += record;
  return bytes_.size() + entries_.size() * sizeof(Entry) < memory_ ? absl::OkStatus() : Spill();
}

absl::Status RecordSorter::Finish(RecordVisitor visit) {
  if (runs_.empty()) return DrainMemory(visit);
  DRAGNET_RETURN_IF_ERROR(Spill());
  return Merge(std::move(runs_), visit);
}

absl::Status RecordSorter::DrainMemory(RecordVisitor visit) {
  const auto record = [this](const Entry& entry) {
    return std::string_view(bytes_.data() + entry.offset, entry.length);
  };
  std::sort(entries_.begin(), entries_.end(), [&](const Entry& a, const Entry& b) {
    return a.prefix != b.prefix ? a.prefix < b.prefix : record(a) < record(b);
  });
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (i > 0 && record(entries_[i]) == record(entries_[i - 1])) continue;
    DRAGNET_RETURN_IF_ERROR(visit(0, record(entries_[i])));
  }
  entries_.clear();
  bytes_.clear();
  return absl::OkStatus();
}

absl::Status RecordSorter::Spill() {
  DRAGNET_RETURN_IF_ERROR(WriteRun(0, [this](RecordVisitor write) { return DrainMemory(write); }));
  // Merging runs of like size as they pile up keeps few files open.
  constexpr size_t kFanIn = 32;
  while (runs_.size() >= kFanIn && runs_[runs_.size() - kFanIn].merges == runs_.back().merges) {
    const int merges = runs_.back().merges + 1;
    std::vector<Run> group(std::make_move_iterator(runs_.end() - kFanIn),
                           std::make_move_iterator(runs_.end()));
    runs_.erase(runs_.end() - kFanIn, runs_.end());
    DRAGNET_RETURN_IF_ERROR(
        WriteRun(merges, [&](RecordVisitor write) { return Merge(std::move(group), write); }));
  }
  return absl::OkStatus();
}

absl::Status RecordSorter::WriteRun(int merges,
                                    absl::FunctionRef<absl::Status(RecordVisitor)> source) {
  std::string name = directory_ / "dragnet-sort-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0) return SpillError();
  unlink(name.c_str());
  Run run = {{fdopen(descriptor, "w+"), std::fclose}, merges};
  std::FILE* file = run.file.get();
  if (file == nullptr) return SpillError();
  DRAGNET_RETURN_IF_ERROR(source([&](uint64_t /*item*/, std::string_view record) {
    const auto length = static_cast<uint32_t>(record.size());
    const bool whole = std::fwrite(&length, sizeof length, 1, file) == 1 &&
                       std::fwrite(record.data(), 1, length, file) == length;
    return whole ? absl::OkStatus() : SpillError();
  }));
  if (std::fseek(file, 0, SEEK_SET) != 0) return SpillError();
  runs_.push_back(std::move(run));
  return absl::OkStatus();
}

absl::Status RecordSorter::Merge(std::vector<Run> runs, RecordVisitor visit) const {
  std::vector<std::string> heads(runs.size());
  const auto later = [&](size_t a, size_t b) { return heads[a] > heads[b]; };
  std::priority_queue<size_t, std::vector<size_t>, decltype(later)> queue(later);
  const auto advance = [&](size_t run) {
    std::FILE* file = runs[run].file.get();
    uint32_t length = 0;
    if (std::fread(&length, sizeof length, 1, file) != 1) {
      return std::ferror(file) != 0 ? SpillError() : absl::OkStatus();
    }
    heads[run].resize(length);
    if (std::fread(heads[run].data(), 1, length, file) != length) return SpillError();
    queue.push(run);
    return absl::OkStatus();
  };
  for (size_t run = 0; run < runs.size(); ++run) DRAGNET_RETURN_IF_ERROR(advance(run));
  std::optional<std::string> last;
  while (!queue.empty()) {
    const size_t run = queue.top();
    queue.pop();
    if (last != heads[run]) {
      DRAGNET_RETURN_IF_ERROR(visit(0, heads[run]));
      last = heads[run];
    }
    DRAGNET_RETURN_IF_ERROR(advance(run));
  }
  return absl::OkStatus();
}

absl::Status RecordSorter::SpillError() const {
  return Error(absl::StatusCode::kUnavailable, "cannot sort records on disk in {}: {}",
               directory_.string(), std::strerror(errno));
}

}  // namespace dragnet
