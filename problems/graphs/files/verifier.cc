#include "problems/graphs/files/verifier.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>
#include <set>

#include "common/problem/presenter.h"
#include "common/records/record_sorter.h"
#include "common/util/log.h"
#include "common/util/printable.h"
#include "common/util/status.h"
#include "common/util/temporary.h"
#include "common/util/words.h"
#include "problems/graphs/files/graph_flags.h"
#include "problems/graphs/files/graph_text.h"
#include "problems/graphs/files/size_prefix.h"
#include "problems/graphs/graph/checker.h"
#include "problems/graphs/job/record.h"

namespace dragnet::graphs {
namespace {

constexpr size_t kLineDigits = 20;

class Verifier {
 public:
  Verifier(const VerifyRules& rules, bool json, LineReader& reader, std::ostream& out)
      : rules_(rules), json_(json), reader_(reader), out_(out), sorter_(TemporaryRoot()) {}

  absl::Status Run() {
    absl::Status status = CheckLines();
    status.Update(FindRepeatsAndClasses());
    Summarise();
    DRAGNET_RETURN_IF_ERROR(status);
    if (sets_ == 0) {
      return BadInput("{} holds no {}s: write one a line, such as {}", reader_.name(),
                      rules_.set_word, rules_.sample);
    }
    if (unreadable_ > 0)
      return BadInput("{} of {} could not be read", Counted(unreadable_, "line"), reader_.name());
    return failed_ > 0 ? Failure("{} of {} failed", Counted(failed_, "line"), reader_.name())
                       : absl::OkStatus();
  }

 private:
  absl::Status CheckLines() {
    SizePrefixFilter filter(reader_.name(), rules_.size,
                            std::bind_front(&Verifier::CheckLine, this));
    std::string_view line;
    absl::StatusOr<bool> more;
    while ((more = reader_.Next(line)).value_or(false)) {
      DRAGNET_RETURN_IF_ERROR(filter.Add(line, reader_.line_number()));
    }
    DRAGNET_RETURN_IF_ERROR(filter.Finish());
    if (const absl::Status cut = rules_.finish ? rules_.finish() : absl::OkStatus(); !cut.ok()) {
      FailToRead({}, reader_.line_number(), cut);
    }
    return more.status();
  }

  absl::Status CheckLine(std::string_view line, uint64_t number) {
    auto sets = rules_.parse(line);
    if (sets.ok() && sets->empty()) return absl::OkStatus();
    if (sets_ == 0 && rules_.is_heading(line, sets.ok())) {
      ++headings_;
      LogWarning("{}:{}: passed over as a heading: {}", Printable(reader_.name(), 1000), number,
                 Printable(line, 60));
      return absl::OkStatus();
    }
    if (!sets.ok()) {
      FailToRead(line, number, sets.status());
      return absl::OkStatus();
    }
    for (size_t i = 0; i < sets->size(); ++i) {
      ++sets_;
      if (const std::optional<std::string> fault = rules_.find_fault((*sets)[i])) {
        Fail(number, sets->size() > 1 ? fmt::format("{} {}: {}", rules_.set_word, i + 1, *fault)
                                      : *fault + Advice(line));
      } else {
        DRAGNET_RETURN_IF_ERROR(AddValid((*sets)[i], number));
      }
    }
    return absl::OkStatus();
  }

  std::string Advice(std::string_view line) const {
    return rules_.advise ? rules_.advise(line) : "";
  }

  void FailToRead(std::string_view line, uint64_t number, const absl::Status& error) {
    ++sets_;
    unreadable_ += absl::IsInvalidArgument(error);
    Fail(number, Message(error) + Advice(line));
  }

  absl::Status AddValid(VerifyRules::Set& set, uint64_t number) {
    sizes_.insert(set.size());
    // Sorted by class, then set, then line, repeats and classmates become neighbours.
    std::ranges::sort(set);
    std::string leader;
    std::string own;
    EncodeSet(rules_.leader ? rules_.leader(set) : set, leader);
    EncodeSet(set, own);
    return sorter_.Add(fmt::format("{}\xff\xff{}\xff\xff{:0{}}", leader, own, number, kLineDigits));
  }

