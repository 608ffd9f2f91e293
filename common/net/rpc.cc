#include "common/net/rpc.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <grpc/support/log.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/version_info.h>

#include "common/util/log.h"
#include "common/util/printable.h"
#include "common/util/status.h"
#include "dragnet/v1/jobs.grpc.pb.h"

namespace dragnet {
namespace {

constexpr int kKeepaliveMs = 10000;
constexpr int kKeepaliveTimeoutMs = 20000;

// Dragnet reports each fault in its own words, so gRPC's log shows only with SPDLOG_LEVEL=debug.
// From 1.65 on it logs through Abseil, which Main routes.
void RouteRpcLog() {
#if GRPC_CPP_VERSION_MINOR < 65
  gpr_set_log_function([](gpr_log_func_args* args) { LogDebug("gRPC: {}", args->message); });
#endif
}

}  // namespace

std::shared_ptr<grpc::Channel> Dial(const Access& access) {
  RouteRpcLog();
  grpc::ChannelArguments arguments;
  // http_proxy and its kin would divert even loopback.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // The default back-off grows to two minutes, and is shared between channels.
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Pings notice a peer that has frozen, but by default they stop when a stream is quiet.
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kKeepaliveMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kKeepaliveTimeoutMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  std::shared_ptr<grpc::ChannelCredentials> credentials = grpc::InsecureChannelCredentials();
  if (access.secured()) {
    credentials = grpc::CompositeChannelCredentials(grpc::SslCredentials({access.certificate}),
                                                    grpc::AccessTokenCredentials(access.token));
    // The certificate need not name the address that is dialled.
    if (!access.server_name.empty()) arguments.SetSslTargetNameOverride(access.server_name);
  }
  const Address& address = access.address;
  const std::string target = (address.socket.empty() ? "dns:///" : "") + address.ToString();
  return grpc::CreateCustomChannel(target, credentials, arguments);
}

absl::Status ExplainNoConnection(const std::shared_ptr<grpc::Channel>& channel,
                                 const Access& access) {
  // Only a call reveals the channel's last error.
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::milliseconds(100));
  v1::JobStatus ignored;
  const std::string error = absl::AsciiStrToLower(
      v1::Jobs::NewStub(channel)->GetJob(&context, {}, &ignored).error_message());
  const std::string address = access.address.ToString();
  if (absl::StrContains(error, "handshake failed") || absl::StrContains(error, "peer name") ||
      absl::StrContains(error, "security handshaker") ||
      absl::StrContains(error, "secure client channel")) {
    return Error(absl::StatusCode::kUnauthenticated,
                 "the coordinator at {} does not have the certificate that the access file names. "
                 "Copy the file anew from its state directory",
                 address);
  }
  return Error(absl::StatusCode::kUnavailable,
               "cannot reach a coordinator at {}. Is `dragnet coordinator` running there?{}",
               address, access.secured() ? "" : " If it is secured, use --access FILE");
}

void ConfigureServer(grpc::ServerBuilder& builder) {
  RouteRpcLog();
  // Otherwise a client is dropped for pinging as often as Dial does.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kKeepaliveMs / 2);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  // A client that has vanished should not hold its socket and its thread for two hours.
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 6 * kKeepaliveMs);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, 30 * kKeepaliveMs);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_SERVER_HANDSHAKE_TIMEOUT_MS, kKeepaliveTimeoutMs);
}

// The two libraries number their codes alike.
grpc::Status ToRpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), Printable(Message(status), 2000)};
}

absl::Status FromRpc(const grpc::Status& status) {
  return {static_cast<absl::StatusCode>(status.error_code()),
          Printable(status.error_message(), 2000)};
}

}  // namespace dragnet
