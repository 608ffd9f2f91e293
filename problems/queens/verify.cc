#include "problems/queens/verify.h"
namespace dragnet::queens {
absl::Status Verify(const Question&, LineReader&, bool, std::ostream&) {
  return absl::UnimplementedError("");
}
}  // namespace dragnet::queens
