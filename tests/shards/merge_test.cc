#include "shards/merge.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "tests/shards/support.h"
#include "tests/support/scratch.h"

namespace dragnet {
namespace {

using testing::HasSubstr;

ShardSet ToySet(const Problems& problems, uint64_t limit, uint32_t count, uint32_t seed = 1) {
  ShardSet set;
  for (uint32_t index = 0; index < count; ++index) {
    const std::string bytes = Framed(ToyFrames(problems, limit, index, count, seed + index));
    set.push_back(ShardFile::Parse(problems, "toy", bytes).value());
  }
  return set;
}

// The plain twin: the whole job, item by item.
std::pair<uint64_t, std::vector<std::string>> RunWhole(const Problem& problem, uint64_t limit) {
  const auto job = problem.Open(ToyProblem::Options(limit)).value();
  const Plan plan = job->KnownPasses().value();
  uint64_t sum = 0;
  std::vector<std::string> lines;
  for (const Pass& pass : plan.passes) {
    const v1::LedgerEntry entry = RunEntry(*job->NewKernel({}).value(), pass, {0, pass.items});
    sum += entry.tally().counts(0);
    EXPECT_TRUE(ForEachRecord(entry.records(), [&](uint64_t /*item*/, std::string_view record) {
                  lines.emplace_back(record);
                  return absl::OkStatus();
                }).ok());
  }
  return {sum, lines};
}

RC_GTEST_PROP(Merge, EqualsASingleRun, (bool first, bool repeats, uint32_t seed)) {
  const uint64_t limit = *rc::gen::inRange(0, 300);
  ToyTraits traits = {.passes = *rc::gen::inRange(1, 4)};
  traits.pass.stop_at_first_record = first;
  traits.hook = [repeats](uint64_t item, ItemSink& sink) {
    if (repeats && item % 7 == 6) {
      for (const char* record : {"b", "a", "b", ""}) sink.AddRecord(record);
    }
    return absl::OkStatus();
  };
  const Problems problems = {std::make_shared<ToyProblem>(traits)};
  const auto merged =
      MergedJob::Merge(problems, ToySet(problems, limit, *rc::gen::inRange(1, 20), seed)).value();
  google::protobuf::UInt64Value sum;
  RC_ASSERT(merged->status().answer().UnpackTo(&sum));
  const auto [whole_sum, whole_lines] = RunWhole(*problems.front(), limit);
  RC_ASSERT(sum.value() == whole_sum);
  RC_ASSERT(LinesOf(*merged).value() == whole_lines);
}

TEST(Merge, AShardSkipsWhatTheKernelSaysIsEmpty) {
  int runs = 0;
  const Problems problems = {std::make_shared<ToyProblem>(ToyTraits{.hook = [&](auto, auto& sink) {
    ++runs;
    sink.SkipTo(1'000'000);
    return absl::OkStatus();
  }})};
  v1::JobDefinition definition = ToySet(problems, 0, 4)[1]->status().definition();
  *definition.mutable_options() = ToyProblem::Options(1'000'000);
  const auto job = OpenToRun(problems, definition).value();
  const Pass pass = job->KnownPasses()->passes.front();
  EXPECT_EQ(RunEntry(*job->NewKernel({}).value(), pass, {0, pass.items}).end(), 250'000U);
  EXPECT_EQ(runs, 1);
}

TEST(Merge, RefusesShardsThatThisBuildWouldNumberDifferently) {
  const Problems problems = {std::make_shared<ToyProblem>()};
  const auto refusal = [&](const ToyTraits& traits) {
    const Problems later = {std::make_shared<ToyProblem>(traits)};
    const absl::Status status = MergedJob::Merge(later, ToySet(problems, 50, 2)).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status));
    return Message(status);
  };
  EXPECT_THAT(refusal({.version = 2}), HasSubstr("version 1 of toy"));
  EXPECT_THAT(refusal({.passes = 2}), HasSubstr("other passes"));
  EXPECT_THAT(refusal({.pass = {.input = "another"}}), HasSubstr("other passes"));
}

TEST(ShardSet, BlamesTheMinorityAndListsWhatToRerun) {
  const Scratch scratch;
  const Problems problems = {std::make_shared<ToyProblem>()};
  const Problems later = {std::make_shared<ToyProblem>(ToyTraits{.version = 2})};
  const auto write = [&](const std::string& name, const std::vector<Frame>& frames) {
    return scratch.Write(name, Framed(frames));
  };
  const absl::Status status = OpenShardSet(problems,
                                           {
                                               write("options", ToyFrames(problems, 51, 0, 9)),
                                               write("version", ToyFrames(later, 50, 3, 9)),
                                               write("count", ToyFrames(problems, 50, 4, 8)),
                                               write("one", ToyFrames(problems, 50, 1, 9)),
                                               write("again", ToyFrames(problems, 50, 1, 9)),
                                               write("two", ToyFrames(problems, 50, 2, 9)),
                                               write("six", ToyFrames(problems, 50, 6, 9)),
                                           })
                                  .status();
  EXPECT_TRUE(absl::IsInvalidArgument(status));
  for (const char* part : {"options is foreign", "51 -> 50", "version (2, not 1)", "(8, not 9)",
                           "again repeats shard 1/9", "Rerun these shards of 9: 0,3-5,7-8"}) {
    EXPECT_THAT(Message(status), HasSubstr(part));
  }
}

}  // namespace
}  // namespace dragnet
