#include "coordinator/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/impl/service_type.h>

#include "common/rpc.h"
#include "common/status.h"
#include "coordinator/coordinator.h"
#include "coordinator/door.h"
#include "coordinator/services.h"

namespace dragnet {
namespace {

class RpcServer final : public Server {
 public:
  RpcServer(Coordinator& coordinator, Address address, const Keys* keys)
      : address_(std::move(address)),
        jobs_(NewJobsService(coordinator, keys)),
        workers_(NewWorkersService(coordinator, keys)) {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    ConfigureServer(builder);
    builder.AddListeningPort(address_.ToString(), DoorCredentials(keys), &port_);
    builder.RegisterService(jobs_.get()).RegisterService(workers_.get());
    server_ = builder.BuildAndStart();
    if (!listening()) return;
    address_.port = port_;
    server_->GetHealthCheckService()->SetServingStatus("dragnet.v1.Jobs", true);
    server_->GetHealthCheckService()->SetServingStatus("dragnet.v1.Workers", true);
  }

  ~RpcServer() override {
    if (server_ != nullptr) server_->Shutdown(std::chrono::system_clock::now());
  }

  bool listening() const { return server_ != nullptr && port_ != 0; }
  const Address& address() const override { return address_; }

 private:
  Address address_;
  int port_ = 0;
  std::unique_ptr<grpc::Service> jobs_;
  std::unique_ptr<grpc::Service> workers_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(Coordinator& coordinator, Address address,
                                                      const Keys* keys) {
  auto server = std::make_unique<RpcServer>(coordinator, std::move(address), keys);
  if (!server->listening()) {
    return Failure("cannot listen on {}: it is in use, or is not an address of this machine",
                   server->address().ToString());
  }
  return server;
}

}  // namespace dragnet
