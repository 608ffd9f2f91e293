#include "shards/results.h"

#include "common/record_sorter.h"
#include "common/status.h"
#include "common/temporary.h"

namespace dragnet {

absl::Status ServeResults(const Job& job, bool raw,
                          absl::FunctionRef<absl::Status(RecordVisitor)> read,
                          JobReader::BatchVisitor visit) {
  if (!job.keeps_output()) {
    return BadInput("{} kept no results to read: its shards ran with --count-only", job.title());
  }
  v1::ResultBatch batch;
  size_t bytes = 0;
  // Batches go out during a sort too, empty, so that the visitor can give up.
  const auto passed = [&](std::string_view record) {
    bytes += record.size() + 4;
    if (bytes < (size_t{1} << 20)) return absl::OkStatus();
    absl::Status status = visit(batch);
    batch.Clear();
    bytes = 0;
    return status;
  };
  const auto send = [&](uint64_t /*item*/, std::string_view record) {
    if (raw) batch.add_records(record.data(), record.size());
    if (!raw) batch.add_lines(job.RecordLine(record));
    return passed(record);
  };
  if (job.output_order() == OutputOrder::kByItem) {
    DRAGNET_RETURN_IF_ERROR(read(send));
    return visit(batch);
  }
  RecordSorter sorter(TemporaryRoot());
  DRAGNET_RETURN_IF_ERROR(read([&](uint64_t /*item*/, std::string_view record) {
    DRAGNET_RETURN_IF_ERROR(sorter.Add(record));
    return passed(record);
  }));
  DRAGNET_RETURN_IF_ERROR(sorter.Finish(send));
  return visit(batch);
}

}  // namespace dragnet
