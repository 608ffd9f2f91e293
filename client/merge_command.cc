#include "client/merge_command.h"

namespace dragnet {

void AddMergeCommand(BuiltinCommand& /*root*/, const Problems& /*problems*/) {}

}  // namespace dragnet
