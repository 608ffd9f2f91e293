// A user's own program, for the tests of what the dashboard makes of a problem that it does not
// know.
#include "client/dragnet_main.h"
#include "tests/support/toy_problem.h"

int main(int argc, char** argv) {
  return dragnet::Main(argc, argv, {std::make_shared<dragnet::ToyProblem>()});
}
