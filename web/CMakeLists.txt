set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
set(embedded ${PROJECT_BINARY_DIR}/generated/page_files.cc)
# Not the glob's own CONFIGURE_DEPENDS, with which Ninja never says that there is nothing to do.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page} ${page}/problems ${page}/views)
file(GLOB_RECURSE names RELATIVE ${page}
     ${page}/*.css ${page}/*.html ${page}/*.js ${page}/*.svg)
list(TRANSFORM names PREPEND ${page}/ OUTPUT_VARIABLE paths)
add_custom_command(OUTPUT ${embedded} DEPENDS ${paths} embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${page} "-DFILES=${names}" -DOUTPUT=${embedded}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
# Apart, so that a change to the page compiles nothing else.
set_source_files_properties(${embedded} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

dragnet_library(dragnet_web
  SOURCES audit_route.cc door.cc http_server.cc job_routes.cc json.cc listener.cc listings.cc
          map_route.cc metrics_route.cc result_routes.cc route.cc ${embedded}
          problems/mnk_routes.cc problems/problem_routes.cc problems/queens_routes.cc
          problems/sudoku_routes.cc
  LINK dragnet_audit dragnet_mnk_search dragnet_queens dragnet_server dragnet_sudoku
       dragnet_worker PkgConfig::httplib OpenSSL::SSL prometheus-cpp::core)
target_compile_options(dragnet_web PRIVATE -O1)
set_target_properties(dragnet_web PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
