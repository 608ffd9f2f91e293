dragnet_test(common_test SOURCES simd_level_test.cc LINK dragnet_common)
