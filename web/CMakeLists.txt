dragnet_library(dragnet_web SOURCES http_server.cc LINK dragnet_common)
