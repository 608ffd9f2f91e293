#pragma once

#include <absl/status/statusor.h>

#include <memory>

#include "common/endpoint.h"
#include "common/problem.h"

namespace dragnet {

class JobsApi;
class Keys;

// Serves the dashboard, /metrics and /healthz. What it is given must outlive it.
class HttpServer {
 public:
  // With `keys` it requires TLS and the client's token. Port 0 takes any free port.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const Problems& problems, JobsApi& api,
                                                           Address address, const Keys* keys);
  virtual ~HttpServer() = default;

  virtual const Address& address() const = 0;
};

}  // namespace dragnet
