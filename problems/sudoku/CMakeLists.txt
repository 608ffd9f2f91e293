# The algorithms, which know nothing of jobs.
dragnet_library(dragnet_sudoku_search
  SOURCES batch.cc canon.cc generator.cc grid.cc plain_solver.cc solver.cc
  SIMD_SOURCES lane_solver.cc
  LINK dragnet_common)
