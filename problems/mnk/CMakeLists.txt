dragnet_library(dragnet_mnk_search
  SOURCES game.cc position.cc prover/plain_prover.cc prover/prover.cc prover/zero_pages.cc
  SIMD_SOURCES prover/fast_prover.cc
  LINK dragnet_common)
