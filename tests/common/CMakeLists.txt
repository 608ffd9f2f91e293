dragnet_test(common_test
  SOURCES files_test.cc items_test.cc record_sorter_test.cc simd_level_test.cc text_test.cc
  LINK dragnet_common)
