#include "worker/remote_worker.h"

#include <grpcpp/grpcpp.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "common/net/rpc.h"
#include "common/util/channel.h"
#include "common/util/clock.h"
#include "common/util/log.h"
#include "common/util/printable.h"
#include "common/util/status.h"
#include "dragnet/v1/worker.grpc.pb.h"

namespace dragnet {
namespace {

using Stream = grpc::ClientReaderWriter<v1::WorkerMessage, v1::CoordinatorMessage>;
using Outbox = Channel<std::shared_ptr<const v1::Result>>;

constexpr size_t kResultPartBytes = size_t{1} << 17;
constexpr absl::Duration kRetryPause = absl::Milliseconds(200);
constexpr double kRedialSeconds = 3;
constexpr absl::Duration kGoodbyePatience = absl::Seconds(1);

// `between` runs after each part, so that a slow upload does not look like silence.
void WriteResult(Stream& stream, const v1::Result& result, absl::FunctionRef<void()> between) {
  const std::string bytes = result.SerializeAsString();
  for (size_t at = 0; at < bytes.size(); at += kResultPartBytes) {
    v1::WorkerMessage message;
    message.mutable_result_part()->set_data(bytes.substr(at, kResultPartBytes));
    message.mutable_result_part()->set_last(at + kResultPartBytes >= bytes.size());
    if (!stream.Write(message)) return;
    if (!message.result_part().last()) between();
  }
}

class RemoteWorker : private BlockReader {
 public:
  RemoteWorker(const Problems& problems, const WorkerOptions& options, Endpoint endpoint)
      : endpoint_(std::move(endpoint)),
        allow_programs_(options.allow_programs),
        worker_(problems, options, *this, std::bind_front(&RemoteWorker::PutOutput, this)) {}

  absl::Status Run(std::optional<double> idle_exit, const absl::Notification& leave,
                   const std::function<void(const absl::Status&)>& abandon) {
    absl::Notification disconnected;
    std::thread connection([&] {
      KeepConnected();
      disconnected.Notify();
    });
    while (!leave.WaitForNotificationWithTimeout(absl::Milliseconds(idle_exit ? 100 : 1000)) &&
           !disconnected.HasBeenNotified()) {
      if (!idle_exit || worker_.idle_seconds() < *idle_exit) continue;
      LogInfo("leaving after {} s with nothing to run", *idle_exit);
      break;
    }
    worker_.Interrupt();
    leaving_.Notify();
    {
      const absl::MutexLock lock(&mutex_);
      for (grpc::ClientContext* fetch : fetches_) fetch->TryCancel();
    }
    const bool idle = worker_.AwaitIdle();
    {
      const absl::MutexLock lock(&mutex_);
      if (outbox_ != nullptr) outbox_->Close();
    }
    if (!disconnected.WaitForNotificationWithTimeout(kGoodbyePatience)) {
      const absl::MutexLock lock(&mutex_);
      if (context_ != nullptr) context_->TryCancel();
    }
    connection.join();
    if (!idle && abandon) abandon(refusal_);
    worker_.Stop();
    return refusal_;
  }

 private:
  void KeepConnected() {
    std::string last_complaint;
    do {
      const absl::Status status = Connect();
      NoteRejection(status);
      if (leaving_.HasBeenNotified() || !refusal_.ok()) return;
      if (Message(status) != last_complaint) LogWarning("{}; still trying", Message(status));
      last_complaint = Message(status);
    } while (!leaving_.WaitForNotificationWithTimeout(kRetryPause));
  }

  // An access file that does not fit may be about to be replaced, so this gives up only if it stays
  // the same: soon for a new worker, whose user is watching.
  void NoteRejection(const absl::Status& status) {
    if (!absl::IsUnauthenticated(status) && !absl::IsPermissionDenied(status)) {
      return rejected_since_.reset();
    }
    if (!rejected_since_) rejected_since_ = MonotonicSeconds();
    if (MonotonicSeconds() - *rejected_since_ > (welcomed_ ? 300 : 2)) refusal_ = status;
  }

  // Returns why it could not connect, or why the connection ended.
  absl::Status Connect() {
    DRAGNET_ASSIGN_OR_RETURN(const Access access, endpoint_.Resolve());
    if (access != access_) rejected_since_.reset();
    // A channel looks its name up ever more rarely, down to once in two minutes, so one that has
    // failed is replaced.
    if (channel_ == nullptr || access != access_ ||
        (channel_->GetState(false) == GRPC_CHANNEL_TRANSIENT_FAILURE &&
         MonotonicSeconds() - dialled_at_ > kRedialSeconds)) {
      access_ = access;
      dialled_at_ = MonotonicSeconds();
      dialled_ = access.address.ToString();
      channel_ = Dial(access);
    }
    if (!channel_->WaitForConnected(std::chrono::system_clock::now() +
                                    std::chrono::milliseconds(500))) {
      return ExplainNoConnection(channel_, access);
    }
    grpc::ClientContext context;
    const auto outbox = std::make_shared<Outbox>();
    const std::shared_ptr<v1::Workers::Stub> stub = v1::Workers::NewStub(channel_);
    {
      const absl::MutexLock lock(&mutex_);
      if (leaving_.HasBeenNotified()) return absl::OkStatus();
      stub_ = stub;
      context_ = &context;
      outbox_ = outbox;
    }
    const std::unique_ptr<Stream> stream = stub->Work(&context);
    v1::WorkerMessage greeting;
    const bool trusted = access.secured() || access.address.private_socket();
    if (allow_programs_ && !trusted) {
      LogWarning("running no programs for {}: that takes TLS and a token, or a private socket",
                 dialled_);
    }
    *greeting.mutable_hello() =
        worker_.Attach([outbox](auto result) { outbox->Send(result); }, trusted);
    stream->Write(greeting);
    if (v1::CoordinatorMessage first; stream->Read(&first) && Take(first)) {
      const double lease = first.welcome().lease_seconds();
      std::thread writer([&] { WriteAll(*stream, *outbox, lease); });
      for (v1::CoordinatorMessage message; stream->Read(&message) && Take(message);) {
      }
      context.TryCancel();
      outbox->Close();
      writer.join();
    }
    if (!refusal_.ok()) context.TryCancel();
    const absl::Status ending = FromRpc(stream->Finish());
    const absl::MutexLock lock(&mutex_);
    context_ = nullptr;
    if (absl::IsUnauthenticated(ending) || absl::IsPermissionDenied(ending)) {
      return Error(ending.code(), "the coordinator at {} refused this worker: {}", dialled_,
                   Message(ending));
    }
    return Failure("lost the coordinator at {}", dialled_);
  }

