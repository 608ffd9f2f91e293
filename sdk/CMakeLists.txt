# What is behind include/dragnet/dragnet.h. cmake/install.cmake packs it with the libraries below it.
dragnet_protocol(dragnet_custom_proto FILES custom)
dragnet_library(dragnet_sdk
  SOURCES arguments.cc job.cc main.cc problem.cc
  LINK dragnet_client dragnet_custom_proto)
target_include_directories(dragnet_sdk PUBLIC ${PROJECT_SOURCE_DIR}/include)
