#include "worker/estimate.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "tests/support/toy_problem.h"

namespace dragnet {
namespace {

TEST(Estimate, TheIntervalHoldsTheTruthForVeryUnevenCosts) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> cost(0, 2.5);
  constexpr double kItems = 1e9;
  const double truth = kItems * std::exp(2.5 * 2.5 / 2);
  int held = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::vector<CostSample> samples(300);
    for (CostSample& sample : samples) sample = {1, cost(random)};
    const Estimate estimate = Extrapolate(samples, kItems);
    held += estimate.low <= truth && truth <= estimate.high;
  }
  EXPECT_GE(held, 380);
}

TEST(Estimate, HasNoUpperBoundIfNothingFinished) {
  const Estimate estimate = Extrapolate({{1, 2, false}}, 10);
  EXPECT_EQ(estimate.low, 20);
  EXPECT_TRUE(std::isinf(estimate.high));
}

TEST(Estimate, ASmallSearchIsSampledWhole) {
  std::vector<int> runs(1000);
  const auto note = [&](uint64_t item, ItemSink& /*sink*/) {
    ++runs[item];
    return absl::OkStatus();
  };
  const ToyJob job({.hook = note}, runs.size());
  const auto estimate = EstimateCost(job, job.KnownPasses()->passes, {}, 60);
  EXPECT_EQ(estimate->fraction_sampled, 1);
  EXPECT_EQ(std::ranges::count(runs, 0), 0);
}

}  // namespace
}  // namespace dragnet
