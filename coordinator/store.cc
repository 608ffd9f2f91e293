#include "coordinator/store.h"

#include "common/hash.h"
#include "common/status.h"

namespace dragnet {
namespace {

constexpr uint64_t kApplicationId = 0x4452474e;  // "DRGN"
constexpr uint64_t kStateVersion = 1;

constexpr const char* kSchema = R"sql(
CREATE TABLE epoch (number INTEGER NOT NULL);
INSERT INTO epoch VALUES (0);
CREATE TABLE blocks (name BLOB PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE jobs (
  id INTEGER PRIMARY KEY AUTOINCREMENT, request_id BLOB UNIQUE, simd BLOB NOT NULL,
  passes INTEGER NOT NULL, status BLOB NOT NULL);
CREATE TABLE options (job INTEGER PRIMARY KEY, definition BLOB NOT NULL);
CREATE TABLE snapshots (job INTEGER PRIMARY KEY, digest BLOB NOT NULL, data BLOB NOT NULL);
CREATE TABLE contributors (job INTEGER, worker BLOB, PRIMARY KEY (job, worker)) WITHOUT ROWID;
CREATE TABLE passes (
  job INTEGER, pass INTEGER, state TEXT NOT NULL, items INTEGER NOT NULL, wanted INTEGER NOT NULL,
  output INTEGER NOT NULL, stop_at_first_record INTEGER NOT NULL, transient INTEGER NOT NULL,
  title BLOB NOT NULL, reason BLOB, input BLOB NOT NULL, PRIMARY KEY (job, pass));
CREATE TABLE ledger (
  job INTEGER, pass INTEGER, item_begin INTEGER, item_end INTEGER NOT NULL, worker BLOB NOT NULL,
  tally BLOB NOT NULL, digest BLOB NOT NULL, records_digest BLOB NOT NULL, records BLOB NOT NULL,
  PRIMARY KEY (job, pass, item_begin));
CREATE TABLE emitted (
  job INTEGER, number INTEGER, output INTEGER NOT NULL, digest BLOB NOT NULL, record BLOB NOT NULL,
  PRIMARY KEY (job, number));
)sql";

// Covers a result's facts and none of its statistics, so running the items again gives the same.
std::string ResultDigest(Range items, const v1::Tally& tally, std::string_view records_digest) {
  std::string numbers = fmt::format("{} {} {}", items.begin, items.end, tally.records());
  for (uint64_t count : tally.counts()) numbers += fmt::format(" {}", count);
  return Sha256({numbers, "\n", records_digest, tally.example()});
}

absl::Status Damaged(JobId job, std::string_view part) {
  return Error(absl::StatusCode::kDataLoss, "the stored {} of job {} is damaged", part, job);
}

bool Parse(std::string_view bytes, google::protobuf::MessageLite& message) {
  return message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
}

std::string StatusBytes(v1::JobStatus status) {
  status.mutable_definition()->clear_options();
  return status.SerializeAsString();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> Store::Open(const std::string& path) {
  DRAGNET_ASSIGN_OR_RETURN(auto database, Database::Open(path));
  std::unique_ptr<Store> store(new Store(std::move(database)));
  DRAGNET_RETURN_IF_ERROR(store->Prepare(path));
  return store;
}

absl::Status Store::Prepare(const std::string& path) {
  // Exclusive locking lets the write-ahead log work without shared memory, which NFS lacks.
  DRAGNET_RETURN_IF_ERROR(database_->Script("PRAGMA locking_mode = EXCLUSIVE"));
  DRAGNET_ASSIGN_OR_RETURN(const uint64_t tables,
                           database_->QueryInteger("SELECT count(*) FROM sqlite_schema"));
  if (tables > 0) {
    DRAGNET_ASSIGN_OR_RETURN(const uint64_t id, database_->QueryInteger("PRAGMA application_id"));
    DRAGNET_ASSIGN_OR_RETURN(const uint64_t version,
                             database_->QueryInteger("PRAGMA user_version"));
    if (id != kApplicationId) return BadInput("{} is not Dragnet's state", path);
    if (version != kStateVersion) {
      return BadInput("{} has format version {}, and this build reads {}: use a later release",
                      path, version, kStateVersion);
    }
  }
  DRAGNET_RETURN_IF_ERROR(
      database_->Script(path.empty() ? "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF"
                                     : "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                                       "PRAGMA journal_size_limit = 16777216"));
  if (tables > 0) return absl::OkStatus();
  return database_->Script(
      fmt::format("BEGIN; PRAGMA application_id = {}; PRAGMA user_version = {}; {} COMMIT",
                  kApplicationId, kStateVersion, kSchema));
}

absl::StatusOr<uint64_t> Store::Write(const char* sql,
                                      std::initializer_list<Database::Value> values) {
  if (write_error_.ok() && !database_->in_transaction()) write_error_ = database_->Execute("BEGIN");
  DRAGNET_RETURN_IF_ERROR(write_error_);
  absl::StatusOr<uint64_t> result = database_->QueryInteger(sql, values);
  write_error_ = result.status();
  return result;
}

absl::Status Store::Commit() {
  if (write_error_.ok() && database_->in_transaction()) write_error_ = database_->Execute("COMMIT");
  return write_error_;
}

void Store::Rollback() {
  write_error_ = database_->in_transaction() ? database_->Execute("ROLLBACK") : absl::OkStatus();
}

absl::StatusOr<uint64_t> Store::NewEpoch() {
  return Write("UPDATE epoch SET number = number + 1 RETURNING number", {});
}

absl::StatusOr<std::string> Store::PutBlock(std::string_view bytes) {
  if (bytes.size() > kMaxBlockBytes) {
    return BadInput("a block of {} bytes is over the limit of {}", bytes.size(), kMaxBlockBytes);
  }
  std::string name = Sha256Hex(bytes);
  DRAGNET_RETURN_IF_ERROR(
      Write("INSERT OR IGNORE INTO blocks VALUES (?, ?)", {name, bytes}).status());
  return name;
}

absl::StatusOr<Block> Store::GetBlock(const std::string& name) {
  Block block;
  DRAGNET_RETURN_IF_ERROR(
      database_->Query("SELECT data FROM blocks WHERE name = ?", {name}, [&](const auto& row) {
        block = std::make_shared<const std::string>(row.Bytes(0));
        return absl::OkStatus();
      }));
  if (block == nullptr) return BadInput("block {:.64} was never stored", name);
  if (Sha256Hex(*block) != name) {
    return Error(absl::StatusCode::kDataLoss, "the stored block {} is damaged", name);
  }
  return block;
}

absl::StatusOr<JobId> Store::AddJob(const StoredJob& job, std::string_view request_id) {
  DRAGNET_ASSIGN_OR_RETURN(
      const JobId id, Write("INSERT INTO jobs VALUES (NULL, nullif(?, x''), ?, 0, ?) RETURNING id",
                            {request_id, job.simd, StatusBytes(job.status)}));
  DRAGNET_RETURN_IF_ERROR(SaveDefinition(id, job.status.definition()));
  return id;
}

absl::Status Store::SaveDefinition(JobId job, const v1::JobDefinition& definition) {
  return Write("REPLACE INTO options VALUES (?, ?)", {job, definition.SerializeAsString()})
      .status();
}

absl::Status Store::SaveStatus(const v1::JobStatus& status) {
  return Write("UPDATE jobs SET status = ? WHERE id = ?", {StatusBytes(status), status.id()})
      .status();
}

absl::Status Store::SaveSnapshot(JobId job, std::string_view snapshot) {
  return Write("REPLACE INTO snapshots VALUES (?, ?, ?)", {job, Sha256({snapshot}), snapshot})
      .status();
}

absl::StatusOr<StoredJob> Store::LoadJob(JobId job) {
  std::optional<StoredJob> stored;
  DRAGNET_RETURN_IF_ERROR(database_->Query(
      "SELECT simd, status, definition FROM jobs JOIN options ON job = id WHERE id = ?", {job},
      [&](const auto& row) {
        stored.emplace().simd = row.Bytes(0);
        const bool ok = Parse(row.Bytes(1), stored->status) &&
                        Parse(row.Bytes(2), *stored->status.mutable_definition());
        stored->status.set_id(job);
        return ok ? absl::OkStatus() : Damaged(job, "status");
      }));
  if (!stored) return Error(absl::StatusCode::kNotFound, "there is no job {}", job);
  return *std::move(stored);
}

absl::StatusOr<std::string> Store::LoadSnapshot(JobId job) {
  std::optional<std::string> snapshot;
  DRAGNET_RETURN_IF_ERROR(database_->Query("SELECT digest, data FROM snapshots WHERE job = ?",
                                           {job}, [&](const auto& row) {
                                             if (Sha256({row.Bytes(1)}) == row.Bytes(0))
                                               snapshot = row.Bytes(1);
                                             return absl::OkStatus();
                                           }));
  if (!snapshot) return Damaged(job, "snapshot");
  return *std::move(snapshot);
}

absl::StatusOr<std::vector<v1::JobStatus>> Store::ListJobs() {
  std::vector<v1::JobStatus> jobs;
  DRAGNET_RETURN_IF_ERROR(
      database_->Query("SELECT id, status FROM jobs ORDER BY id", {}, [&](const auto& row) {
        const bool ok = Parse(row.Bytes(1), jobs.emplace_back());
        jobs.back().set_id(row.Integer(0));
        return ok ? absl::OkStatus() : Damaged(row.Integer(0), "status");
      }));
  return jobs;
}

absl::StatusOr<JobId> Store::FindRequest(std::string_view request_id) {
  return database_->QueryInteger("SELECT id FROM jobs WHERE request_id = ?", {request_id});
}

absl::StatusOr<PassId> Store::AddPass(JobId job, const Pass& pass) {
  DRAGNET_ASSIGN_OR_RETURN(
      const PassId id,
      Write("UPDATE jobs SET passes = passes + 1 WHERE id = ? RETURNING passes", {job}));
  return Write(
      "INSERT INTO passes VALUES (?, ?, 'open', ?, ?, ?, ?, ?, ?, NULL, ?) RETURNING pass",
      {job, id, pass.items, pass.items, uint64_t{pass.output}, uint64_t{pass.stop_at_first_record},
       uint64_t{pass.transient}, pass.title, pass.input});
}

absl::Status Store::DeletePass(JobId job, PassId pass) {
  DRAGNET_RETURN_IF_ERROR(
      Write("DELETE FROM ledger WHERE job = ? AND pass = ?", {job, pass}).status());
  return Write("DELETE FROM passes WHERE job = ? AND pass = ?", {job, pass}).status();
}

absl::Status Store::CompletePass(JobId job, PassId pass, uint64_t wanted) {
  return Write("UPDATE passes SET state = 'complete', wanted = ? WHERE job = ? AND pass = ?",
               {wanted, job, pass})
      .status();
}

absl::Status Store::ClosePass(JobId job, PassId pass, std::string_view reason) {
  return Write("UPDATE passes SET state = 'closed', reason = ? WHERE job = ? AND pass = ?",
               {reason, job, pass})
      .status();
}

absl::StatusOr<std::vector<std::pair<PassId, Pass>>> Store::LoadOpenPasses(JobId job) {
  std::vector<std::pair<PassId, Pass>> passes;
  DRAGNET_RETURN_IF_ERROR(database_->Query(
      "SELECT pass, title, input, items, output, stop_at_first_record, transient FROM passes"
      " WHERE job = ? AND state = 'open' ORDER BY pass",
      {job}, [&](const auto& row) {
        passes.emplace_back(
            row.Integer(0),
            Pass{std::string(row.Bytes(1)), std::string(row.Bytes(2)), row.Integer(3),
                 row.Integer(4) != 0, row.Integer(5) != 0, row.Integer(6) != 0});
        return absl::OkStatus();
      }));
  return passes;
}

absl::Status Store::AddResult(JobId job, PassId pass, const LedgerEntry& entry,
                              std::string_view packed_records) {
  const std::string records_digest = Sha256({packed_records});
  return Write("INSERT INTO ledger VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
               {job, pass, entry.items.begin, entry.items.end, entry.worker,
                entry.tally.SerializeAsString(),
                ResultDigest(entry.items, entry.tally, records_digest), records_digest,
                packed_records})
      .status();
}

absl::Status Store::ReadLedger(JobId job, PassId pass,
                               absl::FunctionRef<absl::Status(const LedgerEntry&)> visit) {
  return database_->Query(
      "SELECT item_begin, item_end, worker, tally, digest, records_digest FROM ledger"
      " WHERE job = ? AND pass = ? ORDER BY item_begin",
      {job, pass}, [&](const auto& row) {
        LedgerEntry entry = {{row.Integer(0), row.Integer(1)}, std::string(row.Bytes(2))};
        const bool sound = Parse(row.Bytes(3), entry.tally) &&
                           ResultDigest(entry.items, entry.tally, row.Bytes(5)) == row.Bytes(4);
        return sound ? visit(entry) : Damaged(job, "ledger");
      });
}

absl::StatusOr<bool> Store::AddContributor(JobId job, std::string_view worker) {
  DRAGNET_ASSIGN_OR_RETURN(
      const uint64_t added,
      Write("INSERT OR IGNORE INTO contributors VALUES (?, ?) RETURNING 1", {job, worker}));
  return added != 0;
}

absl::Status Store::Emit(JobId job, std::string_view record, bool output) {
  return Write(
             "INSERT INTO emitted VALUES"
             " (?1, (SELECT ifnull(max(number), -1) + 1 FROM emitted WHERE job = ?1), ?2, ?3, ?4)",
             {job, uint64_t{output}, Sha256({record}), record})
      .status();
}

absl::StatusOr<std::string> Store::ReadRecords(JobId job, RecordCursor& cursor) {
  constexpr size_t kPageBytes = size_t{1} << 20;
  std::string page;
  const auto go_on = [&] {
    return page.size() < kPageBytes ? absl::OkStatus() : absl::OutOfRangeError("the page is full");
  };
  absl::Status status;
  if (cursor.pass == 0) {
    status = database_->Query(
        "SELECT number, digest, record FROM emitted WHERE job = ? AND number >= ?"
        " AND output >= ? ORDER BY number",
        {job, cursor.item, uint64_t{cursor.output_only}}, [&](const auto& row) {
          if (Sha256({row.Bytes(2)}) != row.Bytes(1)) return Damaged(job, "output");
          AppendRecord(row.Integer(0), row.Bytes(2), page);
          cursor.item = row.Integer(0) + 1;
          return go_on();
        });
    if (status.ok()) {
      cursor.pass = 1;
      cursor.item = 0;
    }
  }
  if (status.ok()) {
    status = database_->Query(
        "SELECT pass, item_end, records_digest, records"
        " FROM ledger CROSS JOIN passes USING (job, pass)"
        " WHERE job = ? AND (ledger.pass, item_begin) >= (?, ?) AND ledger.pass <= ?"
        " AND item_end <= wanted AND output >= ? ORDER BY ledger.pass, item_begin",
        {job, cursor.pass, cursor.item, cursor.last_pass, uint64_t{cursor.output_only}},
        [&](const auto& row) {
          if (Sha256({row.Bytes(3)}) != row.Bytes(2)) return Damaged(job, "output");
          page += row.Bytes(3);
          cursor.pass = row.Integer(0);
          cursor.item = row.Integer(1);
          return go_on();
        });
  }
  if (!status.ok() && !absl::IsOutOfRange(status)) return status;
  return page;
}

}  // namespace dragnet
