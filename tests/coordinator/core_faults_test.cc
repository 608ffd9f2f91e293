// The simulator's kind of faults, on the whole core with its real store: fewer schedules, but with
// planners, pauses and repairs, and with crashes that really lose what was not committed.
#include <spdlog/spdlog.h>

#include <random>

#include "tests/coordinator/core_fixture.h"

namespace dragnet {
namespace {

class CoreFaultsTest : public CoreTest {
 protected:
  void Crash() {
    core_.reset();
    store_->Rollback();
    core_ = *Core::Open(problems_, *store_, *directory_, options_, 0);
    worker_name_ = "worker " + std::to_string(++lives_);
    Connect();
  }

  void Step(JobId job, std::mt19937& random, std::vector<v1::Result>& earlier) {
    const uint32_t event = random() % 16;
    if (event == 0) {
      core_->Pause(job).IgnoreError();
    } else if (event <= 2) {
      core_->Resume(job).IgnoreError();
    } else if (event == 3) {
      v1::RepairJobRequest request;
      request.set_id(job);
      request.add_workers("worker " + std::to_string(lives_ - random() % 3));
      EXPECT_TRUE(core_->Repair(request).ok());
    } else if (event <= 6 && !earlier.empty()) {
      core_->Deliver(worker_, earlier[random() % earlier.size()]);
    } else if (!hand_.empty()) {
      hand_.front().set_budget_seconds(random() % 2);
      earlier.push_back(RunNext());
      core_->Deliver(worker_, earlier.back());
    }
    if (random() % 8 != 0) Commit();
    if (random() % 8 == 0) Crash();
  }

  uint64_t lives_ = 0;
};

TEST_F(CoreFaultsTest, TheAnswerAndOutputAreExactWhateverHappens) {
  spdlog::set_level(spdlog::level::err);
  traits_.passes = 3;
  Restart();
  core_.reset();
  store_ = *Store::Open("");  // the same transactions, without waiting for the disk
  std::string expected;
  for (int i = 0; i < 3; ++i) expected += "10 20 30 40 50 ";
  for (uint32_t seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    Crash();
    const JobId job = Submit(60);
    std::vector<v1::Result> earlier;
    for (int step = 0; step < 60; ++step) Step(job, random, earlier);
    Crash();
    core_->Resume(job).IgnoreError();
    Commit();
    ASSERT_EQ(RunToEnd(job), 3 * 1770) << "seed " << seed;
    ASSERT_EQ(Output(job), expected) << "seed " << seed;
    ASSERT_EQ(core_->GetJob(job)->items_done(), 3 * 60) << "seed " << seed;
  }
}

}  // namespace
}  // namespace dragnet
