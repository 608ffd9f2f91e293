#include "client/console/flags.h"

#include <cstdlib>

#include "common/util/cpu_count.h"
#include "common/util/log.h"
#include "common/util/status.h"

namespace dragnet {

void ComputeFlags::Declare(Command& command) {
  command.Integer("--threads", threads, 1, kMaxThreads,
                  "Threads to compute on (default: every core that it may use)");
  command.Choice("--simd", simd, SimdLevelNames(),
                 "Kernels to use (default: the best that this CPU has)");
}

absl::StatusOr<SimdLevel> ComputeFlags::Level() const {
  const SimdLevel level = ParseSimdLevel(simd).value_or(BestSimdLevel());
  if (SharedSimdLevel(level, BestSimdLevel()) == level) return level;
  return BadInput("this CPU cannot run {}: use --simd {}", simd, SimdLevelName(BestSimdLevel()));
}

int ComputeFlags::Threads() const { return threads ? static_cast<int>(*threads) : UsableCores(); }

void EndpointFlags::Declare(Command& command) {
  command.Text("--coordinator", given.coordinator,
               "HOST:PORT of a coordinator (or set DRAGNET_COORDINATOR)");
  command.Text("--access", given.access_file,
               "An access file from a coordinator's state directory (or set DRAGNET_ACCESS)");
  command.Flag("--insecure", insecure, "Do not warn of a coordinator that is reached in the clear");
}

Endpoint EndpointFlags::WithEnvironment() const {
  Endpoint endpoint = given;
  if (!given.access_file.empty()) return endpoint;
  const char* address = std::getenv("DRAGNET_COORDINATOR");
  if (address != nullptr && given.coordinator.empty()) endpoint.coordinator = address;
  if (const char* value = std::getenv("DRAGNET_ACCESS")) endpoint.access_file = value;
  return endpoint;
}

void EndpointFlags::WarnIfOpen() const {
  const absl::StatusOr<Access> access = WithEnvironment().Resolve();
  if (insecure || !access.ok() || access->secured() || access->address.loopback()) return;
  LogWarning("traffic to {} is neither encrypted nor authenticated", access->address.ToString());
}

void LimitFlags::Declare(Command& command) {
  command.Integer("--max-input-mib", max_input_mib, 1, int64_t{1} << 40,
                  fmt::format("Refuse more than this many MiB of input at once (default: {})",
                              kDefaultMaxInputBytes >> 20));
  command.Integer("--max-results-mib", max_results_mib, 1, int64_t{1} << 40,
                  fmt::format("Fail a job whose stored results pass this many MiB (default: {})",
                              kDefaultMaxRecordBytes >> 20));
}

void LimitFlags::Apply(CoreOptions& options) const {
  if (max_input_mib) options.max_input_bytes = static_cast<uint64_t>(*max_input_mib) << 20;
  if (max_results_mib) options.max_record_bytes = static_cast<uint64_t>(*max_results_mib) << 20;
}

}  // namespace dragnet
