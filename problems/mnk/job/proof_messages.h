// Between the prover's types and the messages that carry them. What is read may be any bytes.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "dragnet/v1/mnk.pb.h"
#include "problems/mnk/prover/prover.h"

namespace dragnet::mnk {

v1::MnkFinding::Verdict ToProto(Verdict verdict);
v1::MnkBranch ToProto(const Branch& branch);
v1::MnkFinding ToProto(const Finding& finding);

Verdict FromProto(v1::MnkFinding::Verdict verdict);
Branch FromProto(const v1::MnkBranch& branch);

absl::StatusOr<Finding> ParseFinding(std::string_view record);
absl::StatusOr<v1::MnkProofPass> ParseProofPass(std::string_view input);

// Question::After, for a move that may be illegal or end the game.
absl::StatusOr<Question> Follow(const Question& question, int move);
// `position` is the job's.
absl::StatusOr<Question> QuestionOfItem(const Position& position, const v1::MnkProofPass& pass,
                                        uint64_t item);

}  // namespace dragnet::mnk
