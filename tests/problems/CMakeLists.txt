add_subdirectory(queens)
add_subdirectory(sudoku)
