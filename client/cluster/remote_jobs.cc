#include "client/cluster/remote_jobs.h"

#include <absl/synchronization/mutex.h>
#include <absl/time/clock.h>
#include <grpcpp/grpcpp.h>

#include <atomic>
#include <chrono>

#include "client/console/signals.h"
#include "common/net/rpc.h"
#include "common/util/log.h"
#include "common/util/status.h"
#include "dragnet/v1/jobs.grpc.pb.h"

namespace dragnet {
namespace {

using Context = grpc::ClientContext;

constexpr std::chrono::seconds kConnectPatience(3);

class RemoteJobs : public JobsApi {
 public:
  explicit RemoteJobs(Endpoint endpoint) : endpoint_(std::move(endpoint)) {}

  absl::Status Connect(std::chrono::milliseconds patience) {
    DRAGNET_ASSIGN_OR_RETURN(const Access access, endpoint_.Resolve());
    const std::shared_ptr<grpc::Channel> channel = Dial(access);
    {
      const absl::MutexLock lock(&mutex_);
      address_ = access.address.ToString();
      stub_ = v1::Jobs::NewStub(channel);
    }
    const bool connected = channel->WaitForConnected(std::chrono::system_clock::now() + patience);
    return connected ? absl::OkStatus() : ExplainNoConnection(channel, access);
  }

