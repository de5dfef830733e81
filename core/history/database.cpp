#include "history/database.h"

#include <sqlite3.h>

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"

namespace ibsh::history {

Statement::Statement(const Database& database, std::string_view sql)
    : database_(&database), handle_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* handle = nullptr;
  database.require(
      sqlite3_prepare_v2(database.handle_.get(), sql.data(), static_cast<int>(sql.size()), &handle, nullptr));
  handle_.reset(handle);
}

bool Statement::next() {
  const int status = sqlite3_step(handle_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_->require(status);
  return status == SQLITE_ROW;
}

bool Statement::is_null(int column) const { return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL; }
std::int64_t Statement::integer(int column) const { return sqlite3_column_int64(handle_.get(), column); }
double Statement::real(int column) const { return sqlite3_column_double(handle_.get(), column); }

std::string_view Statement::text(int column) const {
  const auto bytes = blob(column);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::span<const std::uint8_t> Statement::blob(int column) const {
  const auto* bytes = static_cast<const std::uint8_t*>(sqlite3_column_blob(handle_.get(), column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(handle_.get(), column))};
}

model::Timestamp Statement::time(int column) const {
  const std::int64_t count = integer(column);
  if (static_cast<std::uint64_t>(count) > all_ones(43)) database_->fail_damaged("a time is out of range");
  return model::Timestamp(std::chrono::milliseconds(count));
}

void Statement::reset() {
  sqlite3_reset(handle_.get());
  sqlite3_clear_bindings(handle_.get());
}

void Statement::bind(int index, std::int64_t number) {
  database_->require(sqlite3_bind_int64(handle_.get(), index, number));
}

void Statement::bind(int index, double number) {
  database_->require(sqlite3_bind_double(handle_.get(), index, number));
}

void Statement::bind(int index, std::string_view text) {
  database_->require(sqlite3_bind_text64(handle_.get(), index, text.empty() ? "" : text.data(), text.size(),
                                         SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(int index, std::span<const std::uint8_t> bytes) {
  database_->require(sqlite3_bind_blob64(handle_.get(), index, bytes.data(), bytes.size(), SQLITE_TRANSIENT));
}

Database::Database(const std::optional<std::string>& path, bool creates)
    : name_(path ? printable(*path) : "this session's history"), handle_(nullptr, sqlite3_close_v2) {
  constexpr int patience_ms = 5000;
  sqlite3* handle = nullptr;
  // A file that is protected from writing still opens, for reading.
  const int status =
      sqlite3_open_v2(path.value_or(":memory:").c_str(), &handle,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (creates ? SQLITE_OPEN_CREATE : 0), nullptr);
  handle_.reset(handle);
  require(status);
  sqlite3_busy_timeout(handle, patience_ms);
}

void Database::execute(const std::string& sql) const {
  require(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

std::int64_t Database::last_row_id() const { return sqlite3_last_insert_rowid(handle_.get()); }

void Database::fail_damaged(std::string_view what) const { fail(ErrorKind::file, "{} is damaged: {}", name_, what); }

void Database::require(int status) const {
  if (status == SQLITE_OK) return;
  if (status == SQLITE_NOTADB) fail(ErrorKind::file, "{} is no history file", name_);
  const std::string message = printable(sqlite3_errmsg(handle_.get()));
  if (status == SQLITE_CORRUPT) fail_damaged(message);
  const int code = status == SQLITE_CANTOPEN || status == SQLITE_IOERR ? sqlite3_system_errno(handle_.get()) : 0;
  fail(status == SQLITE_FULL || status == SQLITE_IOERR || status == SQLITE_BUSY ? ErrorKind::io : ErrorKind::file,
       "{}: {}{}", name_, message, code != 0 ? ": " + describe_errno(code) : "");
}

Transaction::~Transaction() {
  // After a commit, and after some errors, there is nothing to undo, and this fails harmlessly.
  sqlite3_exec(database_.handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace ibsh::history
