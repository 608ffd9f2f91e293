dragnet_test(mnk_test
  SOURCES engine_test.cc job_test.cc position_test.cc prover_test.cc support.cc
  LINK dragnet_mnk)
