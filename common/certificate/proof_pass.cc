#include "common/certificate/proof_pass.h"

#include <nlohmann/json.hpp>

#include "common/certificate/checker_process.h"
#include "common/certificate/frames.h"
#include "common/util/hash.h"
#include "common/util/json_text.h"
#include "common/util/printable.h"
#include "common/util/status.h"

namespace dragnet {
namespace {

constexpr std::string_view kProofInputMark = "certify ";
// An item's records, joined, are the part's SHA-256 and then its verdict. That may be of any
// length.
constexpr size_t kPartHashBytes = 32;
constexpr size_t kPieceBytes = 4096;

class ProofRunner : public ItemRunner {
 public:
  ProofRunner(std::shared_ptr<const Proof> proof, SimdLevel level,
              std::unique_ptr<CheckerProcess> checker)
      : proof_(std::move(proof)), prover_(proof_->NewProver(level)), checker_(std::move(checker)) {}

  absl::Status Run(uint64_t item, ItemSink& sink) override {
    const std::string part = prover_->Part(item, sink.stop());
    if (sink.stop().raised()) return absl::OkStatus();
    DRAGNET_ASSIGN_OR_RETURN(const std::string verdict, checker_->Verdict(item, part, sink.stop()));
    const std::string whole = Sha256({part}) + verdict;
    for (size_t at = 0; at < whole.size(); at += kPieceBytes) {
      sink.AddRecord(std::string_view(whole).substr(at, kPieceBytes));
    }
    return absl::OkStatus();
  }

 private:
  const std::shared_ptr<const Proof> proof_;
  const std::unique_ptr<Prover> prover_;
  const std::unique_ptr<CheckerProcess> checker_;
};

}  // namespace

Pass ProofPass(const Proof& proof) {
  return {.title = "making and checking the certificate",
          .input = std::string(kProofInputMark) + proof.claim(),
          .items = proof.parts(),
          .output = false};
}

std::optional<std::string_view> ClaimOf(std::string_view pass_input) {
  if (!pass_input.starts_with(kProofInputMark)) return std::nullopt;
  return pass_input.substr(kProofInputMark.size());
}

absl::StatusOr<std::unique_ptr<ItemRunner>> NewProofRunner(std::shared_ptr<const Proof> proof,
                                                           SimdLevel level) {
  DRAGNET_ASSIGN_OR_RETURN(auto checker, CheckerProcess::Start("--verdicts", proof->claim()));
  return std::make_unique<ProofRunner>(std::move(proof), level, std::move(checker));
}

absl::Status CheckProofResult(Range items, std::string_view packed_records) {
  uint64_t next = items.begin;
  bool sound = true;
  DRAGNET_RETURN_IF_ERROR(ForEachRecord(packed_records, [&](uint64_t item, auto record) {
    if (next > items.begin && item == next - 1) return absl::OkStatus();
    sound &= item == next++ && record.size() >= kPartHashBytes;
    return absl::OkStatus();
  }));
  if (sound && next == items.end) return absl::OkStatus();
  return Failure("it does not have one hash and verdict for each part");
}

absl::StatusOr<std::string> ConfirmProof(PlannerHost& host, PassId pass, std::string_view claim,
                                         const Json& expected) {
  DRAGNET_ASSIGN_OR_RETURN(const auto checker, CheckerProcess::Start("--join", claim));
  Hasher hasher;
  hasher.Add(ClaimLine(claim));
  uint64_t part = 0;
  std::string whole;
  const auto end_part = [&] {
    if (whole.size() < kPartHashBytes) return Failure("part {} has no hash", part);
    hasher.Add(whole.substr(0, kPartHashBytes));
    checker->Tell(part, std::exchange(whole, {}).substr(kPartHashBytes));
    return absl::OkStatus();
  };
  DRAGNET_RETURN_IF_ERROR(host.ReadRecords(pass, [&](uint64_t item, std::string_view record) {
    if (item != part) DRAGNET_RETURN_IF_ERROR(end_part());
    part = item;
    whole += record;
    return absl::OkStatus();
  }));
  if (!whole.empty()) DRAGNET_RETURN_IF_ERROR(end_part());
  DRAGNET_ASSIGN_OR_RETURN(const std::string line, checker->Answer());
  const Json proved = ParseJson(line);
  for (const auto& [name, value] : expected.items()) {
    if (!proved.contains(name) || proved[name] != value) {
      return Failure("the search found {}, but the checker proved {}", expected.dump(),
                     Printable(line, 500));
    }
  }
  return Hex(hasher.Finish());
}

}  // namespace dragnet
