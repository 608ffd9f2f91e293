// Numbers as people read them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace dragnet {

// "4,860"
std::string WithCommas(uint64_t number);

// "1 queen", "4,860 placements", "638 classes". The plural defaults to adding an s.
std::string Counted(uint64_t number, std::string_view singular, std::string_view plural = {});

// "0.25 s", "3 min 20 s", "12 days"
std::string Duration(double seconds);

}  // namespace dragnet
