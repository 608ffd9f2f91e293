dragnet_library(dragnet_worker
  SOURCES block_cache.cc estimate.cc runner.cc worker.cc
  LINK dragnet_common)
target_link_libraries(dragnet_worker PRIVATE OpenMP::OpenMP_CXX)

dragnet_library(dragnet_remote_worker SOURCES remote_worker.cc LINK dragnet_worker dragnet_network)
dragnet_optimise_lightly(dragnet_remote_worker)
