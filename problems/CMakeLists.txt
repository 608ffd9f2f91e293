add_subdirectory(queens)
