dragnet_library(dragnet_client
  SOURCES access_files.cc audit_commands.cc backup_command.cc cluster_commands.cc command_line.cc
          daemon_commands.cc dragnet_main.cc estimate_report.cc flags.cc local_workers.cc
          manual_commands.cc merge_command.cc remote_jobs.cc report.cc resume.cc search.cc
          signals.cc terminal.cc ui_command.cc
  LINK dragnet_audit dragnet_remote_worker dragnet_server dragnet_shards dragnet_web CLI11::CLI11)
# Nothing here is hot, and it is the slowest part to compile.
target_compile_options(dragnet_client PRIVATE -O1)
set_target_properties(dragnet_client PROPERTIES UNITY_BUILD_BATCH_SIZE 0)

add_executable(dragnet main.cc)
dragnet_defaults(dragnet)
target_link_libraries(dragnet PRIVATE dragnet_client)
target_link_libraries(dragnet PRIVATE dragnet_mnk)
target_link_libraries(dragnet PRIVATE dragnet_queens)
target_link_libraries(dragnet PRIVATE dragnet_sudoku)
set_target_properties(dragnet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
