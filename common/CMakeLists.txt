dragnet_library(dragnet_common
  SOURCES atomic_file.cc facts.cc fixed_planner.cc hash.cc item_shuffle.cc line_reader.cc problem.cc
          range.cc record_sorter.cc simd/level.cc words.cc
  LINK absl::flat_hash_map absl::flat_hash_set absl::span absl::status absl::statusor
       absl::str_format absl::strings absl::synchronization absl::time
       nlohmann_json::nlohmann_json OpenSSL::Crypto protobuf::libprotobuf spdlog::spdlog)
