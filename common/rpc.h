// gRPC settings that every part shares.
#pragma once

#include <absl/status/status.h>
#include <grpcpp/support/status.h>

#include <memory>

#include "common/endpoint.h"

namespace grpc {
class Channel;
class ServerBuilder;
}  // namespace grpc

namespace dragnet {

std::shared_ptr<grpc::Channel> Dial(const Address& address);
void ConfigureServer(grpc::ServerBuilder& builder);

grpc::Status ToRpc(const absl::Status& status);
absl::Status FromRpc(const grpc::Status& status);

}  // namespace dragnet
