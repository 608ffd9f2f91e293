#include "common/net/endpoint.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <arpa/inet.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "common/problem/presenter.h"
#include "common/util/atomic_file.h"
#include "common/util/json_text.h"
#include "common/util/line_reader.h"
#include "common/util/printable.h"
#include "common/util/status.h"

namespace dragnet {
namespace {

constexpr int kAccessVersion = 1;

std::string ShellWord(const std::string& text) {
  const bool plain = std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+,-./:=@_").find(c) != std::string_view::npos;
  });
  return plain ? text : "'" + absl::StrReplaceAll(text, {{"'", "'\\''"}}) + "'";
}

// No message quotes the file, which holds a secret.
absl::StatusOr<Access> ReadAccess(LineReader& reader) {
  const std::string& path = reader.name();
  DRAGNET_ASSIGN_OR_RETURN(const std::string text, ReadSmallFile(reader));
  Json file = ParseJson(text, /*deepest=*/3);
  if (!file.is_object() || !file["version"].is_number() || !file["address"].is_string()) {
    return BadInput("{} is not an access file: use one from the coordinator's state directory",
                    path);
  }
  if (file["version"] != kAccessVersion) {
    return BadInput("{} has format version {}, and this build reads {}", path,
                    file["version"].dump(), kAccessVersion);
  }
  const absl::StatusOr<Address> address = Address::Parse(file["address"]);
  if (!address.ok()) return BadInput("{}: {}", path, Message(address.status()));
  Access access = {*address};
  for (const auto& [name, field] :
       {std::pair("role", &access.role), std::pair("token", &access.token),
        std::pair("certificate", &access.certificate),
        std::pair("server_name", &access.server_name)}) {
    if (file[name].is_null()) continue;
    if (!file[name].is_string()) return BadInput("{}: its {} is not text", path, name);
    *field = file[name];
  }
  // gRPC ends the process over a header that holds anything else.
  const auto visible = [](char c) { return c > ' ' && c <= '~'; };
  if (!std::ranges::all_of(access.token + access.server_name, visible)) {
    return BadInput("{}: its token or server_name has a character that cannot be in one", path);
  }
  if (!access.secured() && !(access.certificate + access.server_name).empty()) {
    return BadInput("{} is for a secured coordinator, but has no token", path);
  }
  return access;
}

}  // namespace

std::string HostName() {
  std::array<char, 256> host = {};
  gethostname(host.data(), host.size() - 1);
  return host.data();
}

absl::StatusOr<Address> Address::Parse(const std::string& text) {
  if (text.starts_with("unix:/")) return Address{.socket = text.substr(5)};
  Address address;
  const size_t colon = text.rfind(':');
  address.host = text.substr(0, colon);
  const bool bracketed = address.host.starts_with('[') && address.host.ends_with(']');
  if (bracketed) address.host = address.host.substr(1, address.host.size() - 2);
  const bool host_ok = !address.host.empty() && std::ranges::all_of(address.host, [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '.' || c == '-' || c == '_' ||
           (bracketed && c == ':');
  });
  if (colon == std::string::npos || !host_ok ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port) || address.port < 0 ||
      address.port > 65535) {
    return BadInput("'{}' is not an address: write HOST:PORT, such as {}", Printable(text),
                    kDefaultCoordinator);
  }
  return address;
}

std::string Address::ToString() const {
  if (!socket.empty()) return "unix:" + socket;
  const bool ipv6 = host.find(':') != std::string::npos;
  return fmt::format("{}:{}", ipv6 ? "[" + host + "]" : host, port);
}

bool Address::loopback() const {
  in_addr ipv4 = {};
  in6_addr ipv6 = {};
  if (inet_pton(AF_INET, host.c_str(), &ipv4) == 1) return ntohl(ipv4.s_addr) >> 24 == 127;
  if (inet_pton(AF_INET6, host.c_str(), &ipv6) == 1) return IN6_IS_ADDR_LOOPBACK(&ipv6);
  return !socket.empty() || absl::EqualsIgnoreCase(host, "localhost");
}

bool Address::private_socket() const {
  struct stat directory = {};
  return !socket.empty() &&
         stat(std::filesystem::path(socket).parent_path().c_str(), &directory) == 0 &&
         directory.st_uid == geteuid() && (directory.st_mode & (S_IRWXG | S_IRWXO)) == 0;
}

Address Address::Reachable() const {
  return host == "0.0.0.0" || host == "::" ? Address{HostName(), port} : *this;
}

absl::Status WriteAccessFile(const std::string& path, const Access& access) {
  Json file = {
      {"version", kAccessVersion}, {"role", access.role}, {"address", access.address.ToString()}};
  if (access.secured()) {
    file["token"] = access.token;
    file["server_name"] = access.server_name;
    file["certificate"] = access.certificate;
  }
  return AtomicFile::WriteAll(path, file.dump(2) + '\n', 0600);
}

absl::StatusOr<Access> ReadAccessFile(const std::string& path) {
  DRAGNET_ASSIGN_OR_RETURN(const auto reader, LineReader::Open(path));
  return ReadAccess(*reader);
}

absl::StatusOr<Access> ParseAccess(std::string_view text, const std::string& path) {
  LineReader reader(path, std::string(text));
  return ReadAccess(reader);
}

absl::StatusOr<Access> Endpoint::Resolve() const {
  Access access;
  if (!access_file.empty()) {
    DRAGNET_ASSIGN_OR_RETURN(access, ReadAccessFile(access_file));
  }
  if (access_file.empty() || !coordinator.empty()) {
    DRAGNET_ASSIGN_OR_RETURN(
        access.address, Address::Parse(coordinator.empty() ? kDefaultCoordinator : coordinator));
  }
  return access;
}

std::string Endpoint::AsFlags() const {
  std::vector<std::string> flags;
  if (!coordinator.empty()) flags.push_back("--coordinator " + ShellWord(coordinator));
  if (!access_file.empty()) flags.push_back("--access " + ShellWord(access_file));
  return absl::StrJoin(flags, " ");
}

}  // namespace dragnet
