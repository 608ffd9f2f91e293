// An audit's findings as text and as JSON.
#include <absl/strings/str_join.h>
#include <fmt/core.h>
#include <google/protobuf/util/json_util.h>

#include <nlohmann/json.hpp>

#include "audit/audit.h"
#include "common/problem/definition.h"
#include "common/util/hash.h"
#include "common/util/json_text.h"
#include "common/util/printable.h"
#include "common/util/program.h"
#include "common/util/words.h"

namespace dragnet {
namespace {

std::vector<std::string> Checked(const AuditReport& report) {
  std::vector<std::string> lines = {
      fmt::format("the ledger: {} from {}, for gaps and overlaps in {}",
                  Counted(report.units, "unit"), Counted(report.workers.size(), "worker"),
                  Counted(report.complete_passes, "complete pass", "complete passes"))};
  if (report.other_passes > 0) {
    lines.back() += fmt::format(", and for overlaps in {} closed early or still open",
                                WithCommas(report.other_passes));
  }
  if (report.records > 0) {
    lines.push_back(fmt::format("{} of {}, {}with independent code",
                                WithCommas(report.records_checked),
                                Counted(report.records, "record"),
                                report.scope.left_by_check.empty() ? "" : "each in part, "));
  }
  if (report.emitted_checked > 0) {
    lines.push_back(Counted(report.emitted_checked, "find") + ", with independent code");
  }
  if (report.units_recomputed > 0) {
    lines.push_back(fmt::format("{} of {}, by running them again here (seed {})",
                                WithCommas(report.units_recomputed), Counted(report.units, "unit"),
                                report.options.seed));
  }
  for (const auto& [level, done] : report.recomputed) {
    lines.push_back(fmt::format("  {} in {} by {}", Counted(done.items, "item"),
                                Counted(done.units, "unit"),
                                level != SimdLevel::kPlain    ? SimdLevelName(level)
                                : report.scope.has_plain_twin ? "the plain twin"
                                                              : "the search's own code"));
    if (done.units_at_same_level > 0) {
      lines.back() += fmt::format(", which had also run {} of them the first time",
                                  WithCommas(done.units_at_same_level));
    }
  }
  if (report.answer_derived) {
    lines.emplace_back(report.job.transient_passes()
                           ? "the answer, against the finds"
                           : "the answer, by deriving it again from the ledger");
  }
  return lines;
}

Json OrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json DefinitionJson(const v1::JobDefinition& definition) {
  google::protobuf::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  std::string text;
  if (!google::protobuf::util::MessageToJsonString(definition, &text, options).ok()) return {};
  return ParseJson(text);
}

Json PassJson(const AuditedPass& pass) {
  Json object = {{"pass", pass.status.id()},
                 {"title", pass.status.title()},
                 {"state", EnumWord(v1::PassState_Name(pass.status.state()))},
                 {"items", pass.status.items()},
                 {"wanted", pass.status.wanted()},
                 {"units", pass.units},
                 {"counts", pass.totals.counts},
                 {"records", pass.totals.records},
                 {"nodes", pass.totals.nodes},
                 {"core_seconds", pass.core_seconds},
                 {"input_sha256", pass.input_sha256},
                 {"records_sha256", pass.records_sha256}};
  if (!pass.status.reason().empty()) object["reason"] = pass.status.reason();
  if (!pass.bound.empty()) object["bound"] = pass.bound;
  return object;
}

Json ChecksJson(const AuditReport& report) {
  Json object = {{"release", Release()},
                 {"commit", SourceCommit()},
                 {"program_sha256", ProgramHash()},
                 {"partial", report.options.partial},
                 {"sample", report.options.sample},
                 {"seed", report.options.seed},
                 {"part", report.options.part},
                 {"parts", report.options.parts},
                 {"records_checked", report.records_checked},
                 {"records_checked_in_part", !report.scope.left_by_check.empty()},
                 {"finds_checked", report.emitted_checked},
                 {"units_recomputed", report.units_recomputed},
                 {"units_by_same_algorithm", report.units_by_same_algorithm},
                 {"recomputed", Json::object()},
                 {"answer_derived", report.answer_derived},
                 {"not_checked", report.not_checked}};
  for (const auto& [level, done] : report.recomputed) {
    object["recomputed"][std::string(SimdLevelName(level))] = {
        {"units", done.units},
        {"items", done.items},
        {"units_at_same_level", done.units_at_same_level},
        {"core_seconds", done.core_seconds}};
  }
  return object;
}

}  // namespace

std::string AuditText(const AuditReport& report) {
  constexpr size_t kMostShown = 10;
  std::string text =
      fmt::format("Job {}: {}\nChecked:\n", report.job.id(), Printable(report.job.title()));
  for (const std::string& line : Checked(report)) text += "  " + line + '\n';
  if (!report.not_checked.empty()) text += "Not checked:\n";
  for (const std::string& line : report.not_checked) text += "  " + Printable(line, 1000) + '\n';
  if (!report.output_sha256.empty()) text += "Output SHA-256: " + report.output_sha256 + '\n';
  text += fmt::format("Audited by commit {}, program SHA-256 {}\n", SourceCommit(), ProgramHash());
  if (report.passed()) return text + "Passed: no fault was found.\n";

  text += fmt::format("FAILED, with {}:\n", Counted(report.fault_count, "fault"));
  for (size_t i = 0; i < std::min(report.faults.size(), kMostShown); ++i) {
    const AuditFault& fault = report.faults[i];
    text += "  " + (fault.worker.empty() ? "" : "worker " + Printable(fault.worker) + ": ") +
            fault.what + '\n';
  }
  if (report.fault_count > kMostShown) {
    text += fmt::format("  and {} more\n", WithCommas(report.fault_count - kMostShown));
  }
  if (report.culprits.empty()) return text;
  return text + "To blame: " + Printable(absl::StrJoin(report.culprits, ", "), 2000) + '\n';
}

Json AuditJson(const Problems& problems, const AuditReport& report) {
  const v1::JobStatus& status = report.job;
  Json object = {{"job", std::to_string(status.id())},
                 {"title", status.title()},
                 {"passed", report.passed()},
                 {"state", StateName(status.state())},
                 {"answer", nullptr},
                 {"output_sha256", OrNull(report.output_sha256)},
                 {"definition", DefinitionJson(status.definition())},
                 {"definition_sha256", Sha256Hex(status.definition().SerializeAsString())},
                 {"release", status.release()},
                 {"commit", OrNull(status.commit())},
                 {"program_sha256", OrNull(status.program_sha256())},
                 {"submitted", UtcTime(status.submitted().seconds())},
                 {"seconds", status.seconds()},
                 {"core_hours", status.core_seconds() / 3600},
                 {"units", report.units},
                 {"records", report.records},
                 {"checks", ChecksJson(report)},
                 {"fault_count", report.fault_count},
                 {"faults", Json::array()},
                 {"culprits", report.culprits},
                 {"repairs", Json::array()},
                 {"workers", Json::array()},
                 {"passes", Json::array()}};
  if (const auto job = OpenToRead(problems, status.definition()); job.ok() && status.has_answer()) {
    (*job)->AnswerJson(status.answer(), object["answer"]).IgnoreError();
  }
  object["accepted_builds"] =
      std::vector(status.accepted_builds().begin(), status.accepted_builds().end());
  for (const AuditFault& fault : report.faults) {
    object["faults"].push_back({{"what", fault.what}, {"worker", OrNull(fault.worker)}});
  }
  for (const v1::Repair& repair : status.repairs()) {
    object["repairs"].push_back(
        {{"time", UtcTime(repair.time().seconds())},
         {"workers", std::vector(repair.workers().begin(), repair.workers().end())},
         {"units", repair.units()}});
  }
  for (const auto& [name, worker] : report.workers) {
    object["workers"].push_back({{"name", name},
                                 {"units", worker.units},
                                 {"core_seconds", worker.core_seconds},
                                 {"releases", worker.releases},
                                 {"commits", worker.commits},
                                 {"programs_sha256", worker.programs},
                                 {"simd", worker.levels}});
    if (!worker.path_programs.empty())
      object["workers"].back()["path_programs_sha256"] = worker.path_programs;
  }
  for (const AuditedPass& pass : report.passes) object["passes"].push_back(PassJson(pass));
  return object;
}

}  // namespace dragnet
