#include "problems/queens/verify/command.h"

#include "common/util/log.h"
#include "common/util/printable.h"
#include "common/util/status.h"
#include "problems/graphs/files/graph_flags.h"
#include "problems/graphs/files/verifier.h"
#include "problems/queens/job/methods.h"
#include "problems/queens/question_flags.h"
#include "problems/queens/verify/verify.h"

namespace dragnet::queens {
namespace {

struct VerifyFlags {
  std::string path;
  QuestionFlags question;
  bool from_one = false;
  graphs::GraphFlags graph;
};

absl::Status VerifyPlacements(const VerifyFlags& flags, LocalContext& context) {
  const graphs::GraphFlags& graph = flags.graph;
  if (graph.size || !graph.include.empty() || !graph.exclude.empty() || graph.format != "auto") {
    return BadInput("--size, --include, --exclude and --format go with --graph or --piece");
  }
  if (flags.question.board.empty()) return BadInput("--board is required, or else --graph");
  DRAGNET_ASSIGN_OR_RETURN(const auto boards,
                           graphs::BoardRange::Parse(flags.question.board, kMaxSide));
  if (boards.is_range) return BadInput("--board must be one board, and not a range");
  const Question question = flags.question.About(boards.first);
  DRAGNET_RETURN_IF_ERROR(CheckVariant(question));
  DRAGNET_ASSIGN_OR_RETURN(const auto reader, LineReader::Open(flags.path));
  return Verify(question, {flags.from_one ? 1 : 0, context.json}, *reader, context.out);
}

absl::Status VerifySets(const VerifyFlags& flags, LocalContext& context) {
  const QuestionFlags& question = flags.question;
  if (question.queens || question.torus || !question.on.empty() || flags.from_one) {
    return BadInput("--queens, --torus, --on and --from-one do not go with --graph or --piece");
  }
  if (flags.path == "-" && flags.graph.file == "-") {
    return BadInput("the sets and the graph cannot both come from standard input");
  }
  graphs::GraphFlags graph = flags.graph;
  graph.board = question.board;
  graph.independent = question.independent;
  graph.total = question.total;
  graph.connected = question.connected;
  std::optional<graphs::VerifyRules> rules;
  const auto warn = [](std::string_view message) { LogWarning("{}", Printable(message, 2000)); };
  DRAGNET_RETURN_IF_ERROR(graph.ReadEach(warn, [&](graphs::FileGraph given) {
    if (rules) return BadInput("sets are checked against one graph, and there are several");
    DRAGNET_ASSIGN_OR_RETURN(graphs::Wanted wanted, graph.WantedIn(given));
    rules = graphs::RulesForGraph(std::move(given), std::move(wanted));
    return absl::OkStatus();
  }));
  DRAGNET_ASSIGN_OR_RETURN(const auto reader, LineReader::Open(flags.path));
  return graphs::VerifyLines(*rules, context.json, *reader, context.out);
}

}  // namespace

void AddVerifyCommand(Command& root) {
  const auto flags = std::make_shared<VerifyFlags>();
  Command& command = root.Subcommand(
      "verify", "Check a list of queen placements, or of dominating sets, from anywhere",
      "  dragnet verify found.txt --board 8\n"
      "  echo a8 b8 f7 a4 e3 | dragnet verify - --board 8 --queens 5\n"
      "  dragnet verify sets.txt --graph graph.txt --total");
  command.Text("FILE", flags->path, "One placement or set a line; - is standard input");
  command.Require("FILE");
  command.Text("--board", flags->question.board, "8, or 8x10 for rows by columns");
  flags->question.Declare(command, "Each placement must have exactly this many queens");
  command.Flag("--from-one", flags->from_one, "The file numbers squares, rows and columns from 1");
  command.Text("--graph", flags->graph.file, "Check sets of this graph's vertices instead");
  flags->graph.Declare(command);
  command.OnLocal([flags](LocalContext& context) {
    const bool is_graph = !flags->graph.file.empty() || !flags->graph.piece.empty();
    return is_graph ? VerifySets(*flags, context) : VerifyPlacements(*flags, context);
  });
}

}  // namespace dragnet::queens
