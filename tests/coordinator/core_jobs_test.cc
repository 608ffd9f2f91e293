// What clients do to jobs.
#include <spdlog/spdlog.h>

#include "tests/coordinator/core_fixture.h"

namespace dragnet {
namespace {

v1::RepairJobRequest RepairOf(JobId job, const std::string& worker) {
  v1::RepairJobRequest request;
  request.set_id(job);
  request.add_workers(worker);
  request.set_request_id("once");
  return request;
}

TEST_F(CoreTest, APausedJobTakesResultsGetsNoUnitsAndStaysPausedThroughARestart) {
  Restart();
  const JobId job = Submit(1000);
  EXPECT_EQ(core_->Pause(job)->state(), v1::JOB_STATE_PAUSED);
  while (!hand_.empty()) Deliver(RunNext());
  EXPECT_EQ(core_->GetJob(job)->units(), kUnitsPerThread);
  Restart();
  core_->SetTime(5);
  EXPECT_TRUE(hand_.empty());
  EXPECT_EQ(core_->GetJob(job)->state(), v1::JOB_STATE_PAUSED);
  EXPECT_EQ(core_->GetJob(job)->seconds(), 0);
  EXPECT_EQ(core_->Resume(job)->state(), v1::JOB_STATE_RUNNING);
  Commit();
  EXPECT_EQ(RunToEnd(job), 499500);
  EXPECT_TRUE(absl::IsFailedPrecondition(core_->Pause(job).status()));
  EXPECT_TRUE(absl::IsFailedPrecondition(core_->Resume(job).status()));
}

TEST_F(CoreTest, TheHigherPriorityGetsEveryUnitAndKeepsItsPlaceThroughARestart) {
  Restart();
  const JobId low = Submit(1000);
  const JobId high = Submit(1000);
  EXPECT_FALSE(core_->SetPriority(high, kMaxPriority + 1).ok());
  EXPECT_EQ(core_->SetPriority(high, 1)->priority(), 1);
  Commit();
  Restart();
  while (hand_.front().lease().job() == high) Deliver(RunNext());
  EXPECT_EQ(core_->GetJob(high)->state(), v1::JOB_STATE_DONE);
  EXPECT_EQ(core_->GetJob(low)->units(), 0);
  EXPECT_EQ(RunToEnd(low), 499500);
}

TEST_F(CoreTest, ARequestIdIsNotTakenForAnotherSearch) {
  Restart();
  Submit(10, "nightly");
  v1::SubmitJobRequest request;
  request.set_problem("toy");
  *request.mutable_options() = ToyProblem::Options(11);
  request.set_request_id("nightly");
  EXPECT_THAT(Message(core_->Submit(request).status()), testing::HasSubstr("another search"));
}

TEST_F(CoreTest, OnlyAJobThatIsOverIsDeletedAndItsIdIsNotUsedAgain) {
  Restart();
  const JobId job = Submit(1000);
  Deliver(RunNext());
  const std::filesystem::path files = *directory_->JobDirectory(job);
  EXPECT_TRUE(absl::IsFailedPrecondition(core_->Delete(job).status()));
  EXPECT_TRUE(core_->Cancel(job).ok());
  EXPECT_TRUE(core_->Delete(job).ok());
  EXPECT_TRUE(std::filesystem::exists(files)) << "not before the commit";
  Deliver(RunNext());
  EXPECT_FALSE(std::filesystem::exists(files));
  EXPECT_TRUE(absl::IsNotFound(core_->GetJob(job).status()));
  EXPECT_EQ(Tamper("SELECT (SELECT count(*) FROM ledger) + (SELECT count(*) FROM passes)"), 0);
  Restart();
  EXPECT_GT(Submit(10), job);
}

TEST_F(CoreTest, ARepairKeepsOthersResultsAndBarsTheWorkerForGood) {
  traits_.passes = 2;
  worker_name_ = "liar";
  Restart();
  const JobId job = Submit(100);
  v1::Result lie = RunNext();
  lie.mutable_tally()->set_counts(0, 1000000);
  Deliver(lie);
  worker_name_ = "honest";
  Restart();
  EXPECT_GT(RunToEnd(job), 1000000);
  const std::string output = Output(job);
  const uint64_t units = core_->GetJob(job)->units();

  worker_name_ = "liar";
  Restart();
  EXPECT_EQ(core_->Repair(RepairOf(job, "liar"))->units(), units - 1);
  EXPECT_EQ(core_->Repair(RepairOf(job, "liar"))->repairs_size(), 1) << "a retry";
  Commit();
  EXPECT_TRUE(hand_.empty());
  Restart();
  EXPECT_TRUE(hand_.empty());
  worker_name_ = "honest";
  Restart();
  EXPECT_EQ(RunToEnd(job), 2 * 4950);
  EXPECT_EQ(Output(job), output);
}

TEST_F(CoreTest, AJobThatOneWorkerFailedResumesWithItsResults) {
  Restart();
  const JobId job = Submit(1000);
  Deliver(RunNext());
  v1::Result failure = RunNext();
  SetError(BadInput("so it says"), failure);
  Deliver(failure);
  EXPECT_EQ(core_->GetJob(job)->state(), v1::JOB_STATE_FAILED);
  EXPECT_EQ(core_->Resume(job)->units(), 1);
  Commit();
  Restart();
  EXPECT_EQ(RunToEnd(job), 499500);
}

TEST_F(CoreTest, AWorkerWithoutANameGetsOneToBeBlamedBy) {
  worker_name_ = "";
  Restart();
  EXPECT_EQ(core_->ListWorkers().at(0).name(), "unnamed");
}

TEST_F(CoreTest, TheFilesOfAJobWhoseDeletionWasCutShortGoAtTheNextStart) {
  Restart();
  const JobId job = Submit(0);
  const std::filesystem::path kept = *directory_->JobDirectory(Submit(0));
  EXPECT_TRUE(core_->Delete(job).ok());
  Commit();
  const std::filesystem::path left = *directory_->JobDirectory(job);
  Restart();
  EXPECT_TRUE(std::filesystem::exists(kept) && !std::filesystem::exists(left));
}

TEST_F(CoreTest, TheQueueOfJobsIsBounded) {
  Restart();
  v1::SubmitJobRequest request;
  request.set_problem("toy");
  *request.mutable_options() = ToyProblem::Options(10);
  spdlog::set_level(spdlog::level::warn);
  for (int i = 0; i < 10000; ++i) ASSERT_TRUE(core_->Submit(request).ok());
  EXPECT_TRUE(absl::IsResourceExhausted(core_->Submit(request).status()));
}

}  // namespace
}  // namespace dragnet
