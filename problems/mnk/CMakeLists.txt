dragnet_library(dragnet_mnk_search
  SOURCES board/game.cc board/position.cc count/forecast.cc count/ply.cc engine/engine.cc
          engine/lookahead.cc engine/open_lines.cc engine/tactics.cc play/pictures.cc play/play.cc
          play/textbook.cc prover/lemma.cc prover/network.cc prover/plain_prover.cc
          prover/prover.cc prover/zero_pages.cc
  SIMD_SOURCES engine/vector_evaluator.cc prover/fast_prover.cc
  LINK dragnet_common)
set_target_properties(dragnet_mnk_search PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
# The prover is slow to compile, and neither x86 nor ARM picks its portable form.
set_source_files_properties(prover/fast_prover.cc PROPERTIES COMPILE_OPTIONS
  "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,dragnet_mnk_search_portable>:-Og>")

dragnet_library(dragnet_mnk_certificate
  SOURCES certificate/defence_builder.cc certificate/game_proof.cc certificate/small_board.cc
          certificate/steps.cc certificate/win_builder.cc
  LINK absl::flat_hash_map dragnet_mnk_search)

dragnet_library(dragnet_mnk
  SOURCES commands.cc job/checker.cc job/count_job.cc job/game_job.cc job/lemma_log.cc
          job/proof_job.cc job/proof_messages.cc job/proof_planner.cc job/proof_tree.cc
          job/proof_verdict.cc job/referee.cc job/single_job.cc problem.cc
  LINK dragnet_mnk_certificate dragnet_mnk_proto)
dragnet_optimise_lightly(dragnet_mnk)