  // False for a refusal.
  bool Take(const v1::CoordinatorMessage& message) {
    if (message.has_refusal()) {
      refusal_ = Failure("the coordinator at {} refused this worker: {}", dialled_,
                         Printable(message.refusal(), 2000));
    } else if (message.has_welcome()) {
      welcomed_ = true;
      LogInfo("working for the coordinator at {}", dialled_);
      for (const std::string& warning : message.welcome().warnings()) {
        LogWarning("{}", Printable(warning, 2000));
      }
    } else {
      worker_.Handle(message);
      for (const auto& one : message.batch().messages()) worker_.Handle(one);
    }
    return refusal_.ok();
  }

  void WriteAll(Stream& stream, Outbox& outbox, double lease_seconds) {
    const double idle_period = std::max(lease_seconds / 4, 0.01);
    const double busy_period = std::min(idle_period, 1.0);
    double last_beat = MonotonicSeconds();
    const auto beat = [&] {
      v1::WorkerMessage message;
      *message.mutable_heartbeat() = worker_.Heartbeat();
      stream.Write(message);
      last_beat = MonotonicSeconds();
    };
    std::vector<std::shared_ptr<const v1::Result>> results;
    while (outbox.Receive(results, absl::Seconds(busy_period))) {
      for (const auto& result : results) WriteResult(stream, *result, beat);
      const bool idle = worker_.idle_seconds() > 3 * busy_period;
      if (MonotonicSeconds() - last_beat >= (idle ? idle_period : busy_period)) beat();
    }
    if (!leaving_.HasBeenNotified()) return;
    v1::WorkerMessage goodbye;
    goodbye.mutable_goodbye();
    stream.Write(goodbye);
  }

  absl::StatusOr<Block> GetBlock(const std::string& name) override {
    v1::GetBlockRequest request;
    request.set_name(name);
    DRAGNET_ASSIGN_OR_RETURN(auto response, Call(&v1::Workers::Stub::GetBlock, request));
    return std::make_shared<const std::string>(std::move(*response.mutable_data()));
  }

  absl::StatusOr<std::string> PutOutput(JobId job, std::string_view bytes) {
    v1::PutOutputRequest request;
    request.set_job(job);
    request.set_data(bytes.data(), bytes.size());
    DRAGNET_ASSIGN_OR_RETURN(const auto response, Call(&v1::Workers::Stub::PutOutput, request));
    return response.name();
  }

  // Waits out any absence of the coordinator, which is no fault of the job's.
  template <typename Request, typename Response>
  absl::StatusOr<Response> Call(grpc::Status (v1::Workers::Stub::*call)(grpc::ClientContext*,
                                                                        const Request&, Response*),
                                const Request& request) {
    do {
      std::shared_ptr<v1::Workers::Stub> stub;
      grpc::ClientContext context;
      context.set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(1));
      {
        const absl::MutexLock lock(&mutex_);
        if (leaving_.HasBeenNotified()) break;
        stub = stub_;
        fetches_.insert(&context);
      }
      Response response;
      const absl::Status status = FromRpc((*stub.*call)(&context, request, &response));
      {
        const absl::MutexLock lock(&mutex_);
        fetches_.erase(&context);
      }
      if (status.ok()) return response;
      if (absl::IsInvalidArgument(status) || absl::IsDataLoss(status) ||
          absl::IsFailedPrecondition(status)) {
        return status;
      }
    } while (!leaving_.WaitForNotificationWithTimeout(kRetryPause));
    return absl::CancelledError("the worker is leaving");
  }

  const Endpoint endpoint_;
  const bool allow_programs_;
  absl::Notification leaving_;

  // For the connection's thread, until it is joined.
  Access access_;
  std::string dialled_;
  double dialled_at_ = 0;
  bool welcomed_ = false;
  std::optional<double> rejected_since_;
  std::shared_ptr<grpc::Channel> channel_;
  absl::Status refusal_;

  absl::Mutex mutex_;
  std::shared_ptr<v1::Workers::Stub> stub_ ABSL_GUARDED_BY(mutex_);
  grpc::ClientContext* context_ ABSL_GUARDED_BY(mutex_) = nullptr;
  std::set<grpc::ClientContext*> fetches_ ABSL_GUARDED_BY(mutex_);
  std::shared_ptr<Outbox> outbox_ ABSL_GUARDED_BY(mutex_);

  Worker worker_;
};

}  // namespace

absl::Status RunRemoteWorker(const Problems& problems, const WorkerOptions& options,
                             const Endpoint& endpoint, std::optional<double> idle_exit,
                             const absl::Notification& leave,
                             const std::function<void(const absl::Status&)>& abandon) {
  return RemoteWorker(problems, options, endpoint).Run(idle_exit, leave, abandon);
}

}  // namespace dragnet
