#include "client/daemon_commands.h"

#include <absl/synchronization/notification.h>
#include <spdlog/spdlog.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "client/flags.h"
#include "client/signals.h"
#include "common/status.h"
#include "coordinator/coordinator.h"
#include "coordinator/server.h"
#include "worker/remote_worker.h"

namespace dragnet {
namespace {

struct CoordinatorFlags {
  std::string state;
  std::string listen = kDefaultCoordinator;
  std::string advertise;
  std::string http;
  std::optional<double> lease;
  bool insecure = false;
  LimitFlags limits;
};

struct WorkerFlags {
  EndpointFlags endpoint;
  ComputeFlags compute;
  std::string name;
  std::optional<double> idle_exit;
  std::optional<int64_t> parent;
};

void LogAsDaemon() {
  spdlog::set_pattern("%Y-%m-%d %H:%M:%S.%e %l: %v");
  if (std::getenv("SPDLOG_LEVEL") == nullptr) spdlog::set_level(spdlog::level::info);
}

// Each worker holds a socket, and the usual soft limit is 1,024.
void RaiseFileLimit() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// Others cannot dial the address that means "every interface".
Address Reachable(Address address) {
  if (address.host != "0.0.0.0" && address.host != "::") return address;
  std::array<char, 256> host = {};
  gethostname(host.data(), host.size() - 1);
  address.host = host.data();
  return address;
}

absl::Status RunCoordinator(const Problems& problems, const CoordinatorFlags& flags) {
  DRAGNET_ASSIGN_OR_RETURN(const Address listen, Address::Parse(flags.listen));
  DRAGNET_RETURN_IF_ERROR(RequireLoopback(listen, flags.insecure));
  std::optional<Address> advertised;
  if (!flags.advertise.empty()) {
    DRAGNET_ASSIGN_OR_RETURN(advertised, Address::Parse(flags.advertise));
  }
  CoordinatorOptions options = {.state = flags.state, .outlast_disk_faults = true};
  options.core.lease_seconds = flags.lease.value_or(options.core.lease_seconds);
  constexpr double kLeastLease = 0.2;
  if (options.core.lease_seconds < kLeastLease) {
    return BadInput("--lease needs at least {} seconds", kLeastLease);
  }
  flags.limits.Apply(options.core);
  LogAsDaemon();
  RaiseFileLimit();

  absl::Notification stop;
  const SignalScope scope([&] { stop.Notify(); });
  DRAGNET_ASSIGN_OR_RETURN(const auto coordinator, Coordinator::Start(problems, options));
  DRAGNET_ASSIGN_OR_RETURN(const auto server, Server::Start(*coordinator, listen));
  for (const std::string role : {"worker", "client"}) {
    DRAGNET_RETURN_IF_ERROR(WriteAccessFile(options.state / (role + ".access"), role,
                                            advertised.value_or(Reachable(server->address()))));
  }
  spdlog::info("listening on {}, with state in {}", server->address().ToString(), flags.state);
  stop.WaitForNotification();
  spdlog::info("stopping");
  return absl::OkStatus();
}

absl::Status RunWorker(const Problems& problems, const WorkerFlags& flags) {
  DRAGNET_ASSIGN_OR_RETURN(const SimdLevel simd, flags.compute.Level());
  const Endpoint endpoint = flags.endpoint.WithEnvironment();
  // An access file that is not there yet belongs to a coordinator that is not up yet.
  Endpoint known = endpoint;
  if (access(known.access_file.c_str(), F_OK) != 0) known.access_file.clear();
  DRAGNET_RETURN_IF_ERROR(known.Resolve().status());
  if (flags.parent) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != *flags.parent) return absl::OkStatus();
    spdlog::set_level(spdlog::level::err);
  } else {
    LogAsDaemon();
  }
  absl::Notification leave;
  const SignalScope scope([&] { leave.Notify(); });
  return RunRemoteWorker(problems, {flags.name, flags.compute.Threads(), simd}, endpoint,
                         flags.idle_exit, leave);
}

void AddCoordinator(BuiltinCommand& root, const Problems& problems) {
  const auto flags = std::make_shared<CoordinatorFlags>();
  BuiltinCommand& command =
      root.Subcommand("coordinator", "Keep jobs, and share them out among workers",
                      "  dragnet coordinator --state state\n"
                      "  dragnet coordinator --state state --listen 0.0.0.0:7411 --insecure");
  command.Text("--state", flags->state, "The directory for jobs, results and access files");
  command.Require("--state");
  command.Text(
      "--listen", flags->listen,
      fmt::format("HOST:PORT; port 0 takes a free one (default: {})", kDefaultCoordinator));
  command.Text("--advertise", flags->advertise, "HOST:PORT to put in the access files");
  command.Choice("--http", flags->http, {"off"}, "This release serves no HTTP");
  command.Seconds("--lease", flags->lease,
                  "How long a silent worker keeps its units (default: 30)");
  command.Flag("--insecure", flags->insecure,
               "Allow an address other than loopback, with no encryption or authentication");
  flags->limits.Declare(command);
  command.OnRun([&problems, flags] { return RunCoordinator(problems, *flags); });
}

void AddWorker(BuiltinCommand& root, const Problems& problems) {
  const auto flags = std::make_shared<WorkerFlags>();
  BuiltinCommand& command =
      root.Subcommand("worker", "Compute for a coordinator",
                      "  dragnet worker --coordinator 127.0.0.1:7411\n"
                      "  dragnet worker --access state/worker.access --threads 8 --idle-exit 600");
  flags->endpoint.Declare(command);
  flags->compute.Declare(command);
  command.Text("--name", flags->name, "Its name in the ledger (default: host name and process id)");
  command.Seconds("--idle-exit", flags->idle_exit, "Leave after this long with nothing to run");
  command.Integer("--parent", flags->parent, 1, INT32_MAX, "For --local-workers: end with it");
  command.Hide("--parent");
  command.OnRun([&problems, flags] { return RunWorker(problems, *flags); });
}

}  // namespace

void AddDaemonCommands(BuiltinCommand& root, const Problems& problems) {
  AddCoordinator(root, problems);
  AddWorker(root, problems);
}

}  // namespace dragnet
