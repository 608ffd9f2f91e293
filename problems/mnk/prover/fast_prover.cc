// Depth-first proof-number search over the moves that the Expander leaves.
#include "problems/mnk/prover/fast_prover.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "common/simd/target.h"
#include "problems/mnk/prover/expander.h"
#include "problems/mnk/prover/lemma_codec.h"
#include "problems/mnk/prover/table.h"

DRAGNET_SIMD_BEGIN
namespace dragnet::mnk::DRAGNET_SIMD_NS {
namespace {

constexpr float kNoLimit = std::numeric_limits<float>::infinity();
// A branch is left only once it looks this many times harder than the next best, since coming back
// to it costs a second expansion of every node on the way down.
constexpr float kAttackersPatience = 3.5F;
// The same for the defender, and the least room that any branch gets, so that every visit either
// settles it or raises an effort.
constexpr float kLeastGrowth = 1.25F;

// One thread's attempt at one question.
template <int W>
class ProofSearch {
 public:
  ProofSearch(const LineFinder<W>& finder, const KeyMaker<W>& keys, const Rules& rules,
              const LemmaCodec<W>& codec, Table<W>& table, const Budget& budget, int lemma_worth)
      : expander_(finder, keys, rules),
        keys_(keys),
        use_zones_(rules.zones),
        codec_(codec),
        table_(table),
        meter_(budget),
        lemma_worth_(lemma_worth) {}

  std::string TakeLemmas() { return std::move(lemmas_); }

  // Works like Visit, but needs a move, which the table does not hold.
  Finding Run(const Node<W>& root) {
    meter_.CountNode();
    const Reduced<W> reduced = expander_.Reduce(root);
    branches_.clear();
    Frame frame{reduced, 0, expander_.Expand(reduced, false, branches_)};
    const std::vector<Branch> all = branches_;
    if (frame.open()) Recall(frame);
    if (frame.open()) Explore(frame, {kNoLimit, kNoLimit});
    Remember(keys_.KeyOf(reduced.node), frame, meter_.nodes());
    const Ruling<W>& ruling = frame.ruling;
    if (ruling.move == kOnlyBlock) {
      // That proof has the square. It is in the table, unless it has been pushed out already.
      Finding finding = Run(root.After(kOnlyBlock));
      if (finding.verdict == Verdict::kDefenderHolds) return finding;
      return {.open = all, .nodes = finding.nodes};
    }
    Finding finding{.verdict = ruling.verdict, .nodes = meter_.nodes()};
    if (ruling.verdict == SuccessFor(root.attacker_moves) && root.empty.Any()) {
      finding.move = ruling.move == kNoSquare ? root.empty.First() : ruling.move;
    } else if (frame.open()) {
      finding.open = branches_;
    }
    return finding;
  }

 private:
  using Squares = Bitboard<W>;

  // A node on the search's path. Its open branches are those from `first` on.
  struct Frame {
    const Reduced<W>& reduced;
    size_t first;
    Ruling<W> ruling;
    Effort effort;

    bool open() const { return ruling.verdict == Verdict::kUnknown; }
  };

  struct Lookup {
    int move;
    Key<W> key;
    Squares twins;
  };

  static bool Exceeds(const Effort& effort, const Effort& limit) {
    return effort.win >= limit.win || effort.hold >= limit.hold;
  }

  // Turns knowledge of a reduced node into knowledge of the node itself.
  static Knowledge<W> WithTwins(Knowledge<W> knowledge, const Squares& twins) {
    if (knowledge.verdict == Verdict::kDefenderHolds) knowledge.zone |= twins;
    return knowledge;
  }

  bool Find(const Key<W>& key, Knowledge<W>& knowledge) const {
    if (!table_.Find(key, knowledge)) return false;
    if (knowledge.verdict != Verdict::kUnknown) knowledge.zone = keys_.FromKey(key, knowledge.zone);
    return true;
  }

  void Remember(const Key<W>& key, const Frame& frame, uint64_t nodes) {
    const Squares zone = frame.open() ? Squares() : keys_.ToKey(key, frame.ruling.zone);
    const Verdict verdict = frame.ruling.verdict;
    const int worth = table_.Store(key, {verdict, frame.effort, zone}, std::bit_width(nodes | 1));
    if (lemma_worth_ > 0 && worth >= lemma_worth_ && !frame.open() &&
        lemmas_.size() + codec_.size() <= kMostLemmaBytes) {
      codec_.Append({key, verdict, zone, worth}, lemmas_);
    }
  }

