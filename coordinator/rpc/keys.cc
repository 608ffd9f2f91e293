#include "coordinator/rpc/keys.h"

#include <openssl/crypto.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "common/problem/presenter.h"
#include "common/util/atomic_file.h"
#include "common/util/hash.h"
#include "common/util/json_text.h"
#include "common/util/line_reader.h"
#include "common/util/status.h"

namespace dragnet {
namespace {

constexpr int kKeysVersion = 1;
constexpr int kTokenBytes = 32;

bool SameSecret(std::string_view given, const std::string& secret) {
  return given.size() == secret.size() &&
         CRYPTO_memcmp(given.data(), secret.data(), secret.size()) == 0;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Keys>> Keys::Make() {
  std::unique_ptr<Keys> keys(new Keys);
  DRAGNET_ASSIGN_OR_RETURN(keys->certificate_, Certificate::Make());
  const absl::MutexLock lock(&keys->mutex_);
  keys->tokens_ = {RandomHex(kTokenBytes), RandomHex(kTokenBytes)};
  return keys;
}

absl::StatusOr<std::unique_ptr<Keys>> Keys::Read(const std::string& path) {
  DRAGNET_ASSIGN_OR_RETURN(const std::string text, ReadSmallFile(path));
  Json file = ParseJson(text);
  const auto damaged = [&](std::string_view how) {
    return BadInput("{} is not a sound keys file: {}. Restore it, or remove it to get new keys",
                    path, how);
  };
  if (!file.is_object() || !file["version"].is_number()) return damaged("it has no version");
  if (file["version"] != kKeysVersion) {
    return BadInput("{} has format version {}, and this build reads {}", path,
                    file["version"].dump(), kKeysVersion);
  }
  for (const char* name : {"certificate", "private_key", "worker_token", "client_token"}) {
    if (!file[name].is_string() || file[name].get<std::string>().size() < kTokenBytes) {
      return damaged(fmt::format("its {} is missing or too short", name));
    }
  }
  if (file["worker_token"] == file["client_token"]) return damaged("its tokens are the same");
  absl::StatusOr<Certificate> certificate =
      Certificate::Check(file["certificate"], file["private_key"], "");
  if (!certificate.ok()) return damaged(Message(certificate.status()));
  std::unique_ptr<Keys> keys(new Keys);
  keys->path_ = path;
  keys->certificate_ = *std::move(certificate);
  const absl::MutexLock lock(&keys->mutex_);
  keys->tokens_ = {file["worker_token"], file["client_token"]};
  return keys;
}

absl::StatusOr<std::unique_ptr<Keys>> Keys::ReadOrMake(const std::string& path) {
  if (std::error_code error; !std::filesystem::exists(path, error) && !error) {
    DRAGNET_RETURN_IF_ERROR(Replace(path, Part::kAll));
  }
  return Read(path);
}

absl::Status Keys::Replace(const std::string& path, Part part) {
  DRAGNET_ASSIGN_OR_RETURN(const auto keys, part == Part::kAll ? Make() : Read(path));
  {
    const absl::MutexLock lock(&keys->mutex_);
    if (part == Part::kWorkerToken) keys->tokens_.worker = RandomHex(kTokenBytes);
    if (part == Part::kClientToken) keys->tokens_.client = RandomHex(kTokenBytes);
  }
  return keys->Write(path);
}

absl::Status Keys::Write(const std::string& path) const {
  const Json file = {{"version", kKeysVersion},
                     {"worker_token", token(Role::kWorker)},
                     {"client_token", token(Role::kClient)},
                     {"certificate", certificate_.chain},
                     {"private_key", certificate_.private_key}};
  return AtomicFile::WriteAll(path, file.dump(2) + '\n', 0600);
}

absl::StatusOr<bool> Keys::ReloadTokens() {
  DRAGNET_ASSIGN_OR_RETURN(const auto stored, Read(path_));
  const Tokens fresh = stored->tokens();
  const absl::MutexLock lock(&mutex_);
  return std::exchange(tokens_, fresh) != fresh;
}

Keys::Tokens Keys::tokens() const {
  const absl::MutexLock lock(&mutex_);
  return tokens_;
}

Role Keys::RoleOf(std::string_view token) const {
  const absl::ReaderMutexLock lock(&mutex_);
  if (SameSecret(token, tokens_.worker)) return Role::kWorker;
  return SameSecret(token, tokens_.client) ? Role::kClient : Role::kNone;
}

std::string Keys::token(Role role) const {
  return role == Role::kClient ? tokens().client : tokens().worker;
}

Access Keys::Grant(Role role, Access access) const {
  access.token = token(role);
  access.certificate = certificate_.authority;
  access.server_name = certificate_.name;
  return access;
}

}  // namespace dragnet
