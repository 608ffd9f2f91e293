#include "problems/graphs/files/size_prefix.h"

#include <algorithm>

#include "common/util/log.h"
#include "common/util/printable.h"
#include "common/util/status.h"
#include "problems/graphs/files/graph_text.h"

namespace dragnet::graphs {
namespace {

constexpr size_t kMostLinesHeld = 4096;

std::vector<uint64_t> BareNumbers(std::string_view line) {
  if (line.find_first_not_of("0123456789 \t") != std::string_view::npos) return {};
  return NumbersIn(line).value_or(std::vector<uint64_t>());
}

bool StartsWithItsSize(const std::vector<uint64_t>& numbers) {
  return numbers.size() > 1 && numbers[0] == numbers.size() - 1;
}

bool EndsTheList(std::string_view line) {
  return line.starts_with("-1") && line.find_first_not_of(' ', 2) == std::string_view::npos;
}

}  // namespace

absl::Status SizePrefixFilter::Add(std::string_view line, uint64_t number) {
  if (reading_ != Reading::kUnsettled) return Pass(line, number);
  if (EndsTheList(line) && std::ssize(held_) > lines_without_size_)
    return Settle(Reading::kSizeFirst);
  const std::vector<uint64_t> numbers = BareNumbers(line);
  if (numbers.empty() && held_.empty()) return visit_(line, number);
  held_.emplace_back(line, number);
  // One such line may only be damaged.
  if (!numbers.empty() && !StartsWithItsSize(numbers) && ++lines_without_size_ > 1) {
    return Settle(Reading::kPlain);
  }
  return held_.size() < kMostLinesHeld ? absl::OkStatus() : Guess();
}

absl::Status SizePrefixFilter::Finish() { return held_.empty() ? absl::OkStatus() : Guess(); }

// Sets are mostly written in order, so a first number that alone is out of order is a size.
absl::Status SizePrefixFilter::Guess() {
  constexpr size_t kManyLines = 8;
  if (lines_without_size_ > 0) return Settle(Reading::kPlain);
  const bool size_first = std::ranges::any_of(held_, [&](const auto& held) {
    const std::vector<uint64_t> numbers = BareNumbers(held.first);
    return std::ranges::adjacent_find(numbers, std::greater_equal()) != numbers.end() &&
           (held_.size() >= kManyLines || std::is_sorted(numbers.begin() + 1, numbers.end()));
  });
  LogWarning(
      "{}:{}: the first number may be a member of the set, or its size, as unidom writes it. It is "
      "read as {}: give --queens or --size to settle that",
      Printable(file_, 1000), held_.front().second, size_first ? "the size" : "a member");
  return Settle(size_first ? Reading::kSizeFirst : Reading::kPlain);
}

absl::Status SizePrefixFilter::Settle(Reading reading) {
  reading_ = reading;
  for (const auto& [line, number] : std::exchange(held_, {})) {
    DRAGNET_RETURN_IF_ERROR(Pass(line, number));
  }
  return absl::OkStatus();
}

absl::Status SizePrefixFilter::Pass(std::string_view line, uint64_t number) const {
  if (reading_ == Reading::kPlain) return visit_(line, number);
  if (EndsTheList(line)) return absl::OkStatus();
  const std::vector<uint64_t> numbers = BareNumbers(line);
  if (StartsWithItsSize(numbers) && (size_ == 0 || std::ssize(numbers) == size_ + 1)) {
    line.remove_prefix(line.find_first_of(" \t", line.find_first_not_of(" \t")));
  } else if (size_ == 0 && !numbers.empty()) {
    return BadInput("{}:{}: this line does not start with its size, as the others do", file_,
                    number);
  }
  return visit_(line, number);
}

}  // namespace dragnet::graphs