  absl::Status FindRepeatsAndClasses() {
    std::string last;
    uint64_t first_line = 0;
    return sorter_.Finish([&](uint64_t /*item*/, std::string_view key) {
      const uint64_t line = std::stoull(std::string(key.substr(key.size() - kLineDigits)));
      key.remove_suffix(kLineDigits);
      if (key == last) {
        Fail(line, fmt::format("it repeats line {}", first_line));
      } else {
        classes_ += !last.starts_with(key.substr(0, key.size() / 2));
        last = key;
        first_line = line;
      }
      return absl::OkStatus();
    });
  }

  // The JSON object is written as it goes, so that any number of failures fits.
  void Fail(uint64_t line, const std::string& reason) {
    if (json_) {
      out_ << (failed_ == 0 ? R"({"failures":[)" : ",")
           << Json{{"line", line}, {"reason", reason}}.dump();
    } else {
      out_ << fmt::format("{}:{}: {}\n", Printable(reader_.name(), 1000), line, reason);
    }
    ++failed_;
  }

  void Summarise() {
    const uint64_t valid = sets_ - failed_;
    if (json_) {
      Json rest = {{rules_.set_word + "s", sets_}, {"valid", valid}, {"failed", failed_}};
      if (rules_.leader) rest["classes"] = classes_;
      rest[rules_.sizes_field] = sizes_;
      rest["headings"] = headings_;
      out_ << (failed_ == 0 ? R"({"failures":[)" : "") << "]," << rest.dump().substr(1) << '\n';
      return;
    }
    std::string text =
        fmt::format("{} checked: {} valid", Counted(sets_, rules_.set_word), WithCommas(valid));
    if (valid > 0) {
      const std::string least = sizes_.size() > 1 ? fmt::format("{} to ", *sizes_.begin()) : "";
      text += fmt::format(" ({}{}{})", least,
                          Counted(*sizes_.rbegin(), rules_.member_word, rules_.members_word),
                          rules_.leader ? ", " + Counted(classes_, "class", "classes") : "");
    }
    text += fmt::format(", {} failed.", WithCommas(failed_));
    if (headings_ > 0) text += fmt::format(" Passed over {}.", Counted(headings_, "heading line"));
    out_ << text << '\n';
  }

  const VerifyRules& rules_;
  const bool json_;
  LineReader& reader_;
  std::ostream& out_;
  RecordSorter sorter_;
  uint64_t sets_ = 0;
  uint64_t failed_ = 0;
  uint64_t unreadable_ = 0;
  uint64_t headings_ = 0;
  uint64_t classes_ = 0;
  std::set<size_t> sizes_;
};

absl::StatusOr<std::vector<VerifyRules::Set>> ParseSet(std::string_view line,
                                                       const FileGraph& graph) {
  DRAGNET_ASSIGN_OR_RETURN(const std::vector<uint64_t> labels, NumbersIn(line));
  VerifyRules::Set set;
  for (uint64_t label : labels) {
    const std::optional<Vertex> vertex = VertexLabelled(graph, label);
    if (!vertex) return Error(absl::StatusCode::kOutOfRange, "the graph has no vertex {}", label);
    set.push_back(*vertex);
  }
  return std::vector<VerifyRules::Set>(set.empty() ? 0 : 1, set);
}

}  // namespace

VerifyRules RulesForGraph(FileGraph graph, Wanted wanted) {
  const auto given = std::make_shared<const FileGraph>(std::move(graph));
  return {.set_word = "set",
          .member_word = "vertex",
          .members_word = "vertices",
          .sizes_field = "sizes",
          .sample = "1 4 7",
          .size = wanted.size,
          .parse = [given](std::string_view line) { return ParseSet(line, *given); },
          .is_heading = [](std::string_view line,
                           bool readable) { return !readable && IsColumnHeading(line); },
          .find_fault =
              [given, wanted = std::move(wanted)](const VerifyRules::Set& set) {
                return FindSetFault(given->graph, wanted, set, given->labels);
              }};
}

absl::Status VerifyLines(const VerifyRules& rules, bool json, LineReader& reader,
                         std::ostream& out) {
  return Verifier(rules, json, reader, out).Run();
}

}  // namespace dragnet::graphs
