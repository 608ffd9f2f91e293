set(DRAGNET_COMMIT "" CACHE STRING "The commit that is being built, for a tree without .git")
# A library of its own, so that a new commit compiles nothing else.
set(commit ${PROJECT_BINARY_DIR}/generated/commit.cc)
add_custom_command(OUTPUT ${commit} DEPFILE ${commit}.d VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${commit} -DGIVEN=${DRAGNET_COMMIT}
          -P ${PROJECT_SOURCE_DIR}/cmake/commit.cmake)
dragnet_library(dragnet_commit SOURCES ${commit})
set_target_properties(dragnet_commit PROPERTIES UNITY_BUILD OFF)

dragnet_library(dragnet_common
  SOURCES net/case_log.cc net/endpoint.cc net/serve_results.cc problem/builds.cc
          problem/definition.cc problem/fixed_planner.cc
          problem/item_shuffle.cc problem/problem.cc problem/shard_deal.cc problem/shard_job.cc
          records/facts.cc records/range.cc records/record_batch.cc records/record_sorter.cc
          simd/level.cc util/atomic_file.cc util/cpu_count.cc util/hash.cc util/json_text.cc
          util/line_reader.cc util/log.cc util/printable.cc util/program.cc util/temporary.cc
          util/words.cc
  LINK absl::flat_hash_map absl::flat_hash_set absl::span absl::status absl::statusor
       absl::str_format absl::strings absl::synchronization absl::time dragnet_commit
       dragnet_proto ICU::i18n ICU::uc nlohmann_json::nlohmann_json OpenSSL::Crypto spdlog::spdlog)
target_compile_definitions(dragnet_common PRIVATE DRAGNET_RELEASE="${PROJECT_VERSION}")
set_target_properties(dragnet_common PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

add_subdirectory(certificate)

# Apart, so that problems do not link gRPC.
dragnet_library(dragnet_network SOURCES net/rpc.cc LINK dragnet_common dragnet_rpc)
dragnet_optimise_lightly(dragnet_network)

# Ships and runs users' own programs.
dragnet_library(dragnet_programs
  SOURCES programs/child.cc programs/keeper.cc programs/keeper_process.cc programs/shipping.cc
          programs/workspace.cc
  LINK dragnet_common)
dragnet_optimise_lightly(dragnet_programs)
