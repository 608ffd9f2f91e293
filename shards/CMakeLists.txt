dragnet_library(dragnet_shards
  SOURCES byte_source.cc frames.cc merge.cc shard_file.cc shard_set.cc shard_writer.cc
  LINK dragnet_common)
