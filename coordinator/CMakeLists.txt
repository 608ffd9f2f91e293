dragnet_library(dragnet_coordinator
  SOURCES archive.cc coordinator.cc core.cc core_jobs.cc paged_reader.cc pass_book.cc
          result_check.cc running_job.cc running_job_host.cc scheduler.cc scheduler_dispatch.cc
          sqlite.cc state_directory.cc state_file.cc store.cc store_blocks.cc store_ledger.cc
  LINK dragnet_common SQLite::SQLite3)
set_target_properties(dragnet_coordinator PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

dragnet_library(dragnet_server
  SOURCES certificate.cc door.cc jobs_service.cc keys.cc listener.cc server.cc workers_service.cc
  LINK dragnet_coordinator dragnet_network gRPC::grpc++_reflection)
