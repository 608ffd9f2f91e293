dragnet_test(coordinator_test
  SOURCES core_test.cc scheduler_test.cc simulation_test.cc
  LINK dragnet_coordinator dragnet_worker)
