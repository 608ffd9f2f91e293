# How every Dragnet target is declared.

# The rows of the table of SIMD levels that are built for this processor.
set(built_for "ANY|TESTS")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  string(APPEND built_for "|X86")
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  string(APPEND built_for "|ARM")
endif()
file(READ common/simd/level.h table)
set(DRAGNET_SIMD_ROW "ROW\\(k[A-Za-z0-9]+, +([a-z0-9]+), +(${built_for}), +([0-9]+)")
string(REGEX MATCHALL "${DRAGNET_SIMD_ROW}" DRAGNET_SIMD_ROWS "${table}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS common/simd/level.h)

function(dragnet_defaults target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                           $<$<BOOL:${DRAGNET_WERROR}>:-Werror>)
  # GCC 12 reports false overlaps inside std::string (GCC bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
endfunction()

# dragnet_library(NAME SOURCES ... [SIMD_SOURCES ...] [LINK ...])
# SIMD_SOURCES are compiled once for each SIMD level: see common/simd/target.h.
function(dragnet_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;SIMD_SOURCES;LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  dragnet_defaults(${name})
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
  if(NOT ARG_SIMD_SOURCES)
    return()
  endif()
  foreach(row IN LISTS DRAGNET_SIMD_ROWS)
    string(REGEX MATCH "${DRAGNET_SIMD_ROW}" row "${row}")
    set(kernels ${name}_${CMAKE_MATCH_1})
    set(built_for ${CMAKE_MATCH_2})
    if(built_for STREQUAL TESTS AND NOT DRAGNET_TESTS)
      continue()
    endif()
    add_library(${kernels} OBJECT ${ARG_SIMD_SOURCES})
    target_compile_definitions(${kernels} PRIVATE DRAGNET_SIMD_NS=${CMAKE_MATCH_1}
                               DRAGNET_SIMD_FOR_${built_for} DRAGNET_SIMD_BYTES=${CMAKE_MATCH_3})
    dragnet_defaults(${kernels})
    set_target_properties(${kernels} PROPERTIES UNITY_BUILD OFF)
    # A fused multiply-add rounds differently, and node counts must be the same at every level.
    target_compile_options(${kernels} PRIVATE -ffp-contract=off)
    if(kernels MATCHES "_avx512$")
      # Or GCC would copy memory through 64-byte registers, which slows the clock: see vector.h.
      target_compile_options(${kernels} PRIVATE -mtune=skylake-avx512)
    endif()
    target_link_libraries(${kernels} PRIVATE ${ARG_LINK})
    if(built_for STREQUAL TESTS)
      target_compile_options(${kernels} PRIVATE -O1 -Wno-psabi)
      target_sources(${name} INTERFACE
                     $<$<BOOL:$<TARGET_PROPERTY:DRAGNET_IS_TEST>>:$<TARGET_OBJECTS:${kernels}>>)
    else()
      target_sources(${name} PRIVATE $<TARGET_OBJECTS:${kernels}>)
    endif()
  endforeach()
endfunction()

# Only for a clean build with GCC. File by file, it would hide a missing #include, and ccache
# would pass over whatever uses it.
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/empty.cc CONTENT "")
  add_library(dragnet_precompiled OBJECT ${PROJECT_BINARY_DIR}/generated/empty.cc)
  target_precompile_headers(dragnet_precompiled PRIVATE ${CMAKE_CURRENT_LIST_DIR}/precompiled.h)
  target_compile_options(dragnet_precompiled PRIVATE -O1 -pthread)
  target_link_libraries(dragnet_precompiled PRIVATE gRPC::grpc++ nlohmann_json::nlohmann_json)
  set_target_properties(dragnet_precompiled PROPERTIES UNITY_BUILD OFF)
endif()

# For libraries whose time is spent in gRPC, SQLite or the kernels that they call. Full optimisation
# would take two to three times as long to compile, and ./run has five minutes.
function(dragnet_optimise_lightly)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE -O1 -pthread)
    if(TARGET dragnet_precompiled)
      target_precompile_headers(${target} REUSE_FROM dragnet_precompiled)
      # Where a library's flags differ, GCC reads the headers as usual.
      target_compile_options(${target} PRIVATE -Wno-error=invalid-pch)
    endif()
  endforeach()
endfunction()

# dragnet_test(NAME SOURCES ... [LINK ...]): a GoogleTest program, with RapidCheck at hand.
function(dragnet_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  dragnet_defaults(${name})
  set_target_properties(${name} PROPERTIES DRAGNET_IS_TEST ON)
  # Test bodies are cheap to run and slow to optimise.
  target_compile_options(${name} PRIVATE -O1)
  target_compile_definitions(${name} PRIVATE DRAGNET_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE ${ARG_LINK} GTest::gmock GTest::gtest_main
                                        ${RAPIDCHECK_LIBRARY})
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST
                       PROPERTIES TIMEOUT 300 ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

# dragnet_benchmark(NAME SOURCES ... [LINK ...]): a program for bench/, never run by the tests.
function(dragnet_benchmark name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  dragnet_defaults(${name})
  target_link_libraries(${name} PRIVATE ${ARG_LINK} benchmark::benchmark)
endfunction()
