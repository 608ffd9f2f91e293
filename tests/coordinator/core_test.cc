// The coordinator with its real store, and a worker played by the test.
#include "coordinator/core.h"

#include <gmock/gmock.h>

#include <cmath>
#include <deque>

#include "common/protocol.h"
#include "tests/support/scratch.h"
#include "tests/support/toy_problem.h"
#include "worker/runner.h"

namespace dragnet {
namespace {

using testing::HasSubstr;

class CoreTest : public testing::Test {
 protected:
  // As after a crash: whatever was not committed is gone.
  void Restart() {
    core_.reset();
    store_.reset();
    directory_.reset();
    problems_ = {std::make_shared<ToyProblem>(traits_)};
    directory_ = *StateDirectory::Open(scratch_.path());
    store_ = *Store::Open(directory_->database_path());
    core_ = *Core::Open(problems_, *store_, *directory_, options_, 0);
    Connect();
  }

  void Connect(uint32_t protocol = kWorkerProtocolVersion) {
    v1::Hello hello;
    hello.set_protocol_version(protocol);
    hello.set_name("tester");
    hello.set_threads(1);
    (*hello.mutable_problems())["toy"] = 1;
    hand_.clear();
    core_->Connect(++worker_, hello);
    Commit();
  }

  JobId Submit(uint64_t limit, const std::string& request_id = "") {
    v1::SubmitJobRequest request;
    request.set_problem("toy");
    *request.mutable_options() = ToyProblem::Options(limit);
    request.set_request_id(request_id);
    const JobId id = core_->Submit(request)->id();
    Commit();
    return id;
  }

  void Commit() {
    const auto outbox = core_->Commit();
    ASSERT_TRUE(outbox.ok()) << outbox.status();
    for (const Outgoing& out : *outbox) {
      if (!out.message.ok()) {
        complaint_ = Message(out.message.status());
      } else if (out.message->has_unit()) {
        hand_.push_back(out.message->unit());
      } else if (out.message->welcome().warnings_size() > 0) {
        complaint_ = out.message->welcome().warnings(0);
      }
    }
  }

  v1::Result RunNext() {
    const ToyJob job(traits_, 0);
    UnitControl control;
    v1::Result result = RunUnit(**job.NewKernel({}), hand_.at(0), control);
    hand_.pop_front();
    return result;
  }

  void Deliver(const v1::Result& result) {
    core_->Deliver(worker_, result);
    Commit();
  }

  uint64_t RunToEnd(JobId job) {
    while (!hand_.empty()) Deliver(RunNext());
    google::protobuf::UInt64Value sum;
    EXPECT_TRUE(core_->GetJob(job)->answer().UnpackTo(&sum)) << core_->GetJob(job)->error();
    return sum.value();
  }

  std::string Output(JobId job) {
    RecordCursor cursor;
    const absl::StatusOr<std::string> page = store_->ReadRecords(job, cursor);
    if (!page.ok()) return Message(page.status());
    std::string output;
    ForEachRecord(*page, [&](uint64_t /*item*/, std::string_view record) {
      output.append(record).push_back(' ');
      return absl::OkStatus();
    }).IgnoreError();
    return output;
  }

  // Runs SQL behind the store's back.
  uint64_t Tamper(const char* sql) {
    core_.reset();
    store_.reset();
    return *(*Database::Open(directory_->database_path()))->QueryInteger(sql);
  }

