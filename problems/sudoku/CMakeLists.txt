# The algorithms, which know nothing of jobs.
dragnet_library(dragnet_sudoku_search
  SOURCES grid/batch_canon.cc grid/canon.cc grid/grid.cc grid/picture.cc hunt/climber.cc
          hunt/crowding.cc hunt/hunt_strategy.cc hunt/pool.cc hunt/pool_log.cc
          search/elimination.cc search/expander.cc search/hitting_sets.cc search/neighbours.cc
          search/plain_neighbours.cc search/search_items.cc search/subpuzzles.cc search/witnesses.cc
          solver/batch.cc solver/first_solutions.cc solver/generator.cc solver/parts.cc
          solver/plain_solver.cc solver/solver.cc twins/family.cc twins/region.cc
          twins/twin_search.cc twins/twins.cc
  SIMD_SOURCES grid/vector_canon.cc solver/lane_solver.cc twins/region_join.cc
  LINK dragnet_common)

dragnet_library(dragnet_sudoku_files
  SOURCES files/cell_text.cc files/document.cc files/grid_assembler.cc files/json_document.cc
          files/line_kind.cc files/puzzle_line.cc files/reader.cc files/row_line.cc
          files/scattered_cells.cc files/sheet_line.cc files/text_reader.cc files/xml_document.cc
  LINK dragnet_sudoku_search EXPAT::EXPAT)
set_target_properties(dragnet_sudoku_files PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

dragnet_library(dragnet_sudoku
  SOURCES hunt/finds.cc hunt/hunt_job.cc hunt/hunt_planner.cc job/batch_job.cc job/generate_job.cc
          job/count_parts.cc job/numbering.cc
          job/jobs.cc job/kept_lines.cc job/minimise_job.cc job/puzzle_blocks.cc job/search_job.cc
          job/search_pass.cc job/solutions_job.cc job/upload.cc problem.cc
  LINK dragnet_sudoku_files dragnet_sudoku_proto)
set_target_properties(dragnet_sudoku PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
