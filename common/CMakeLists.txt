dragnet_library(dragnet_common
  SOURCES atomic_file.cc cpu_count.cc endpoint.cc facts.cc fixed_planner.cc hash.cc item_shuffle.cc
          line_reader.cc problem.cc protocol.cc range.cc record_batch.cc record_sorter.cc
          serve_results.cc shard_deal.cc shard_job.cc simd/level.cc words.cc
  LINK absl::flat_hash_map absl::flat_hash_set absl::span absl::status absl::statusor
       absl::str_format absl::strings absl::synchronization absl::time dragnet_proto
       nlohmann_json::nlohmann_json OpenSSL::Crypto spdlog::spdlog)
target_compile_definitions(dragnet_common PRIVATE DRAGNET_RELEASE="${PROJECT_VERSION}")
set_target_properties(dragnet_common PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

# Apart, so that problems do not link gRPC.
dragnet_library(dragnet_network SOURCES rpc.cc LINK dragnet_common dragnet_rpc)
