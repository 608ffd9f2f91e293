#pragma once

#include <absl/status/statusor.h>

#include <memory>
#include <string>
#include <vector>

#include "shards/shard_file.h"

namespace dragnet {

// Every shard of one job, each once, in order.
using ShardSet = std::vector<std::unique_ptr<ShardFile>>;

// InvalidArgument unless the files are just that. It lists those that are damaged, repeated or
// foreign, and the shards to run again. The job is the one that most of the files belong to.
absl::StatusOr<ShardSet> OpenShardSet(const Problems& problems,
                                      const std::vector<std::string>& paths);

}  // namespace dragnet
