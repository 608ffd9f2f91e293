dragnet_test(queens_lines_test SOURCES lines_test.cc LINK dragnet_queens)
