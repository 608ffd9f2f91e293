#include "problems/mnk/prover/plain_prover.h"

#include <string>
#include <unordered_map>

#include "absl/synchronization/mutex.h"

namespace dragnet::mnk {
namespace {

class PlainProver final : public Prover {
 public:
  explicit PlainProver(size_t capacity) : capacity_(capacity) {}

  std::vector<int> Candidates(const Question& question) override {
    std::vector<int> moves;
    for (const Branch& branch : Prove(question, {.nodes = 1}).open) moves.push_back(branch.move);
    return moves;
  }

 private:
  Finding Search(const Question& question, const Budget& budget, int /*lemma_worth*/) override {
    Meter meter(budget);
    Finding finding = TryMoves(question, meter);
    finding.nodes = meter.nodes();
    return finding;
  }

  Finding TryMoves(const Question& question, Meter& meter) {
    meter.CountNode();
    const Position& position = question.position;
    const std::vector<int> moves = position.EmptySquares();
    if (moves.empty()) return {Verdict::kDefenderHolds};
    const Verdict success = SuccessFor(question.attacker_moves());
    if (question.attacker_moves() || !question.blocking_only) {
      for (const int move : moves) {
        if (position.Completes(move, position.mover())) return {success, move};
      }
    }
    Finding finding;
    for (const int move : moves) {
      const Verdict verdict = meter.spent() ? Verdict::kUnknown : Ask(question.After(move), meter);
      if (verdict == success) return {success, move};
      if (verdict == Verdict::kUnknown) finding.open.push_back({move, {}});
    }
    return finding.open.empty() ? Finding{SuccessFor(!question.attacker_moves())} : finding;
  }

  Verdict Ask(const Question& question, Meter& meter) {
    const std::string key =
        question.position.cells() + Letter(question.attacker) + (question.blocking_only ? "b" : "");
    {
      const absl::MutexLock lock(&mutex_);
      if (const auto known = answers_.find(key); known != answers_.end()) return known->second;
    }
    const Verdict verdict = TryMoves(question, meter).verdict;
    if (verdict != Verdict::kUnknown) {
      const absl::MutexLock lock(&mutex_);
      if (answers_.size() >= capacity_) answers_.clear();
      answers_[key] = verdict;
    }
    return verdict;
  }

  const size_t capacity_;
  absl::Mutex mutex_;
  std::unordered_map<std::string, Verdict> answers_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

std::unique_ptr<Prover> MakePlainProver(const Game& game, size_t memory) {
  constexpr size_t kEntryOverhead = 128;
  return std::make_unique<PlainProver>(memory / (game.squares() + kEntryOverhead));
}

}  // namespace dragnet::mnk
