dragnet_benchmark(sudoku_pool_bench SOURCES sudoku_pool.cc LINK dragnet_sudoku_search)
dragnet_benchmark(sudoku_solver_bench SOURCES sudoku_solver.cc
                  LINK dragnet_sudoku_search ${CMAKE_DL_LIBS})
dragnet_benchmark(mnk_bench SOURCES mnk_bench.cc LINK dragnet_mnk_search)
dragnet_benchmark(idle_workers SOURCES idle_workers.cc LINK dragnet_network)
dragnet_benchmark(scheduler_scale SOURCES scheduler_scale.cc
                  LINK dragnet_coordinator dragnet_queens)
