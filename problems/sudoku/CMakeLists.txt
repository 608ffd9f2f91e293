# The algorithms, which know nothing of jobs.
dragnet_library(dragnet_sudoku_search
  SOURCES batch.cc canon.cc generator.cc grid.cc plain_solver.cc solver.cc
          elimination.cc expander.cc hitting_sets.cc neighbours.cc plain_neighbours.cc
          search_items.cc witnesses.cc line_kind.cc reader.cc
          hunt_strategy.cc pool.cc pool_log.cc
  SIMD_SOURCES lane_solver.cc
  LINK dragnet_common)
