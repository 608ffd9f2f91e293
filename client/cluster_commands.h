#pragma once

#include "client/command_line.h"

namespace dragnet {

// `dragnet jobs ...` and `dragnet workers ...`. `problems` must outlive the commands.
void AddClusterCommands(BuiltinCommand& root, const Problems& problems);

}  // namespace dragnet
