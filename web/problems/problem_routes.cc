#include "web/problems/problem_routes.h"

namespace dragnet::web {

void AddProblemRoutes(const Backend& backend, Routes& routes) {
  if (FindProblem(backend.problems, "mnk").ok()) AddMnkRoutes(backend, routes);
  if (FindProblem(backend.problems, "queens").ok()) AddQueensRoutes(backend, routes);
  if (FindProblem(backend.problems, "sudoku").ok()) AddSudokuRoutes(backend, routes);
}

}  // namespace dragnet::web
