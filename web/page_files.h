// The files of web/page, which embed.cmake builds into the program.
#pragma once

#include <span>
#include <string_view>

namespace dragnet::web {

struct PageFile {
  std::string_view path;  // "/views/jobs.js"
  std::string_view text;
};

std::span<const PageFile> PageFiles();

}  // namespace dragnet::web
