# `cmake --install`. The component `runtime` is the program; `development` is the package that
# find_package(Dragnet) finds: one header and one library.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS dragnet RUNTIME COMPONENT runtime)

# Adds `target` and all that it links to the lists `own` and `external`.
function(dragnet_gather target)
  if(NOT target MATCHES "^dragnet_")
    list(APPEND external ${target})
  elseif(NOT target IN_LIST own)
    list(APPEND own ${target})
    get_property(links TARGET ${target} PROPERTY LINK_LIBRARIES)
    list(FILTER links EXCLUDE REGEX "^::@")  # marks that CMake leaves between directories
    foreach(link IN LISTS links)
      dragnet_gather(${link})
    endforeach()
  endif()
  set(own ${own} PARENT_SCOPE)
  set(external ${external} PARENT_SCOPE)
endfunction()

# The libraries' objects go into one archive, so that their names and headers are no promise.
function(dragnet_add_package)
  set(own "")
  set(external "")
  dragnet_gather(dragnet_sdk)
  list(REMOVE_DUPLICATES external)
  add_library(dragnet_package STATIC)
  foreach(library IN LISTS own)
    get_property(sources TARGET ${library} PROPERTY SOURCES)
    if(sources)
      # A library's own objects leave out those that it takes from others, such as its SIMD kernels.
      list(FILTER sources INCLUDE REGEX "TARGET_OBJECTS")
      target_sources(dragnet_package PRIVATE $<TARGET_OBJECTS:${library}> ${sources})
    endif()
  endforeach()
  target_link_libraries(dragnet_package PRIVATE ${external})
  target_compile_features(dragnet_package INTERFACE cxx_std_20)
  set_target_properties(dragnet_package PROPERTIES
    OUTPUT_NAME dragnet EXPORT_NAME dragnet LINKER_LANGUAGE CXX)
endfunction()

dragnet_add_package()
# Whoever has built the program can install everything.
add_dependencies(dragnet dragnet_package)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/Dragnet)
write_basic_package_version_file(DragnetConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(TARGETS dragnet_package EXPORT DragnetTargets
        ARCHIVE COMPONENT development
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/dragnet TYPE INCLUDE COMPONENT development)
install(EXPORT DragnetTargets NAMESPACE Dragnet:: DESTINATION ${package_directory}
        COMPONENT development)
install(FILES cmake/DragnetConfig.cmake cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/DragnetConfigVersion.cmake
        DESTINATION ${package_directory} COMPONENT development)
