#pragma once

#include "client/command_line.h"

namespace dragnet {

void AddUiCommand(BuiltinCommand& root, const Problems& problems);

}  // namespace dragnet
