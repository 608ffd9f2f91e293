# The dashboard's tests are in tests/e2e, and some of them run this.
add_executable(toy_dragnet toy_dragnet.cc)
dragnet_defaults(toy_dragnet)
target_compile_options(toy_dragnet PRIVATE -O1)
target_link_libraries(toy_dragnet PRIVATE dragnet_client)
