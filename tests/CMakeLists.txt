add_subdirectory(common)
add_subdirectory(e2e)
