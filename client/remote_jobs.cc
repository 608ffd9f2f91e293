#include "client/remote_jobs.h"

#include <absl/time/clock.h>
#include <grpcpp/grpcpp.h>
#include <spdlog/spdlog.h>

#include <chrono>

#include "client/signals.h"
#include "common/clock.h"
#include "common/rpc.h"
#include "common/status.h"
#include "dragnet/v1/jobs.grpc.pb.h"

namespace dragnet {
namespace {

using Context = grpc::ClientContext;

constexpr std::chrono::seconds kConnectPatience(3);
constexpr std::chrono::seconds kCallPatience(60);
constexpr double kRetrySeconds = 10;

class RemoteJobs : public JobsApi {
 public:
  explicit RemoteJobs(Endpoint endpoint) : endpoint_(std::move(endpoint)) {}

  absl::Status Connect(std::chrono::milliseconds patience) {
    DRAGNET_ASSIGN_OR_RETURN(const Address address, endpoint_.Resolve());
    address_ = address.ToString();
    const std::shared_ptr<grpc::Channel> channel = Dial(address);
    stub_ = v1::Jobs::NewStub(channel);
    if (channel->WaitForConnected(std::chrono::system_clock::now() + patience)) {
      return absl::OkStatus();
    }
    return Error(absl::StatusCode::kUnavailable,
                 "cannot reach a coordinator at {}. Is `dragnet coordinator` running there?",
                 address_);
  }

  absl::StatusOr<std::string> PutBlock(std::string_view bytes) override {
    v1::PutBlockRequest request;
    request.set_data(bytes.data(), bytes.size());
    DRAGNET_ASSIGN_OR_RETURN(const auto response, Unary(&v1::Jobs::Stub::PutBlock, request));
    return response.name();
  }

  absl::StatusOr<v1::JobStatus> SubmitJob(const v1::SubmitJobRequest& request) override {
    return Unary(&v1::Jobs::Stub::SubmitJob, request);
  }

  absl::StatusOr<v1::JobStatus> GetJob(uint64_t id) override {
    return Unary(&v1::Jobs::Stub::GetJob, About<v1::GetJobRequest>(id));
  }

  absl::StatusOr<v1::JobStatus> CancelJob(uint64_t id) override {
    return Unary(&v1::Jobs::Stub::CancelJob, About<v1::CancelJobRequest>(id));
  }

  absl::StatusOr<std::vector<v1::JobStatus>> ListJobs() override {
    return List(&v1::Jobs::Stub::ListJobs, v1::ListJobsRequest());
  }

  absl::StatusOr<std::vector<v1::WorkerStatus>> ListWorkers() override {
    return List(&v1::Jobs::Stub::ListWorkers, v1::ListWorkersRequest());
  }

  absl::Status ReadResults(const v1::ReadResultsRequest& request, BatchVisitor visit) override {
    return Stream(&v1::Jobs::Stub::ReadResults, request, visit);
  }

  absl::Status WatchJob(uint64_t id, StatusVisitor visit) override {
    std::string identity;
    bool in_touch = true;
    const auto see = [&](const v1::JobStatus& status) {
      in_touch = true;
      // A coordinator that came back with other state may have another job under this id.
      const std::string seen =
          status.submitted().SerializeAsString() + status.definition().SerializeAsString();
      if (identity.empty()) identity = seen;
      return seen == identity ? visit(status) : Failure("job {} is now another job", id);
    };
    for (;;) {
      absl::Status status = Stream(&v1::Jobs::Stub::WatchJob, About<v1::WatchJobRequest>(id), see);
      if (!Passing(status)) return status;
      if (std::exchange(in_touch, false)) spdlog::warn("{}; waiting for it", Message(status));
      Reconnect();
    }
  }

 private:
  template <typename Request>
  static Request About(uint64_t id) {
    Request request;
    request.set_id(id);
    return request;
  }

  // A coordinator that stops cancels the calls that it is serving.
  static bool Passing(const absl::Status& status) {
    return (absl::IsUnavailable(status) || absl::IsCancelled(status)) && CaughtSignal() == 0;
  }

  void Reconnect() {
    absl::SleepFor(absl::Milliseconds(200));
    Connect(std::chrono::seconds(1)).IgnoreError();
  }

  // The coordinator words its own errors. Those of the transport need the address.
  absl::Status Explain(const grpc::Status& outcome) const {
    absl::Status status = FromRpc(outcome);
    if (!Passing(status) && !absl::IsDeadlineExceeded(status) && !absl::IsUnimplemented(status)) {
      return status;
    }
    return Error(status.code(), "the coordinator at {} is not answering: {}", address_,
                 Message(status));
  }

  // Every unary call is safe to repeat.
  template <typename Request, typename Response>
  absl::StatusOr<Response> Unary(grpc::Status (v1::Jobs::Stub::*call)(Context*, const Request&,
                                                                      Response*),
                                 const Request& request) {
    for (const double give_up = MonotonicSeconds() + kRetrySeconds;; Reconnect()) {
      Context context;
      context.set_deadline(std::chrono::system_clock::now() + kCallPatience);
      const SignalScope scope([&] { context.TryCancel(); });
      Response response;
      const absl::Status status = Explain((*stub_.*call)(&context, request, &response));
      if (status.ok()) return response;
      if (!Passing(status) || MonotonicSeconds() > give_up) return status;
    }
  }

  template <typename Request, typename Response>
  using StreamCall =
      std::unique_ptr<grpc::ClientReader<Response>> (v1::Jobs::Stub::*)(Context*, const Request&);

  template <typename Request, typename Response, typename Visitor>
  absl::Status Stream(StreamCall<Request, Response> call, const Request& request, Visitor visit) {
    Context context;
    const SignalScope scope([&] { context.TryCancel(); });
    const auto reader = (*stub_.*call)(&context, request);
    absl::Status visited;
    for (Response response; visited.ok() && reader->Read(&response);) visited = visit(response);
    if (!visited.ok()) context.TryCancel();
    visited.Update(Explain(reader->Finish()));
    return visited;
  }

  template <typename Request, typename Response>
  absl::StatusOr<std::vector<Response>> List(StreamCall<Request, Response> call,
                                             const Request& request) {
    std::vector<Response> all;
    DRAGNET_RETURN_IF_ERROR(Stream(call, request, [&](const Response& one) {
      all.push_back(one);
      return absl::OkStatus();
    }));
    return all;
  }

  const Endpoint endpoint_;
  std::string address_;
  std::unique_ptr<v1::Jobs::Stub> stub_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<JobsApi>> ConnectToCoordinator(const Endpoint& endpoint) {
  auto jobs = std::make_unique<RemoteJobs>(endpoint);
  DRAGNET_RETURN_IF_ERROR(jobs->Connect(kConnectPatience));
  return jobs;
}

}  // namespace dragnet
