#include "coordinator/rpc/listener.h"

#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <set>

#include "common/util/clock.h"
#include "common/util/log.h"
#include "common/util/status.h"

namespace dragnet {
namespace {

void SetOption(int socket, int level, int option, int value) {
  setsockopt(socket, level, option, &value, sizeof value);
}

// The port is at the same place in both families.
in_port_t& PortOf(sockaddr* address) { return reinterpret_cast<sockaddr_in*>(address)->sin_port; }

// A new descriptor gets the lowest free number, so refusing high ones keeps those free.
bool LeavesEnough(int descriptor) {
  constexpr rlim_t kMostReserved = 512;
  rlimit limit = {};
  return getrlimit(RLIMIT_NOFILE, &limit) != 0 ||
         descriptor + std::min(limit.rlim_cur / 3, kMostReserved) < limit.rlim_cur;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Listener>> Listener::Bind(Address address) {
  std::unique_ptr<Listener> listener(new Listener(std::move(address)));
  const std::string& host = listener->address_.host;
  // Every interface means both families, where the machine has IPv6.
  int error = listener->BindHost(host == "0.0.0.0" ? "::" : host);
  if (error != 0 && host == "0.0.0.0") error = listener->BindHost(host);
  if (error == 0) return listener;
  return Failure("cannot listen on {}: {}", listener->address_.ToString(),
                 error == EADDRINUSE      ? "it is in use"
                 : error == EADDRNOTAVAIL ? "it is not an address of this machine"
                                          : std::strerror(error));
}

int Listener::BindHost(const std::string& host) {
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), "0", &hints, &found) != 0) return EADDRNOTAVAIL;
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  std::set<std::string> bound;  // a hosts file may give one address twice
  int error = 0;
  for (addrinfo* one = found; one != nullptr; one = one->ai_next) {
    if (!bound.emplace(reinterpret_cast<char*>(one->ai_addr), one->ai_addrlen).second) continue;
    const int listening = socket(one->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    // For a restart. SO_REUSEPORT would also let a second coordinator take half of the calls.
    SetOption(listening, SOL_SOCKET, SO_REUSEADDR, 1);
    if (one->ai_family == AF_INET6) SetOption(listening, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    PortOf(one->ai_addr) = htons(address_.port);
    if (listening >= 0 && bind(listening, one->ai_addr, one->ai_addrlen) == 0 &&
        listen(listening, SOMAXCONN) == 0 &&
        getsockname(listening, one->ai_addr, &one->ai_addrlen) == 0) {
      address_.port = ntohs(PortOf(one->ai_addr));
      sockets_.push_back(listening);
      continue;
    }
    error = errno;
    close(listening);
    if (error == EADDRINUSE) return error;
  }
  return sockets_.empty() ? error : 0;
}

Listener::~Listener() {
  for (int listening : sockets_) shutdown(listening, SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
  for (int listening : sockets_) close(listening);
}

void Listener::Start(Handler handler) {
  thread_ = std::thread([this, handler = std::move(handler)] { Accept(handler); });
}

void Listener::Accept(const Handler& handler) {
  std::vector<pollfd> watched;
  watched.reserve(sockets_.size());
  for (int listening : sockets_) watched.push_back({listening, POLLIN});
  for (double next_warning = 0;;) {
    poll(watched.data(), watched.size(), -1);
    for (const pollfd& one : watched) {
      const int connection = accept4(one.fd, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK);
      if (connection < 0 && errno == EINVAL) return;  // it was shut down
      if (connection < 0) {
        if (errno != EAGAIN) std::this_thread::sleep_for(std::chrono::milliseconds(20));
      } else if (LeavesEnough(connection)) {
        SetOption(connection, IPPROTO_TCP, TCP_NODELAY, 1);
        handler(one.fd, connection);
      } else {
        close(connection);
        if (MonotonicSeconds() < next_warning) continue;
        next_warning = MonotonicSeconds() + 60;
        LogWarning("turning connections away for lack of descriptors: raise `ulimit -n`");
      }
    }
  }
}

}  // namespace dragnet
