// The one place that knows which problems there are.
#include "client/dragnet_main.h"
#include "problems/queens/problem.h"

int main(int argc, char** argv) {
  return dragnet::Main(argc, argv,
                       {
                           dragnet::queens::NewProblem(),
                       });
}
