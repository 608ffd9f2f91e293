// The one place that knows which problems there are.
#include "client/dragnet_main.h"
#include "problems/mnk/problem.h"
#include "problems/queens/problem.h"
#include "problems/sudoku/problem.h"

int main(int argc, char** argv) {
  return dragnet::Main(argc, argv,
                       {
                           dragnet::queens::NewProblem(),
                           dragnet::sudoku::NewProblem(),
                           dragnet::mnk::NewProblem(),
                       });
}
