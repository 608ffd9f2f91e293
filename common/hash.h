#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace dragnet {

// The 32-byte SHA-256 of the parts, joined.
std::string Sha256(std::initializer_list<std::string_view> parts);

std::string Sha256Hex(std::string_view bytes);

}  // namespace dragnet
