# The algorithms, which know nothing of jobs.
dragnet_library(dragnet_sudoku_search
  SOURCES batch.cc canon.cc elimination.cc expander.cc generator.cc grid.cc hitting_sets.cc
          neighbours.cc plain_neighbours.cc plain_solver.cc solver.cc witnesses.cc
          hunt_strategy.cc line_kind.cc picture.cc pool.cc pool_log.cc reader.cc search_items.cc
  SIMD_SOURCES lane_solver.cc
  LINK dragnet_common)

dragnet_library(dragnet_sudoku
  SOURCES batch_job.cc finds.cc generate_job.cc hunt_job.cc hunt_planner.cc jobs.cc problem.cc
          puzzle_blocks.cc search_job.cc search_pass.cc upload.cc
  LINK dragnet_sudoku_proto dragnet_sudoku_search)
