// The prover against the baseline, the worth of each of its rules and of memory, and the
// evaluation at each instruction set. Everything runs on one thread, and ratios are of processor
// time in this run.
#include <benchmark/benchmark.h>

#include <string>
#include <utility>

#include "bench/mnk_baseline.h"
#include "common/util/clock.h"
#include "problems/mnk/engine/open_lines.h"
#include "problems/mnk/prover/prover.h"

namespace dragnet::mnk {
namespace {

double baseline_seconds = 0;

void RunBaseline(benchmark::State& state) {
  const auto game = Game::Parse("7,6,5").value();
  for ([[maybe_unused]] const auto iteration : state) {
    Baseline baseline(*game);
    const double start = ThreadSeconds();
    const int value = baseline.Solve();
    baseline_seconds = ThreadSeconds() - start;
    state.SetLabel(std::string(ValueName(static_cast<Value>(value))));
    state.counters["nodes"] = baseline.nodes();
  }
}

// The time includes setting up the table.
void RunProver(benchmark::State& state, const char* name, const ProverOptions& options) {
  const Position start(Game::Parse(name).value());
  const double before = ThreadSeconds();
  for ([[maybe_unused]] const auto iteration : state) {
    const Finding finding = Prover::Create(start.game(), options)
                                .value()
                                ->Prove({start, Stone::kX}, {.nodes = 5'000'000});
    state.SetLabel(finding.verdict == Verdict::kAttackerWins    ? "win"
                   : finding.verdict == Verdict::kDefenderHolds ? "draw"
                                                                : "gave up");
    state.counters["nodes"] = finding.nodes;
  }
  if (baseline_seconds > 0) {
    state.counters["times_baseline"] =
        (ThreadSeconds() - before) / state.iterations() / baseline_seconds;
  }
}

void RunEvaluator(benchmark::State& state, SimdLevel level) {
  Position position(Game::Parse("15,15,5").value());
  for (const int move : {112, 113, 97, 127, 98, 96, 128, 82}) position.Play(move);
  const auto evaluator = Evaluator::Create(position, level);
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(evaluator->Evaluate());
  }
}

void RegisterAll() {
  const auto add = [](const std::string& name, auto run, auto... arguments) {
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps it.
    return benchmark::RegisterBenchmark(name.c_str(), run, arguments...)
        ->Unit(benchmark::kMillisecond);
  };
  add("baseline/7,6,5", RunBaseline)->Iterations(1);
  for (const char* game : {"7,6,5", "9,7,5", "8,8,5", "6,5,4", "8,4,4", "9,4,4"}) {
    add(std::string("prover/") + game, RunProver, game, ProverOptions());
  }
  for (const NamedRule& rule : kEachRule) {
    ProverOptions options;
    options.rules.*rule.on = false;
    add(std::string("9,7,5 without/") + rule.name, RunProver, "9,7,5", options)->Iterations(1);
  }
  for (const size_t kilobytes : {640, 64, 16}) {
    add("8,8,5 in kilobytes/" + std::to_string(kilobytes), RunProver, "8,8,5",
        ProverOptions{.memory = kilobytes << 10})
        ->Iterations(1);
  }
  for (const SimdLevel level : SupportedSimdLevels()) {
    const std::string name(SimdLevelName(level));
    if (level != SimdLevel::kPlain)
      add("9,7,5 at/" + name, RunProver, "9,7,5", ProverOptions{level});
    add("evaluation/" + name, RunEvaluator, level)->Unit(benchmark::kNanosecond);
  }
}

}  // namespace
}  // namespace dragnet::mnk

int main(int argc, char** argv) {
  dragnet::mnk::RegisterAll();
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  return 0;
}
