#include "problems/sudoku/hunt/pool_log.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "common/util/hash.h"
#include "common/util/status.h"

namespace dragnet::sudoku {
namespace {

constexpr std::string_view kPoolHeader("DRAGPOOL\2\0\0\0", 12);
// It has no record that stands for a family, and is otherwise the same.
constexpr std::string_view kFirstPoolHeader("DRAGPOOL\1\0\0\0", 12);
constexpr size_t kLengthBytes = 4;
constexpr size_t kChecksumBytes = 8;
constexpr size_t kFrameHeaderBytes = kLengthBytes + kChecksumBytes;
constexpr size_t kLongestFrame = size_t{1} << 18;

std::string FrameHeader(std::string_view payload) {
  std::string header;
  for (size_t i = 0; i < kLengthBytes; ++i) header += static_cast<char>(payload.size() >> 8 * i);
  return header + Sha256({payload}).substr(0, kChecksumBytes);
}

bool SyncDirectory(const std::filesystem::path& directory) {
  const int descriptor = open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool synced = fsync(descriptor) == 0;
  close(descriptor);
  return synced;
}

}  // namespace

absl::StatusOr<std::unique_ptr<PoolLog>> PoolLog::Open(const std::filesystem::path& path,
                                                       uint64_t valid_bytes) {
  const int flags = O_RDWR | O_CLOEXEC | (valid_bytes == 0 ? O_CREAT : 0);
  std::unique_ptr<PoolLog> log(new PoolLog(path, open(path.c_str(), flags, 0666)));
  if (log->descriptor_ < 0) return log->SystemError("open");
  if (valid_bytes > 0) {
    const off_t size = lseek(log->descriptor_, 0, SEEK_END);
    if (size < static_cast<off_t>(valid_bytes)) return log->Damage(size);
    log->written_ = log->synced_ = valid_bytes;
    std::string header(kPoolHeader.size(), '\0');
    DRAGNET_RETURN_IF_ERROR(log->Read(0, header));
    if (header == kFirstPoolHeader) {
      // One byte changes, so a crash leaves one version or the other.
      const ssize_t put = pwrite(log->descriptor_, kPoolHeader.data(), kPoolHeader.size(), 0);
      if (put != std::ssize(kPoolHeader)) return log->SystemError("write");
    } else if (header != kPoolHeader) {
      return Error(absl::StatusCode::kDataLoss, "{} is not a pool, or is from a later release",
                   path.string());
    }
  }
  if (ftruncate(log->descriptor_, valid_bytes) != 0) return log->SystemError("truncate");
  if (valid_bytes == 0) {
    DRAGNET_RETURN_IF_ERROR(log->Write(kPoolHeader));
    if (!SyncDirectory(path.parent_path())) return log->SystemError("sync the directory of");
  }
  return log;
}

PoolLog::~PoolLog() {
  if (descriptor_ >= 0) close(descriptor_);
}

absl::StatusOr<uint64_t> PoolLog::Append(std::string_view bytes) {
  if (frame_.size() + bytes.size() > kLongestFrame) DRAGNET_RETURN_IF_ERROR(EndFrame());
  if (frame_.empty()) frame_.resize(kFrameHeaderBytes);
  const uint64_t offset = size();
  frame_ += bytes;
  return offset;
}

absl::Status PoolLog::Read(uint64_t offset, std::span<char> bytes) const {
  if (offset + bytes.size() > size()) return Damage(offset);
  if (offset >= written_) {
    frame_.copy(bytes.data(), bytes.size(), offset - written_);
    return absl::OkStatus();
  }
  while (!bytes.empty()) {
    const ssize_t got = pread(descriptor_, bytes.data(), bytes.size(), offset);
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) return got < 0 ? SystemError("read") : Damage(offset);
    bytes = bytes.subspan(got);
    offset += got;
  }
  return absl::OkStatus();
}

absl::Status PoolLog::Scan(FrameVisitor visit) {
  DRAGNET_RETURN_IF_ERROR(EndFrame());
  std::string header(kFrameHeaderBytes, '\0');
  std::string payload;
  for (uint64_t offset = kPoolHeader.size(); offset < written_;) {
    DRAGNET_RETURN_IF_ERROR(Read(offset, header));
    size_t length = 0;
    for (size_t i = 0; i < kLengthBytes; ++i)
      length |= size_t{static_cast<uint8_t>(header[i])} << 8 * i;
    if (length > kLongestFrame) return Damage(offset);
    payload.resize(length);
    DRAGNET_RETURN_IF_ERROR(Read(offset + kFrameHeaderBytes, payload));
    if (header != FrameHeader(payload)) return Damage(offset);
    DRAGNET_RETURN_IF_ERROR(visit(payload, offset + kFrameHeaderBytes));
    offset += kFrameHeaderBytes + length;
  }
  return absl::OkStatus();
}

absl::Status PoolLog::Sync() {
  DRAGNET_RETURN_IF_ERROR(EndFrame());
  if (synced_ != written_ && fdatasync(descriptor_) != 0) return SystemError("sync");
  synced_ = written_;
  return absl::OkStatus();
}

absl::Status PoolLog::Damage(uint64_t offset) const {
  return Error(absl::StatusCode::kDataLoss, "the hunt's pool {} is damaged at byte {}",
               path_.string(), offset);
}

absl::Status PoolLog::EndFrame() {
  if (frame_.empty()) return absl::OkStatus();
  const std::string header = FrameHeader(std::string_view{frame_}.substr(kFrameHeaderBytes));
  header.copy(frame_.data(), header.size());
  DRAGNET_RETURN_IF_ERROR(Write(frame_));
  frame_.clear();
  return absl::OkStatus();
}

absl::Status PoolLog::Write(std::string_view bytes) {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t put =
        pwrite(descriptor_, bytes.data() + done, bytes.size() - done, written_ + done);
    if (put < 0 && errno != EINTR) return SystemError("write");
    if (put > 0) done += put;
  }
  written_ += bytes.size();
  return absl::OkStatus();
}

absl::Status PoolLog::SystemError(std::string_view action) const {
  const int error = errno;
  return Error(absl::StatusCode::kUnavailable, "cannot {} {}: {}", action, path_.string(),
               std::strerror(error));
}

}  // namespace dragnet::sudoku
