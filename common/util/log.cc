#include "common/util/log.h"

#include <spdlog/spdlog.h>

#include <array>

namespace dragnet {

void WriteLog(LogLevel level, std::string_view line) {
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                  spdlog::level::err};
  spdlog::default_logger_raw()->log(kLevels[static_cast<int>(level)], spdlog::string_view_t(line));
}

}  // namespace dragnet
