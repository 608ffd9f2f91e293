add_subdirectory(lines)

dragnet_library(dragnet_queens
  SOURCES branch/branch.cc branch/openings.cc branch/plain_nodes.cc branch/tree.cc brute.cc
          checker.cc commands.cc geometry.cc greedy.cc kernel.cc methods.cc miss_masks.cc passes.cc
          pictures.cc placement_text.cc planner.cc problem.cc svg.cc verify.cc
  SIMD_SOURCES branch/simd_nodes.cc pair_filter.cc
  LINK dragnet_common dragnet_queens_lines dragnet_queens_proto)
set_target_properties(dragnet_queens PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
