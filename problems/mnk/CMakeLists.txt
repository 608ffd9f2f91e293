dragnet_library(dragnet_mnk_search
  SOURCES game.cc position.cc prover/plain_prover.cc prover/prover.cc prover/zero_pages.cc
          pictures.cc play.cc textbook.cc engine/engine.cc engine/lookahead.cc engine/open_lines.cc
  SIMD_SOURCES engine/vector_evaluator.cc prover/fast_prover.cc
  LINK dragnet_common)
