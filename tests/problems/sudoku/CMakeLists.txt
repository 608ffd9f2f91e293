dragnet_test(sudoku_test SOURCES hunt_test.cc reader_test.cc search_test.cc solver_test.cc
             LINK dragnet_sudoku)
