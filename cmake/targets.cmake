# How every Dragnet target is declared.

set(DRAGNET_SIMD_LEVELS portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND DRAGNET_SIMD_LEVELS sse2 avx2)
endif()

function(dragnet_defaults target)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                           $<$<BOOL:${DRAGNET_WERROR}>:-Werror>)
  # GCC 12 reports false overlaps inside std::string (GCC bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
endfunction()

# dragnet_library(NAME SOURCES ... [SIMD_SOURCES ...] [LINK ...])
# SIMD_SOURCES are compiled once for each instruction set: see common/simd/target.h.
function(dragnet_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;SIMD_SOURCES;LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_SOURCES})
  dragnet_defaults(${name})
  target_link_libraries(${name} PUBLIC ${ARG_LINK})
  if(NOT ARG_SIMD_SOURCES)
    return()
  endif()
  foreach(level IN LISTS DRAGNET_SIMD_LEVELS)
    string(TOUPPER ${level} upper)
    add_library(${name}_${level} OBJECT ${ARG_SIMD_SOURCES})
    dragnet_defaults(${name}_${level})
    set_target_properties(${name}_${level} PROPERTIES UNITY_BUILD OFF)
    target_compile_definitions(${name}_${level} PRIVATE DRAGNET_SIMD_${upper})
    target_link_libraries(${name}_${level} PRIVATE ${ARG_LINK})
    target_sources(${name} PRIVATE $<TARGET_OBJECTS:${name}_${level}>)
  endforeach()
endfunction()

# dragnet_test(NAME SOURCES ... [LINK ...]): a GoogleTest program, with RapidCheck at hand.
function(dragnet_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LINK" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  dragnet_defaults(${name})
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
