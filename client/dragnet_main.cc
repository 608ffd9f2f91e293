#include "client/dragnet_main.h"

#include <absl/synchronization/mutex.h>
#include <fcntl.h>
#include <google/protobuf/stubs/common.h>
#include <malloc.h>
#include <spdlog/cfg/env.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "client/commands/commands.h"
#include "client/console/command_line.h"
#include "client/console/signals.h"
#include "common/programs/keeper_process.h"
#include "common/util/log.h"
#include "common/util/program.h"
#include "common/util/status.h"

// From release 22 on, protobuf logs through Abseil. Debian 12's Abseil has no log.
#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink_registry.h>
#else
#include <google/protobuf/stubs/logging.h>
#endif

namespace dragnet {
namespace {

// With one of these variables set, libgomp binds the first thread to one core as it loads. Dragnet
// would then count one core, and every child would share it. So their first letter is in lower case
// while the libraries load.
void SpellBindingVariables(char** environment, bool hidden) {
  for (; *environment != nullptr; ++environment) {
    char* entry = *environment;
    for (const std::string_view name : {"OMP_PROC_BIND=", "OMP_PLACES=", "GOMP_CPU_AFFINITY="}) {
      constexpr char kLower = 'a' - 'A';
      if ((entry[0] & ~kLower) == name[0] &&
          std::string_view(entry + 1).starts_with(name.substr(1))) {
        entry[0] = static_cast<char>(hidden ? name[0] + kLower : name[0]);
      }
    }
  }
}

void BeforeLibrariesLoad(int /*argc*/, char** /*argv*/, char** environment) {
  SpellBindingVariables(environment, /*hidden=*/true);
}
[[gnu::section(".preinit_array"), gnu::used]] constexpr auto kPreinit = BeforeLibrariesLoad;

// Otherwise a closed standard stream would hand its number, and its text, to the next file opened.
void ReserveStandardDescriptors() {
  for (int descriptor = 0; descriptor <= 2; ++descriptor) {
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

// Results and blocks are buffers of a few megabytes. glibc would hand each back to the system when
// it is freed, and faulting the next one in costs more than filling it.
void KeepFreedBuffers() {
#if defined(__GLIBC__)
  mallopt(M_MMAP_THRESHOLD, 8 << 20);
  mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

void SetUpLogging() {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("dragnet"));
  spdlog::set_pattern(ProgramName() + ": %v");
  spdlog::set_level(spdlog::level::warn);
  spdlog::cfg::load_env_levels();
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  struct Sink : absl::LogSink {
    void Send(const absl::LogEntry& entry) override { LogDebug("{}", entry.text_message()); }
  };
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  absl::AddLogSink(new Sink);
#else
  google::protobuf::SetLogHandler([](auto /*level*/, const char* /*file*/, int /*line*/,
                                     const std::string& text) { LogDebug("protobuf: {}", text); });
#endif
}

}  // namespace

int Main(int argc, char** argv, const Problems& problems, const web::Parts& parts,
         std::string_view examples) {
  SpellBindingVariables(environ, /*hidden=*/false);
  if (argc > 0 && argv[0] == kKeeperName) return RunKeeperProcess(argc > 1 ? argv[1] : "");
  // gRPC's own resolver skips the system's name service, where a cluster may keep its hosts.
  setenv("GRPC_DNS_RESOLVER", "native", /*overwrite=*/0);
  // Debian builds Abseil with this debugging aid on, and it is slow.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  KeepFreedBuffers();
  ReserveStandardDescriptors();
  WatchSignals();
  SetUpLogging();
  const auto declare = [&](BuiltinCommand& root) {
    AddDaemonCommands(root, problems, parts);
    AddClusterCommands(root, problems);
    AddMergeCommand(root, problems);
    AddSubmitCommand(root, problems);
    AddUiCommand(root, problems, parts);
    AddManualCommands(root, problems);
  };
  const absl::Status status =
      Guarded([&] { return RunCommandLine(argc, argv, problems, declare, examples); });
  // A daemon that SIGTERM stopped in good order has succeeded.
  if (CaughtSignal() == SIGINT || (CaughtSignal() != 0 && !status.ok()))
    return 128 + CaughtSignal();
  if (status.ok()) return 0;
  fmt::print(stderr, "{}: {}\n", ProgramName(), RenameSuggestedCommands(Message(status)));
  return absl::IsInvalidArgument(status) ? 2 : 1;
}

}  // namespace dragnet
