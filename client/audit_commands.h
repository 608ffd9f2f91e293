#pragma once

#include "client/command_line.h"

namespace dragnet {

// `jobs audit`.
void AddJobsAuditCommand(BuiltinCommand& jobs, const Problems& problems);
// `audit` and `backup`, which need only files.
void AddArchiveCommands(BuiltinCommand& root, const Problems& problems);

}  // namespace dragnet
