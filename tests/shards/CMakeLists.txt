dragnet_test(shards_test
  SOURCES deal_test.cc merge_test.cc shard_file_test.cc
  LINK dragnet_shards)
