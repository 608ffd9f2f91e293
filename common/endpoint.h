// Where a coordinator is, and the files that say so.
#pragma once

#include <absl/status/statusor.h>

#include <string>

namespace dragnet {

inline constexpr const char* kDefaultCoordinator = "127.0.0.1:7411";

// HOST:PORT, [IPV6]:PORT, or unix:PATH for a socket.
struct Address {
  std::string host;
  int port = 0;
  std::string socket;

  static absl::StatusOr<Address> Parse(const std::string& text);
  std::string ToString() const;
  // Only this machine can reach it. Names other than localhost are not looked up, so never are.
  bool loopback() const;
};

// Traffic is neither encrypted nor authenticated, so any other address needs `insecure`.
absl::Status RequireLoopback(const Address& address, bool insecure);

// An access file holds what a client or a worker needs to reach a coordinator.
absl::Status WriteAccessFile(const std::string& path, const std::string& role,
                             const Address& address);
absl::StatusOr<Address> ReadAccessFile(const std::string& path);

// How a client or worker was told to find its coordinator.
struct Endpoint {
  std::string coordinator;  // wins over the access file's address
  std::string access_file;
  bool insecure = false;

  // Reads the access file anew. With neither field set, the default address.
  absl::StatusOr<Address> Resolve() const;
  // The flags that name it, quoted for a shell.
  std::string AsFlags() const;
};

}  // namespace dragnet
