#include "client/search/estimate_report.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "client/console/terminal.h"
#include "common/util/clock.h"
#include "common/util/log.h"
#include "common/util/status.h"
#include "common/util/words.h"
#include "worker/block_cache.h"
#include "worker/estimate.h"

namespace dragnet {
namespace {

constexpr double kSamplingSeconds = 2.4;

std::string Coverage(const Plan& plan) {
  if (plan.whole) return "the whole search";
  const std::string& first = plan.passes.front().title;
  return fmt::format("only {}; what follows depends on the results",
                     plan.passes.size() == 1 ? first : first + " to " + plan.passes.back().title);
}

absl::Status PrintEstimate(const Estimate& estimate, const std::string& covers, bool whole,
                           bool json) {
  if (json) {
    return Print(JsonLine({{"core_seconds", estimate.core_seconds},
                           {"core_seconds_low", estimate.low},
                           {"core_seconds_high", estimate.high},  // null if there is no bound
                           {"record_bytes", std::round(estimate.record_bytes)},
                           {"covers", covers},
                           {"whole", whole},
                           {"fraction_sampled", estimate.fraction_sampled}}));
  }
  const auto amount = [](double seconds) -> std::string {
    if (!std::isfinite(seconds)) return "unknown (no sampled item finished)";
    const std::string figure = fmt::format("{:.3g}", seconds);
    return seconds < 60 ? figure : fmt::format("{} ({})", figure, Duration(seconds));
  };
  if (estimate.record_bytes >= 1e9) {
    LogWarning("its results would take about {:.3g} GB to store", estimate.record_bytes / 1e9);
  }
  return Print(Table({{"core_seconds:", amount(estimate.core_seconds)},
                      {"core_seconds_low:", amount(estimate.low)},
                      {"core_seconds_high:", amount(estimate.high)},
                      {"covers:", covers}}));
}

absl::Status ReportOwnEstimate(const Job& job, const KernelOptions& options, bool json) {
  const absl::StatusOr<OwnEstimate> own =
      Guarded([&] { return job.EstimateItself(options, kSamplingSeconds); });
  if (absl::IsUnimplemented(own.status())) {
    return Print(json ? JsonLine({{"core_seconds", "unknown"}})
                      : "core_seconds: unknown (no part of this search is known in advance)\n");
  }
  DRAGNET_RETURN_IF_ERROR(own.status());
  const double sampled = kSamplingSeconds / std::max(own->core_seconds, kSamplingSeconds);
  return PrintEstimate({own->core_seconds, own->low, own->high, sampled}, own->covers, own->whole,
                       json);
}

}  // namespace

absl::Status ReportEstimate(const Job& job, KernelOptions options, bool json) {
  const double deadline = MonotonicSeconds() + kSamplingSeconds;
  DRAGNET_ASSIGN_OR_RETURN(const Plan plan, job.KnownPasses());
  BlockCache blocks(*options.blocks);
  options.blocks = &blocks;
  if (plan.passes.empty() && !plan.whole) return ReportOwnEstimate(job, options, json);
  DRAGNET_ASSIGN_OR_RETURN(Estimate estimate,
                           EstimateCost(job, plan.passes, options, deadline - MonotonicSeconds()));
  std::string covers = Coverage(plan);
  if (!plan.passes.empty() && plan.passes.back().stop_at_first_record) {
    estimate.low = 0;
    covers += " (if nothing is found: a find ends it sooner)";
  }
  return PrintEstimate(estimate, covers, plan.whole, json);
}

}  // namespace dragnet
