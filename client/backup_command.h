#pragma once

#include "client/command_line.h"

namespace dragnet {

void AddBackupCommand(BuiltinCommand& root);

}  // namespace dragnet
