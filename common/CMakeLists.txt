dragnet_library(dragnet_common
  SOURCES simd/level.cc
  LINK absl::flat_hash_map absl::flat_hash_set absl::log_severity absl::span absl::status
       absl::statusor absl::str_format absl::strings absl::synchronization absl::time)