  absl::StatusOr<Block> GetBlock(const std::string& name) override {
    v1::GetBlockRequest request;
    request.set_name(name);
    DRAGNET_ASSIGN_OR_RETURN(auto response, Unary(&v1::Jobs::Stub::GetBlock, request));
    return std::make_shared<const std::string>(std::move(*response.mutable_data()));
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

  absl::StatusOr<v1::JobStatus> PauseJob(uint64_t id) override {
    return Unary(&v1::Jobs::Stub::PauseJob, About<v1::PauseJobRequest>(id));
  }

  absl::StatusOr<v1::JobStatus> ResumeJob(uint64_t id) override {
    return Unary(&v1::Jobs::Stub::ResumeJob, About<v1::ResumeJobRequest>(id));
  }

  absl::StatusOr<v1::JobStatus> ContinueJob(const v1::ContinueJobRequest& request) override {
    return Unary(&v1::Jobs::Stub::ContinueJob, request);
  }

  absl::StatusOr<v1::JobStatus> SetPriority(uint64_t id, int priority) override {
    auto request = About<v1::SetPriorityRequest>(id);
    request.set_priority(priority);
    return Unary(&v1::Jobs::Stub::SetPriority, request);
  }

  absl::StatusOr<v1::JobStatus> DeleteJob(uint64_t id) override {
    absl::StatusOr<v1::JobStatus> last = GetJob(id);
    if (!last.ok() && !absl::IsDataLoss(last.status())) return last;
    auto deleted = Unary(&v1::Jobs::Stub::DeleteJob, About<v1::DeleteJobRequest>(id));
    // The job was there, so this is a repeat of a call whose reply was lost.
    if (absl::IsNotFound(deleted.status())) return last;
    return deleted;
  }

  absl::StatusOr<v1::JobStatus> RepairJob(const v1::RepairJobRequest& request) override {
    return Unary(&v1::Jobs::Stub::RepairJob, request);
  }

  absl::Status ReadPasses(const v1::ReadPassesRequest& request, PassVisitor visit) override {
    size_t seen = 0;
    return Persist([&] {
      size_t number = 0;
      return Stream(&v1::Jobs::Stub::ReadPasses, request, [&](const v1::PassStatus& pass) {
        return ++number > seen ? (++seen, visit(pass)) : absl::OkStatus();
      });
    });
  }

  absl::Status ReadLedger(const v1::ReadLedgerRequest& request, EntryVisitor visit) override {
    uint64_t next = 0;
    return Persist([&] {
      v1::LedgerEntry whole;
      return Stream(&v1::Jobs::Stub::ReadLedger, request, [&](const v1::LedgerBatch& batch) {
        for (const v1::LedgerEntry& part : batch.entries()) {
          if (whole.records_continue()) {
            whole.mutable_records()->append(part.records());
            whole.set_records_continue(part.records_continue());
          } else {
            whole = part;
          }
          if (whole.records_continue() || whole.begin() < next) continue;
          next = whole.begin() + 1;
          DRAGNET_RETURN_IF_ERROR(visit(whole));
        }
        return absl::OkStatus();
      });
    });
  }

  absl::StatusOr<std::vector<v1::JobStatus>> ListJobs() override {
    return List(&v1::Jobs::Stub::ListJobs, v1::ListJobsRequest());
  }

  absl::StatusOr<std::vector<v1::WorkerStatus>> ListWorkers(bool with_lost) override {
    v1::ListWorkersRequest request;
    request.set_with_lost(with_lost);
    return List(&v1::Jobs::Stub::ListWorkers, request);
  }

  absl::Status ReadResults(const v1::ReadResultsRequest& request, BatchVisitor visit) override {
    // What a job that is still running has so far may differ on a second reading.
    if (request.partial() && !request.has_emitted_after()) {
      return Stream(&v1::Jobs::Stub::ReadResults, request, visit);
    }
    DRAGNET_ASSIGN_OR_RETURN(const v1::JobStatus before, GetJob(request.id()));
    uint64_t seen = 0;  // lines, records or bytes of text: a job sends just one of the three
    DRAGNET_RETURN_IF_ERROR(Persist([&] {
      uint64_t repeated = seen;
      return Stream(&v1::Jobs::Stub::ReadResults, request, [&](v1::ResultBatch& batch) {
        auto& entries = request.raw() ? *batch.mutable_records() : *batch.mutable_lines();
        const uint64_t skipped = std::min<uint64_t>(repeated, entries.size());
        entries.DeleteSubrange(0, static_cast<int>(skipped));
        repeated -= skipped;
        const uint64_t skipped_bytes = std::min<uint64_t>(repeated, batch.text().size());
        batch.mutable_text()->erase(0, skipped_bytes);
        repeated -= skipped_bytes;
        seen += entries.size() + batch.text().size();
        return visit(batch);
      });
    }));
    DRAGNET_ASSIGN_OR_RETURN(const v1::JobStatus after, GetJob(request.id()));
    if (Identity(after) == Identity(before) && after.repairs_size() == before.repairs_size()) {
      return absl::OkStatus();
    }
    return Failure("job {} changed while it was being read", request.id());
  }

  absl::Status WatchJob(uint64_t id, StatusVisitor visit) override {
    std::string identity;
    const auto see = [&](const v1::JobStatus& status) {
      const std::string seen = Identity(status);
      if (identity.empty()) identity = seen;
      return seen == identity ? visit(status) : Failure("job {} is now another job", id);
    };
    return Persist(
        [&] { return Stream(&v1::Jobs::Stub::WatchJob, About<v1::WatchJobRequest>(id), see); });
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

  // A coordinator that came back with other state may have another job under the same id.
  static std::string Identity(const v1::JobStatus& status) {
    return status.submitted().SerializeAsString() + status.definition().SerializeAsString();
  }

  // Repeats a call until the coordinator has answered it, however long it is away.
  absl::Status Persist(absl::FunctionRef<absl::Status()> call) {
    for (;; Reconnect()) {
      absl::Status status = call();
      if (!Passing(status)) return status;
      if (in_touch_.exchange(false)) LogWarning("{}; waiting for it", Message(status));
    }
  }

  std::shared_ptr<v1::Jobs::Stub> stub() const {
    const absl::MutexLock lock(&mutex_);
    return stub_;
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
    const absl::MutexLock lock(&mutex_);
    return Error(status.code(), "the coordinator at {} is not answering: {}", address_,
                 Message(status));
  }

  // Every unary call is safe to repeat.
  template <typename Request, typename Response>
  absl::StatusOr<Response> Unary(grpc::Status (v1::Jobs::Stub::*call)(Context*, const Request&,
                                                                      Response*),
                                 const Request& request) {
    Response response;
    DRAGNET_RETURN_IF_ERROR(Persist([&] {
      Context context;
      const SignalScope scope([&] { context.TryCancel(); });
      absl::Status status = Explain((*stub().*call)(&context, request, &response));
      if (status.ok()) in_touch_ = true;
      return status;
    }));
    return response;
  }

  template <typename Request, typename Response>
  using StreamCall =
      std::unique_ptr<grpc::ClientReader<Response>> (v1::Jobs::Stub::*)(Context*, const Request&);

  template <typename Request, typename Response, typename Visitor>
  absl::Status Stream(StreamCall<Request, Response> call, const Request& request, Visitor visit) {
    Context context;
    const SignalScope scope([&] { context.TryCancel(); });
    const auto held = stub();
    const auto reader = (*held.*call)(&context, request);
    absl::Status visited;
    for (Response response; visited.ok() && reader->Read(&response);) {
      in_touch_ = true;
      visited = visit(response);
    }
    if (!visited.ok()) context.TryCancel();
    const absl::Status ending = Explain(reader->Finish());
    // A visitor that gives up is not the coordinator going away.
    if (Passing(visited)) return absl::AbortedError(visited.message());
    return visited.ok() ? ending : visited;
  }

  template <typename Request, typename Response>
  absl::StatusOr<std::vector<Response>> List(StreamCall<Request, Response> call,
                                             const Request& request) {
    std::vector<Response> all;
    DRAGNET_RETURN_IF_ERROR(Persist([&] {
      all.clear();
      return Stream(call, request, [&](const Response& one) {
        all.push_back(one);
        return absl::OkStatus();
      });
    }));
    return all;
  }

  const Endpoint endpoint_;
  std::atomic<bool> in_touch_ = true;
  mutable absl::Mutex mutex_;
  std::string address_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<v1::Jobs::Stub> stub_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

absl::StatusOr<std::unique_ptr<JobsApi>> ConnectToCoordinator(const Endpoint& endpoint) {
  auto jobs = std::make_unique<RemoteJobs>(endpoint);
  DRAGNET_RETURN_IF_ERROR(jobs->Connect(kConnectPatience));
  return jobs;
}

}  // namespace dragnet
