#pragma once

#include "client/command_line.h"

namespace dragnet {

void AddMergeCommand(BuiltinCommand& root, const Problems& problems);

}  // namespace dragnet