  Scratch scratch_;
  ToyTraits traits_;
  CoreOptions options_;
  Problems problems_;
  std::unique_ptr<StateDirectory> directory_;
  std::unique_ptr<Store> store_;
  std::unique_ptr<Core> core_;
  WorkerId worker_ = 0;
  std::deque<v1::Unit> hand_;
  std::string complaint_;
};

TEST_F(CoreTest, AddsUpEachResultOnceThroughRestartsAndRepeats) {
  traits_.passes = 20;
  Restart();
  const JobId job = Submit(35);
  for (int round = 0; !hand_.empty(); ++round) {
    const v1::Result result = RunNext();
    core_->Deliver(worker_, result);
    if (round % 2 == 0) Commit();
    if (round % 3 == 0) Restart();
    Deliver(result);
  }
  EXPECT_EQ(RunToEnd(job), 20 * (35 * 34 / 2));
  EXPECT_EQ(Output(job).size(), 20 * std::string("10 20 30 ").size());
}

TEST_F(CoreTest, APassThatStopsAtItsFirstRecordCountsNothingLater) {
  traits_.pass.stop_at_first_record = true;
  Restart();
  const JobId job = Submit(100);
  const v1::Result earlier = RunNext();
  Deliver(RunNext());
  Restart();
  Deliver(earlier);
  EXPECT_EQ(RunToEnd(job), 55);
  EXPECT_EQ(Output(job), "10 ");
}

TEST_F(CoreTest, ATransientPassLeavesNothingBehind) {
  traits_.pass.transient = true;
  Restart();
  EXPECT_EQ(RunToEnd(Submit(100)), 4950);
  EXPECT_EQ(Tamper("SELECT (SELECT count(*) FROM ledger) + (SELECT count(*) FROM passes)"), 0);
}

TEST_F(CoreTest, ARetriedSubmitMakesOneJob) {
  Restart();
  const JobId job = Submit(5, "token");
  Restart();
  EXPECT_EQ(Submit(5, "token"), job);
  EXPECT_NE(Submit(5), Submit(5));
}

TEST_F(CoreTest, AMalformedOrFalseResultIsRefusedAndHarmsNothing) {
  Restart();
  const JobId job = Submit(100);
  const std::vector<std::function<void(v1::Result&)>> faults = {
      [](v1::Result& result) { result.set_finished_end(1000); },
      [](v1::Result& result) { result.mutable_tally()->clear_counts(); },
      [](v1::Result& result) { result.mutable_tally()->set_seconds(NAN); },
      [](v1::Result& result) { result.mutable_tally()->set_records(77); },
      [](v1::Result& result) { result.mutable_records()->pop_back(); },
      [](v1::Result& result) { (*result.mutable_records())[2] = '7'; }};
  for (const auto& spoil : faults) {
    v1::Result result = RunNext();
    spoil(result);
    Deliver(result);
    EXPECT_THAT(std::exchange(complaint_, ""), HasSubstr("is wrong"));
    Connect();
  }
  EXPECT_EQ(RunToEnd(job), 4950);
}

TEST_F(CoreTest, AResultForAnotherDefinitionDoesNotCount) {
  Restart();
  const JobId job = Submit(100);
  v1::Result result = RunNext();
  result.mutable_lease()->set_fingerprint("another job's");
  Deliver(result);
  EXPECT_EQ(core_->GetJob(job)->units(), 0);
}

TEST_F(CoreTest, AFailingItemFailsItsJobByNameAndNoOther) {
  traits_.hook = [](uint64_t item, ItemSink& /*sink*/) {
    return item == 70 ? Failure("it broke") : absl::OkStatus();
  };
  Restart();
  const JobId failing = Submit(100);
  EXPECT_EQ(RunToEnd(Submit(50)), 1225);
  EXPECT_EQ(core_->GetJob(failing)->error(), "the numbers, item 70, on worker tester: it broke");
}

TEST_F(CoreTest, OneSickWorkerDoesNotFailAJobThatAnotherCanRun) {
  Restart();
  const JobId job = Submit(100);
  v1::Result failure = EmptyResult(hand_.at(0).lease());
  failure.set_error("std::bad_alloc");
  Connect();
  core_->Deliver(worker_ - 1, failure);
  Commit();
  EXPECT_EQ(RunToEnd(job), 4950);
}

TEST_F(CoreTest, OptionsFromALaterReleaseAreRefused) {
  Restart();
  v1::SubmitJobRequest request;
  request.set_problem("toy");
  *request.mutable_options() = ToyProblem::Options(5);
  request.mutable_options()->mutable_value()->append("\x50\x01");
  EXPECT_THAT(Message(core_->Submit(request).status()), HasSubstr("does not know"));
}

TEST_F(CoreTest, AJobStopsAtTheCapOnResultsAndGoesOnUnderAHigherOne) {
  options_.max_record_bytes = 20;
  Restart();
  const JobId job = Submit(1000);
  Deliver(RunNext());
  EXPECT_EQ(core_->GetJob(job)->state(), v1::JOB_STATE_FAILED);
  EXPECT_THAT(core_->GetJob(job)->error(), HasSubstr("--count-only"));
  options_ = {};
  Restart();
  EXPECT_TRUE(core_->Continue(job, ToyProblem::Options(1000)).ok());
  Commit();
  EXPECT_EQ(RunToEnd(job), 499500);
}

TEST_F(CoreTest, OtherVersionsAreNamedAndTheJobIsLeftForItsOwn) {
  Restart();
  const JobId job = Submit(100);
  Deliver(RunNext());
  traits_.version = 2;
  Restart();
  EXPECT_THAT(complaint_, HasSubstr("it has version 1, and the coordinator version 2"));
  EXPECT_THAT(core_->GetJob(job)->error(), HasSubstr("needs a build with version 1 of toy"));
  Connect(99);
  EXPECT_THAT(complaint_, HasSubstr("protocol version 99, and the coordinator version 1"));
  traits_.version = 1;
  Restart();
  EXPECT_EQ(RunToEnd(job), 4950);
}

TEST_F(CoreTest, DamageIsNamedAndNeverAddedUp) {
  Restart();
  const JobId done = Submit(100);
  RunToEnd(done);
  const JobId running = Submit(100);
  Deliver(RunNext());
  Tamper("UPDATE ledger SET records = x'0a023131', item_end = item_end - 1");
  Restart();
  EXPECT_THAT(Output(done), HasSubstr("damaged"));
  EXPECT_THAT(core_->GetJob(running)->error(), HasSubstr("damaged"));
}

TEST_F(CoreTest, AFileThatItCannotReadIsRefusedAndLeftAlone) {
  Restart();
  Tamper("PRAGMA user_version = 1000");
  scratch_.Write("junk.db", std::string(5000, 'x'));
  for (const std::string name : {"dragnet.db", "junk.db"}) {
    const std::string before = scratch_.Read(name);
    EXPECT_THAT(Message(Store::Open(scratch_.path() / name).status()), HasSubstr(name));
    EXPECT_TRUE(scratch_.Read(name) == before);
  }
}

}  // namespace
}  // namespace dragnet
