#pragma once

#include <memory>

#include "common/planner.h"
#include "dragnet/v1/queens.pb.h"

namespace dragnet::queens {

// Runs the pass for the number of queens asked for, or those for 1, 2, ... until one finds any.
std::unique_ptr<Planner> NewQueensPlanner(const v1::QueensOptions& options);

}  // namespace dragnet::queens
