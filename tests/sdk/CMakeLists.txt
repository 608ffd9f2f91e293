dragnet_test(sdk_test SOURCES problem_test.cc LINK dragnet_sdk)
