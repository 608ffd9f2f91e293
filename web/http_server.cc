#include "web/http_server.h"

namespace dragnet {

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const Problems& /*problems*/,
                                                              JobsApi& /*api*/, Address /*address*/,
                                                              const Keys* /*keys*/) {
  return absl::UnimplementedError("this build serves no HTTP: use --http off");
}

}  // namespace dragnet
