dragnet_library(dragnet_queens_lines
  SOURCES box.cc items.cc lines.cc plain_kernel.cc
  SIMD_SOURCES fast_kernel.cc
  LINK dragnet_common)