  // Searches until the node is settled, either effort reaches its limit, or the budget is spent.
  Knowledge<W> Visit(const Node<W>& node, const Effort& limit) {
    const uint64_t nodes_before = meter_.nodes();
    meter_.CountNode();
    const Reduced<W> reduced = expander_.Reduce(node);
    const Key<W> key = keys_.KeyOf(reduced.node);
    Knowledge<W> knowledge;
    const bool seen = Find(key, knowledge);
    if (seen && (knowledge.verdict != Verdict::kUnknown || Exceeds(knowledge.effort, limit))) {
      return WithTwins(knowledge, reduced.twins);
    }
    Frame frame{reduced, branches_.size(), expander_.Expand(reduced, seen, branches_)};
    if (frame.open() && seen) Recall(frame);
    if (frame.open()) Explore(frame, limit);
    branches_.resize(frame.first);
    Remember(key, frame, meter_.nodes() - nodes_before);
    return WithTwins({frame.ruling.verdict, frame.effort, frame.ruling.zone}, reduced.twins);
  }

  // Takes in news of a branch. If it fails it is dropped, with every branch outside its zone.
  void Learn(Frame& frame, int move, const Knowledge<W>& knowledge) {
    const Node<W>& node = frame.reduced.node;
    const auto first = branches_.begin() + frame.first;
    if (knowledge.verdict == Verdict::kUnknown) {
      const auto branch = std::ranges::find(first, branches_.end(), move, &Branch::move);
      if (branch != branches_.end()) branch->effort = knowledge.effort;
      return;
    }
    const bool has_zone =
        use_zones_ && (node.blocking_only || knowledge.verdict == Verdict::kDefenderHolds);
    Squares zone = has_zone ? knowledge.zone : Squares::All();
    if (knowledge.verdict == SuccessFor(node.attacker_moves)) {
      if (move != kOnlyBlock) zone.Add(move);
      frame.ruling = {knowledge.verdict, zone, move};
      return;
    }
    const auto kept = std::remove_if(first, branches_.end(), [&](const Branch& branch) {
      return branch.move == move || (branch.move != kOnlyBlock && !zone.Has(branch.move));
    });
    if (kept == branches_.end()) return;
    branches_.erase(kept, branches_.end());
    frame.ruling.zone |= zone;
    frame.ruling.dominated &= zone;
  }

  // Brings the branches up to date with the table.
  void Recall(Frame& frame) {
    lookups_.clear();
    for (size_t i = frame.first; i < branches_.size(); ++i) {
      const int move = branches_[i].move;
      const Reduced<W> next = expander_.Reduce(frame.reduced.node.After(move));
      lookups_.push_back({move, keys_.KeyOf(next.node), next.twins});
      table_.Prefetch(lookups_.back().key);
    }
    for (const Lookup& lookup : lookups_) {
      Knowledge<W> knowledge;
      if (frame.open() && Find(lookup.key, knowledge)) {
        Learn(frame, lookup.move, WithTwins(knowledge, lookup.twins));
      }
    }
  }

  // The mover needs one branch to succeed, and so takes the easiest; the other side needs all.
  void Explore(Frame& frame, const Effort& limit) {
    const bool mover = frame.reduced.node.attacker_moves;
    while (frame.open()) {
      size_t best = frame.first;
      float easiest = kNoLimit;
      float runner_up = kNoLimit;
      float sum = 0;
      bool any_square = false;
      for (size_t i = frame.first; i < branches_.size(); ++i) {
        const Branch& branch = branches_[i];
        const float own = branch.effort.of(mover);
        runner_up = std::min(runner_up, std::max(own, easiest));
        best = own < easiest ? i : best;
        easiest = std::min(own, easiest);
        if (branch.move == kOnlyBlock) continue;
        sum += branch.effort.of(!mover);
        any_square = true;
      }
      if (!any_square) {
        frame.ruling = expander_.Fail(frame.reduced, frame.ruling);
        return;
      }
      frame.effort.of(mover) = easiest;
      frame.effort.of(!mover) = std::min(sum, kMostEffort);
      if (Exceeds(frame.effort, limit) || meter_.spent()) return;

      const Branch branch = branches_[best];
      const float against = branch.effort.of(!mover);
      Effort share;
      share.of(mover) =
          std::min(limit.of(mover), runner_up * (mover ? kAttackersPatience : kLeastGrowth));
      share.of(mover) = std::max(share.of(mover), easiest * kLeastGrowth);
      share.of(!mover) = std::max(limit.of(!mover) - (sum - against), against * kLeastGrowth);
      if (branch.move == kOnlyBlock) share.win = kNoLimit;
      Learn(frame, branch.move, Visit(frame.reduced.node.After(branch.move), share));
    }
  }

