dragnet_library(dragnet_coordinator
  SOURCES coordinator.cc core.cc pass_book.cc running_job.cc scheduler.cc scheduler_dispatch.cc
          sqlite.cc state_directory.cc store.cc
  LINK dragnet_common SQLite::SQLite3)

dragnet_library(dragnet_server
  SOURCES server.cc
  LINK dragnet_coordinator dragnet_network gRPC::grpc++_reflection)
