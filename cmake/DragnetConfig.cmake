# find_package(Dragnet) gives the target Dragnet::dragnet. It is a static library, so this also finds
# the libraries that Dragnet was built with.
if(NOT TARGET Dragnet::dragnet)
  include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/DragnetTargets.cmake)
endif()
