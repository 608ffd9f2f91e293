// The routes behind the page's views of Dragnet's own problems. Nothing else in web/ knows them.
#pragma once

#include "web/route.h"

namespace dragnet::web {

void AddMnkRoutes(const Backend& backend, Routes& routes);
void AddQueensRoutes(const Backend& backend, Routes& routes);
void AddSudokuRoutes(const Backend& backend, Routes& routes);

}  // namespace dragnet::web
