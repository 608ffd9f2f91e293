#include "sdk/answer.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>

#include <nlohmann/json.hpp>

#include "common/util/json_text.h"
#include "common/util/printable.h"
#include "common/util/words.h"
#include "sdk/counting.h"

namespace dragnet::sdk {
namespace {

std::string DecimalOf(const v1::CustomAnswer& answer, const v1::CustomAnswer::Counter& counter) {
  const auto large = answer.large_totals().find(counter.name());
  return large == answer.large_totals().end() ? std::to_string(counter.total()) : large->second;
}

// Most readers of JSON would round a number beyond 64 bits, so that one is a string.
Json TotalJson(const std::string& decimal) {
  uint64_t total = 0;
  return absl::SimpleAtoi(decimal, &total) ? Json(total) : Json(decimal);
}

std::string TotalWords(std::string decimal) {
  for (size_t at = decimal.size(); at > 3;) decimal.insert(at -= 3, ",");
  return Printable(decimal);
}

}  // namespace

v1::CustomAnswer AnswerOf(const v1::CustomOutline& outline, const Totals& totals) {
  v1::CustomAnswer answer;
  if (outline.first()) return answer;
  for (int i = 0; i < outline.counters_size(); ++i) {
    // The sum of one of the first few holds only what was carried, so this cannot overflow.
    const __uint128_t total = SumOf(totals, {i, 0}) + (i < kCounters ? totals.counts[i] : 0);
    v1::CustomAnswer::Counter& counter = *answer.add_counters();
    counter.set_name(outline.counters(i));
    counter.set_total(static_cast<uint64_t>(std::min<__uint128_t>(total, UINT64_MAX)));
    if (total > UINT64_MAX) {
      (*answer.mutable_large_totals())[counter.name()] = fmt::format("{}", total);
    }
  }
  uint32_t key = kFirstHistogram;
  for (const std::string& name : outline.histograms()) {
    v1::CustomAnswer::Histogram& histogram = *answer.add_histograms();
    histogram.set_name(name);
    for (auto sum = totals.sums.lower_bound({key, INT64_MIN});
         sum != totals.sums.end() && sum->first.first == key; ++sum) {
      v1::CustomAnswer::Bin& bin = *histogram.add_bins();
      bin.set_bin(sum->first.second);
      bin.set_total(fmt::format("{}", sum->second));
    }
    ++key;
  }
  return answer;
}

void AddAnswerJson(const v1::CustomOutline& outline, const v1::CustomAnswer& answer, Json& object) {
  if (object.is_null()) object = Json::object();
  object.update(ParseJson(outline.arguments_json()));
  if (outline.goal() != v1::CUSTOM_GOAL_ALL) {
    object["optimum"] = answer.has_optimum() ? Json(answer.optimum()) : Json();
  }
  if (answer.has_solutions()) object["solutions"] = answer.solutions();
  // Appended, since to look each name up first would take quadratic time.
  auto& fields = object.get_ref<Json::object_t&>();
  for (const auto& counter : answer.counters()) {
    fields.emplace_back(counter.name(), TotalJson(DecimalOf(answer, counter)));
  }
  for (const auto& histogram : answer.histograms()) {
    Json::object_t bins;
    for (const auto& bin : histogram.bins()) {
      bins.emplace_back(std::to_string(bin.bin()), TotalJson(bin.total()));
    }
    fields.emplace_back(histogram.name(), std::move(bins));
  }
  object["example"] = answer.example().empty() ? Json() : Json(answer.example());
  if (answer.has_nodes()) object["nodes"] = answer.nodes();
}

std::string AnswerWords(const v1::CustomOutline& outline, const v1::CustomAnswer& answer) {
  std::string text;
  for (const auto& histogram : answer.histograms()) {
    text += Printable(histogram.name()) + ":\n";
    for (const auto& bin : histogram.bins()) {
      text += fmt::format("{:>8}  {}\n", bin.bin(), TotalWords(bin.total()));
    }
  }
  if (!answer.example().empty()) text += "Example: " + Printable(answer.example(), 2000) + "\n";
  std::vector<std::string> parts;
  if (answer.has_optimum()) {
    parts.push_back(fmt::format("the {} is {}", GoalName(outline.goal()), answer.optimum()));
    if (answer.has_solutions()) parts.back() += ", with " + Counted(answer.solutions(), "solution");
  } else if (outline.first() || outline.goal() != v1::CUSTOM_GOAL_ALL) {
    parts.emplace_back(answer.example().empty() ? "there is no solution" : "found a solution");
  }
  for (const auto& counter : answer.counters()) {
    parts.push_back(TotalWords(DecimalOf(answer, counter)) + " " + Printable(counter.name()));
  }
  return fmt::format("{}{}: {}.\n", text, Printable(outline.title(), 2000),
                     parts.empty() ? "finished" : absl::StrJoin(parts, ", "));
}

std::string GoalName(v1::CustomGoal goal) {
  return goal == v1::CUSTOM_GOAL_MAXIMUM ? "maximum" : "minimum";
}

}  // namespace dragnet::sdk
