
#include <absl/synchronization/notification.h>
#include <malloc.h>
#include <spdlog/spdlog.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "client/cluster/access_files.h"
#include "client/commands/commands.h"
#include "client/console/flags.h"
#include "client/console/signals.h"
#include "common/problem/builds.h"
#include "common/util/log.h"
#include "common/util/status.h"
#include "coordinator/core/coordinator.h"
#include "coordinator/rpc/server.h"
#include "web/http_server.h"
#include "worker/remote_worker.h"

namespace dragnet {
namespace {

constexpr const char* kDefaultHttp = "127.0.0.1:7412";

struct CoordinatorFlags {
  IdentityFlags identity;
  std::string listen = kDefaultCoordinator;
  std::string http;
  std::string keys;
  std::optional<double> lease;
  bool secure = false;
  bool insecure = false;
  LimitFlags limits;
  bool accept_other_builds = false;
  std::optional<int64_t> parent;

  bool Guards(const Address& address) const {
    return secure || !(keys + identity.certificate).empty() || (!address.loopback() && !insecure);
  }
};

struct WorkerFlags {
  EndpointFlags endpoint;
  ComputeFlags compute;
  std::string name;
  std::optional<double> idle_exit;
  std::optional<int64_t> parent;
  bool allow_programs = false;
  bool show_logs = false;
};

void LogAsDaemon() {
  spdlog::set_pattern("%Y-%m-%d %H:%M:%S.%e %l: %v");
  if (std::getenv("SPDLOG_LEVEL") == nullptr) spdlog::set_level(spdlog::level::info);
}

// False if the parent has ended already.
bool EndWithParent(int64_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  return getppid() == parent;
}

// Each worker holds a socket, and the usual soft limit is 1,024.
void RaiseFileLimit() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

absl::StatusOr<CoordinatorOptions> OptionsOf(const CoordinatorFlags& flags) {
  if (flags.insecure && (flags.secure || !(flags.keys + flags.identity.certificate).empty())) {
    return BadInput("--insecure cannot be combined with --secure, --keys or --certificate");
  }
  CoordinatorOptions options = {.state = flags.identity.state, .outlast_disk_faults = true};
  options.core.lease_seconds = flags.lease.value_or(options.core.lease_seconds);
  constexpr double kLeastLease = 0.2;
  if (options.core.lease_seconds < kLeastLease) {
    return BadInput("--lease needs at least {} seconds", kLeastLease);
  }
  flags.limits.Apply(options.core);
  options.core.accept_other_builds = flags.accept_other_builds;
  return options;
}

// The dashboard is a convenience: a default port that is taken does not stop the coordinator.
absl::StatusOr<std::unique_ptr<HttpServer>> StartHttp(const Problems& problems,
                                                      const web::Parts& parts, JobsApi& api,
                                                      const Address& address, const Keys* keys,
                                                      bool asked_for) {
  auto server = HttpServer::Start(problems, parts, api, address, keys);
  if (server.ok()) {
    LogInfo("the dashboard is at http{}://{}/", keys != nullptr ? "s" : "",
            (*server)->address().Reachable().ToString());
  }
  if (server.ok() || asked_for) return server;
  LogWarning("there is no dashboard: {}", Message(server.status()));
  return nullptr;
}

// Until `stop`, takes up tokens that `dragnet keys` replaces.
void FollowKeys(Keys& keys, const absl::Notification& stop,
                absl::FunctionRef<absl::Status()> publish) {
  absl::Status last;
  bool unpublished = false;
  while (!stop.WaitForNotificationWithTimeout(absl::Seconds(1))) {
    const absl::StatusOr<bool> replaced = keys.ReloadTokens();
    if (replaced.value_or(false)) LogInfo("a token was replaced");
    unpublished |= replaced.value_or(false);
    const absl::Status status = unpublished ? publish() : replaced.status();
    unpublished &= !status.ok();
    if (!status.ok() && status != last) LogWarning("{}", Message(status));
    last = status;
  }
}

// Results are allocated on one thread and freed on another. With an arena for each thread, glibc
// keeps every arena's peak, and memory creeps up with the size of a job.
void ShareOneHeap() {
#ifdef M_ARENA_MAX
  mallopt(M_ARENA_MAX, 1);
#endif
}

absl::Status RunCoordinator(const Problems& problems, const web::Parts& parts,
                            const CoordinatorFlags& flags) {
  DRAGNET_ASSIGN_OR_RETURN(CoordinatorOptions options, OptionsOf(flags));
  DRAGNET_ASSIGN_OR_RETURN(const Address listen, Address::Parse(flags.listen));
  std::optional<Address> advertised;
  if (!flags.identity.advertise.empty()) {
    DRAGNET_ASSIGN_OR_RETURN(advertised, Address::Parse(flags.identity.advertise));
  }
  std::optional<Address> http;
  if (flags.http != "off") {
    DRAGNET_ASSIGN_OR_RETURN(http, Address::Parse(flags.http.empty() ? kDefaultHttp : flags.http));
  }
  DRAGNET_ASSIGN_OR_RETURN(const auto own, flags.identity.OwnCertificate());
  // One open door would undo the other's lock, so both are guarded if either is.
  const bool guarded = flags.Guards(listen) || (http && flags.Guards(*http));
  // The state directory may be the socket's, so it has to be there before that is judged.
  DRAGNET_RETURN_IF_ERROR(StateDirectory::Open(options.state).status());
  if (guarded || (listen.private_socket() && !http)) options.core.programs = ProgramJobs::kTaken;
  if (flags.parent && !EndWithParent(*flags.parent)) return absl::OkStatus();
  LogAsDaemon();
  RaiseFileLimit();
  ShareOneHeap();

  absl::Notification stop;
  const SignalScope scope([&] { stop.Notify(); });
  DRAGNET_ASSIGN_OR_RETURN(const auto coordinator, Coordinator::Start(problems, options));
  std::unique_ptr<Keys> keys;
  if (guarded) {
    DRAGNET_ASSIGN_OR_RETURN(keys, flags.keys.empty() ? Keys::ReadOrMake(options.state / kKeysName)
                                                      : Keys::Read(flags.keys));
    if (own) keys->UseCertificate(*own);
  }
  DRAGNET_ASSIGN_OR_RETURN(const auto server, Server::Start(*coordinator, listen, keys.get()));
  std::unique_ptr<HttpServer> dashboard;
  if (http) {
    DRAGNET_ASSIGN_OR_RETURN(dashboard, StartHttp(problems, parts, *coordinator, *http, keys.get(),
                                                  !flags.http.empty()));
  }
  const auto publish = [&] {
    return flags.identity.WriteAccessFiles(advertised.value_or(server->address().Reachable()),
                                           keys.get());
  };
  DRAGNET_RETURN_IF_ERROR(publish());
  LogInfo("listening on {}{}, with state in {}", server->address().ToString(),
          keys != nullptr ? " with TLS and tokens" : "", flags.identity.state);
  if (keys != nullptr) FollowKeys(*keys, stop, publish);
  stop.WaitForNotification();
  LogInfo("stopping");
  return absl::OkStatus();
}

absl::Status RunWorker(const Problems& problems, const WorkerFlags& flags) {
  DRAGNET_ASSIGN_OR_RETURN(const SimdLevel simd, flags.compute.Level());
  // The environment may name a cluster, which is nothing to a search's own workers.
  const Endpoint endpoint = flags.parent ? flags.endpoint.given : flags.endpoint.WithEnvironment();
  // An access file that is not there yet belongs to a coordinator that is not up yet.
  Endpoint known = endpoint;
  if (access(known.access_file.c_str(), F_OK) != 0) known.access_file.clear();
  DRAGNET_RETURN_IF_ERROR(known.Resolve().status());
  if (flags.parent) {
    if (!EndWithParent(*flags.parent)) return absl::OkStatus();
    spdlog::set_level(spdlog::level::err);
  } else {
    LogAsDaemon();
    flags.endpoint.WarnIfOpen();
  }
  absl::Notification leave;
  const SignalScope scope([&] { leave.Notify(); });
  const WorkerOptions options = {.name = flags.name,
                                 .threads = flags.compute.Threads(),
                                 .simd = simd,
                                 .allow_programs = flags.allow_programs,
                                 .show_logs = flags.show_logs};
  return RunRemoteWorker(
      problems, options, endpoint, flags.idle_exit, leave, [](const absl::Status& outcome) {
        if (!outcome.ok()) LogError("{}", Message(outcome));
        std::_Exit(!outcome.ok() ? 1 : CaughtSignal() == SIGINT ? 128 + SIGINT : 0);
      });
}

void AddCoordinator(BuiltinCommand& root, const Problems& problems, const web::Parts& parts) {
  const auto flags = std::make_shared<CoordinatorFlags>();
  BuiltinCommand& command =
      root.Subcommand("coordinator", "Keep jobs, and share them out among workers",
                      "  dragnet coordinator --state state\n"
                      "  dragnet coordinator --state state --listen 0.0.0.0:7411");
  flags->identity.Declare(command);
  command.Text(
      "--listen", flags->listen,
      fmt::format("HOST:PORT; port 0 takes a free one (default: {})", kDefaultCoordinator));
  command.Text("--http", flags->http,
               fmt::format("HOST:PORT for the dashboard, or off (default: {})", kDefaultHttp));
  command.Seconds("--lease", flags->lease,
                  "How long a silent worker keeps its units (default: 30)");
  command.Flag("--secure", flags->secure, "Require TLS and a token on loopback too");
  command.Flag("--insecure", flags->insecure, "Require neither, even on another address");
  command.Text("--keys", flags->keys, "Use this keys.json, and not the state directory's");
  flags->limits.Declare(command);
  DeclareAcceptOtherBuilds(command, problems, flags->accept_other_builds);
  command.Integer("--parent", flags->parent, 1, INT32_MAX, "For a local cluster: end with it");
  command.Hide("--parent");
  command.OnRun([&problems, &parts, flags] { return RunCoordinator(problems, parts, *flags); });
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
  command.Flag("--allow-programs", flags->allow_programs,
               "Run the programs that jobs name, as this user, for a secured coordinator");
  command.Flag("--show-logs", flags->show_logs, "For --local-workers: print programs' logs");
  command.Hide("--show-logs");
  command.Integer("--parent", flags->parent, 1, INT32_MAX, "For --local-workers: end with it");
  command.Hide("--parent");
  command.OnRun([&problems, flags] { return RunWorker(problems, *flags); });
}

}  // namespace

void AddDaemonCommands(BuiltinCommand& root, const Problems& problems, const web::Parts& parts) {
  AddCoordinator(root, problems, parts);
  AddWorker(root, problems);
  AddKeysCommand(root);
}

}  // namespace dragnet
