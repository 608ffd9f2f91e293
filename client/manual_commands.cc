#include "client/manual_commands.h"

namespace dragnet {

void AddManualCommands(BuiltinCommand& /*root*/, const Problems& /*problems*/) {}

}  // namespace dragnet
