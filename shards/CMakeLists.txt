add_library(dragnet_shards INTERFACE)
