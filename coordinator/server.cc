#include "coordinator/server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>

#include <thread>

#include "common/protocol.h"
#include "common/rpc.h"
#include "common/status.h"
#include "coordinator/coordinator.h"
#include "dragnet/v1/jobs.grpc.pb.h"
#include "dragnet/v1/worker.grpc.pb.h"

namespace dragnet {
namespace {

using Context = grpc::ServerContext;

template <typename T>
grpc::Status Reply(absl::StatusOr<T> result, T* response) {
  if (!result.ok()) return ToRpc(result.status());
  *response = *std::move(result);
  return grpc::Status::OK;
}

template <typename T>
absl::Status WriteTo(grpc::ServerWriter<T>* writer, const T& message) {
  return writer->Write(message) ? absl::OkStatus() : absl::CancelledError("the client has gone");
}

template <typename T>
grpc::Status ReplyWithEach(const absl::StatusOr<std::vector<T>>& result,
                           grpc::ServerWriter<T>* writer) {
  if (!result.ok()) return ToRpc(result.status());
  for (const T& message : *result) {
    if (!writer->Write(message)) return grpc::Status::CANCELLED;
  }
  return grpc::Status::OK;
}

class JobsService final : public v1::Jobs::Service {
 public:
  explicit JobsService(JobsApi& api) : api_(api) {}

  grpc::Status PutBlock(Context* /*context*/, const v1::PutBlockRequest* request,
                        v1::PutBlockResponse* response) override {
    return Reply(api_.PutBlock(request->data()), response->mutable_name());
  }

  grpc::Status SubmitJob(Context* /*context*/, const v1::SubmitJobRequest* request,
                         v1::JobStatus* response) override {
    return Reply(api_.SubmitJob(*request), response);
  }

  grpc::Status GetJob(Context* /*context*/, const v1::GetJobRequest* request,
                      v1::JobStatus* response) override {
    return Reply(api_.GetJob(request->id()), response);
  }

  grpc::Status ListJobs(Context* /*context*/, const v1::ListJobsRequest* /*request*/,
                        grpc::ServerWriter<v1::JobStatus>* writer) override {
    return ReplyWithEach(api_.ListJobs(), writer);
  }

  grpc::Status WatchJob(Context* /*context*/, const v1::WatchJobRequest* request,
                        grpc::ServerWriter<v1::JobStatus>* writer) override {
    return ToRpc(
        api_.WatchJob(request->id(), [&](const auto& status) { return WriteTo(writer, status); }));
  }

  grpc::Status CancelJob(Context* /*context*/, const v1::CancelJobRequest* request,
                         v1::JobStatus* response) override {
    return Reply(api_.CancelJob(request->id()), response);
  }

  grpc::Status ReadResults(Context* /*context*/, const v1::ReadResultsRequest* request,
                           grpc::ServerWriter<v1::ResultBatch>* writer) override {
    return ToRpc(
        api_.ReadResults(*request, [&](const auto& batch) { return WriteTo(writer, batch); }));
  }

  grpc::Status ListWorkers(Context* /*context*/, const v1::ListWorkersRequest* /*request*/,
                           grpc::ServerWriter<v1::WorkerStatus>* writer) override {
    return ReplyWithEach(api_.ListWorkers(), writer);
  }

 private:
  JobsApi& api_;
};

class WorkersService final : public v1::Workers::Service {
 public:
  using Stream = grpc::ServerReaderWriter<v1::CoordinatorMessage, v1::WorkerMessage>;

  explicit WorkersService(Coordinator& coordinator) : coordinator_(coordinator) {}

  grpc::Status GetBlock(Context* /*context*/, const v1::GetBlockRequest* request,
                        v1::GetBlockResponse* response) override {
    const absl::StatusOr<Block> block = coordinator_.GetBlock(request->name());
    if (block.ok()) response->set_data(**block);
    return ToRpc(block.status());
  }