  Expander<W> expander_;
  const KeyMaker<W>& keys_;
  const bool use_zones_;
  const LemmaCodec<W>& codec_;
  Table<W>& table_;
  Meter meter_;
  const int lemma_worth_;
  std::string lemmas_;
  std::vector<Branch> branches_;  // Of every frame, the deepest last.
  std::vector<Lookup> lookups_;
};

template <int W>
class FastProver final : public Prover {
 public:
  FastProver(const Game& game, const Rules& rules, ZeroPages memory)
      : finder_(game),
        keys_(game, rules.symmetry),
        rules_(rules),
        codec_(game),
        table_(std::move(memory)) {}

  void Assume(std::string_view lemmas) override {
    for (; !lemmas.empty(); lemmas.remove_prefix(codec_.size())) {
      const Lemma<W> lemma = codec_.Read(lemmas);
      table_.Store(lemma.key, {lemma.verdict, {}, lemma.zone}, lemma.worth);
    }
  }

  Finding RetryLemma(std::string_view bytes, const Budget& budget) override {
    const Lemma<W> lemma = codec_.Read(bytes);
    Node<W> node = keys_.NodeOf(lemma.key);
    const bool holds = lemma.verdict == Verdict::kDefenderHolds;
    if (holds) node.attacker |= node.empty - lemma.zone;
    // No other proof's zone is ever used.
    if (holds || node.blocking_only) node.empty &= lemma.zone;
    if (finder_.HasWholeLine(node.attacker)) return {Verdict::kAttackerWins};
    if (finder_.HasWholeLine(node.defender)) return {Verdict::kDefenderHolds};
    return SearchFrom(node, budget, 0);
  }

  std::vector<int> Candidates(const Question& question) override {
    const auto expander = std::make_unique<Expander<W>>(finder_, keys_, rules_);
    std::vector<Branch> branches;
    expander->Expand(expander->Reduce(Node<W>::Of(question)), false, branches);
    std::vector<int> moves;
    for (const Branch& branch : branches) {
      if (branch.move != kOnlyBlock) moves.push_back(branch.move);
    }
    return moves;
  }

 private:
  Finding Search(const Question& question, const Budget& budget, int lemma_worth) override {
    return SearchFrom(Node<W>::Of(question), budget, lemma_worth);
  }

  Finding SearchFrom(const Node<W>& root, const Budget& budget, int lemma_worth) {
    // On the heap: it is large for a large board, and the search needs the stack.
    const auto search = std::make_unique<ProofSearch<W>>(finder_, keys_, rules_, codec_, table_,
                                                         budget, lemma_worth);
    Finding finding = search->Run(root);
    finding.lemmas = search->TakeLemmas();
    return finding;
  }

  const LineFinder<W> finder_;
  const KeyMaker<W> keys_;
  const Rules rules_;
  const LemmaCodec<W> codec_;
  Table<W> table_;
};

}  // namespace

std::unique_ptr<Prover> MakeFastProver(const Game& game, const Rules& rules,
                                       ZeroPages table_memory) {
  if (game.squares() <= Bitboard<1>::kBits) {
    return std::make_unique<FastProver<1>>(game, rules, std::move(table_memory));
  }
  if (game.squares() <= Bitboard<2>::kBits) {
    return std::make_unique<FastProver<2>>(game, rules, std::move(table_memory));
  }
  static_assert(kMaxSquares <= Bitboard<6>::kBits);
  return std::make_unique<FastProver<6>>(game, rules, std::move(table_memory));
}

}  // namespace dragnet::mnk::DRAGNET_SIMD_NS
DRAGNET_SIMD_END
