dragnet_test(worker_test SOURCES estimate_test.cc worker_test.cc LINK dragnet_worker)