  grpc::Status Work(Context* context, Stream* stream) override {
    v1::WorkerMessage first;
    if (!stream->Read(&first) || !first.has_hello()) {
      return {grpc::StatusCode::FAILED_PRECONDITION, "a worker must begin with Hello"};
    }
    const auto outbox = std::make_shared<Outbox>();
    const WorkerId worker = coordinator_.Connect(
        first.hello(), [outbox](auto message) { outbox->Send(std::move(message)); });
    std::thread writer([&] { WriteAll(*context, *stream, *outbox); });
    const Ending ending = ReadAll(*stream, worker, *outbox);
    coordinator_.Disconnect(worker, ending == Ending::kBroken);
    // The reply to this call shows that everything before it is committed, so a worker that said
    // goodbye gets its last acknowledgements.
    if (ending == Ending::kGoodbye) coordinator_.ListWorkers().IgnoreError();
    outbox->Close();
    writer.join();
    return grpc::Status::OK;
  }

 private:
  using Outbox = Channel<absl::StatusOr<v1::CoordinatorMessage>>;
  enum class Ending { kGoodbye, kMalformed, kBroken };

  Ending ReadAll(Stream& stream, WorkerId worker, Outbox& outbox) {
    std::string parts;
    for (v1::WorkerMessage message; stream.Read(&message);) {
      if (message.has_goodbye()) return Ending::kGoodbye;
      if (message.has_heartbeat()) coordinator_.Heartbeat(worker, message.heartbeat());
      if (!message.has_result_part()) continue;
      parts += message.result_part().data();
      if (parts.size() <= kMaxResultBytes && !message.result_part().last()) continue;
      v1::Result result;
      if (parts.size() > kMaxResultBytes || !result.ParseFromString(std::exchange(parts, {}))) {
        outbox.Send(absl::FailedPreconditionError("a result is malformed or too large"));
        return Ending::kMalformed;
      }
      coordinator_.Deliver(worker, std::move(result));
    }
    return Ending::kBroken;
  }

  static void WriteAll(Context& context, Stream& stream, Outbox& outbox) {
    for (std::vector<absl::StatusOr<v1::CoordinatorMessage>> batch; outbox.Receive(batch);) {
      for (const auto& message : batch) {
        if (message.ok()) {
          stream.Write(*message);
        } else if (absl::IsFailedPrecondition(message.status())) {
          v1::CoordinatorMessage refusal;
          refusal.set_refusal(ToRpc(message.status()).error_message());
          stream.Write(refusal);
        } else {
          context.TryCancel();
        }
      }
    }
  }

  Coordinator& coordinator_;
};

class RpcServer final : public Server {
 public:
  RpcServer(Coordinator& coordinator, Address address)
      : address_(std::move(address)), jobs_(coordinator), workers_(coordinator) {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    ConfigureServer(builder);
    builder.AddListeningPort(address_.ToString(), grpc::InsecureServerCredentials(), &port_);
    builder.RegisterService(&jobs_).RegisterService(&workers_);
    server_ = builder.BuildAndStart();
    if (!listening()) return;
    address_.port = port_;
    server_->GetHealthCheckService()->SetServingStatus(v1::Jobs::service_full_name(), true);
    server_->GetHealthCheckService()->SetServingStatus(v1::Workers::service_full_name(), true);
  }

  ~RpcServer() override {
    if (server_ != nullptr) server_->Shutdown(std::chrono::system_clock::now());
  }

  bool listening() const { return server_ != nullptr && port_ != 0; }
  const Address& address() const override { return address_; }

 private:
  Address address_;
  int port_ = 0;
  JobsService jobs_;
  WorkersService workers_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(Coordinator& coordinator, Address address) {
  auto server = std::make_unique<RpcServer>(coordinator, std::move(address));
  if (!server->listening()) {
    return Failure("cannot listen on {}: it is in use, or is not an address of this machine",
                   server->address().ToString());
  }
  return server;
}

}  // namespace dragnet
