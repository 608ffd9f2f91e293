dragnet_test(coordinator_test
  SOURCES core_faults_test.cc core_jobs_test.cc core_test.cc scheduler_test.cc store_test.cc
  LINK dragnet_coordinator dragnet_worker)

dragnet_test(services_test
  SOURCES services_test.cc
  LINK dragnet_audit dragnet_remote_worker dragnet_server)

add_executable(simulator simulator.cc)
dragnet_defaults(simulator)
target_link_libraries(simulator PRIVATE dragnet_coordinator)
add_test(NAME Simulator.EveryItemCountsOnceAndEveryJobEnds COMMAND simulator 0 3000)
