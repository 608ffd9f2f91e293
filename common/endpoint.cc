#include "common/endpoint.h"

#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <arpa/inet.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/atomic_file.h"
#include "common/line_reader.h"
#include "common/presenter.h"
#include "common/status.h"

namespace dragnet {
namespace {

constexpr int kAccessVersion = 1;

std::string ShellWord(const std::string& text) {
  const bool plain = std::ranges::all_of(text, [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("+,-./:=@_").find(c) != std::string_view::npos;
  });
  return plain ? text : "'" + absl::StrReplaceAll(text, {{"'", "'\\''"}}) + "'";
}

}  // namespace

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

absl::Status RequireLoopback(const Address& address, bool insecure) {
  if (address.loopback() || insecure) return absl::OkStatus();
  return BadInput(
      "{} is not a loopback address, and Dragnet's traffic is neither encrypted nor "
      "authenticated. On a network that you trust, add --insecure",
      address.ToString());
}

absl::Status WriteAccessFile(const std::string& path, const std::string& role,
                             const Address& address) {
  const Json file = {{"version", kAccessVersion}, {"role", role}, {"address", address.ToString()}};
  return AtomicFile::WriteAll(path, file.dump(2) + '\n', 0600);
}

absl::StatusOr<Address> ReadAccessFile(const std::string& path) {
  DRAGNET_ASSIGN_OR_RETURN(const auto reader, LineReader::Open(path));
  std::string text;
  for (std::string_view line; text.size() < LineReader::kMaxLineBytes; text += line) {
    DRAGNET_ASSIGN_OR_RETURN(const bool more, reader->Next(line));
    if (!more) break;
  }
  Json file = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (!file.is_object() || !file["version"].is_number() || !file["address"].is_string()) {
    return BadInput("{} is not an access file: use one from the coordinator's state directory",
                    path);
  }
  if (file["version"] != kAccessVersion) {
    return BadInput("{} has format version {}, and this build reads {}", path,
                    file["version"].dump(), kAccessVersion);
  }
  absl::StatusOr<Address> address = Address::Parse(file["address"]);
  return address.ok() ? address : BadInput("{}: {}", path, Message(address.status()));
}

absl::StatusOr<Address> Endpoint::Resolve() const {
  absl::StatusOr<Address> address = Address::Parse(kDefaultCoordinator);
  if (!access_file.empty()) address = ReadAccessFile(access_file);
  if (address.ok() && !coordinator.empty()) address = Address::Parse(coordinator);
  DRAGNET_RETURN_IF_ERROR(address.status());
  DRAGNET_RETURN_IF_ERROR(RequireLoopback(*address, insecure));
  return address;
}

std::string Endpoint::AsFlags() const {
  std::vector<std::string> flags;
  if (!coordinator.empty()) flags.push_back("--coordinator " + ShellWord(coordinator));
  if (!access_file.empty()) flags.push_back("--access " + ShellWord(access_file));
  if (insecure) flags.emplace_back("--insecure");
  return absl::StrJoin(flags, " ");
}

}  // namespace dragnet
