#include "client/ui_command.h"

namespace dragnet {

void AddUiCommand(BuiltinCommand& /*root*/, const Problems& /*problems*/) {}

}  // namespace dragnet
