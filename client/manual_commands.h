#pragma once

#include "client/command_line.h"

namespace dragnet {

void AddManualCommands(BuiltinCommand& root, const Problems& problems);

}  // namespace dragnet
