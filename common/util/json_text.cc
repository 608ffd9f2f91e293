#include "common/util/json_text.h"

#include <nlohmann/json.hpp>

namespace dragnet {

Json ParseJson(std::string_view text, int deepest) {
  const auto is_shallow = [&](int depth, auto /*event*/, auto& /*value*/) {
    return depth <= deepest;
  };
  // With a callback, a long list of objects takes quadratic time.
  return Json::parse(text, deepest == INT_MAX ? nullptr : Json::parser_callback_t(is_shallow),
                     /*allow_exceptions=*/false);
}

}  // namespace dragnet
