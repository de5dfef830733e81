#pragma once

// SQLite's C interface, with ownership, and errors that name the file.

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "model/topic.h"

struct sqlite3;
struct sqlite3_stmt;

namespace ibsh::history {

class Database;

class Statement {
 public:
  Statement(const Database& database, std::string_view sql);

  /// Starts it afresh with these parameters.
  template <class... Parameters>
  Statement& with(const Parameters&... parameters) {
    reset();
    [[maybe_unused]] int index = 0;
    (bind(++index, parameters), ...);
    return *this;
  }
  /// Whether there is another row.
  bool next();

  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  double real(int column) const;
  /// It lasts until `next`, as a blob does.
  std::string_view text(int column) const;
  std::span<const std::uint8_t> blob(int column) const;
  model::Timestamp time(int column) const;
  std::optional<model::Timestamp> maybe_time(int column) const {
    return is_null(column) ? std::nullopt : std::optional(time(column));
  }

 private:
  void reset();
  void bind(int index, std::int64_t number);
  void bind(int index, double number);
  void bind(int index, std::string_view text);
  void bind(int index, std::span<const std::uint8_t> bytes);
  void bind(int index, model::Timestamp time) { bind(index, time.time_since_epoch().count()); }
  void bind(int index, std::integral auto number) { bind(index, static_cast<std::int64_t>(number)); }
  template <class T>
  void bind(int index, const std::optional<T>& maybe) {
    if (maybe) bind(index, *maybe);
  }

  const Database* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
};

class Database {
 public:
  /// Without a path it is in memory.
  Database(const std::optional<std::string>& path, bool creates);

  const std::string& name() const { return name_; }
  void execute(const std::string& sql) const;
  template <class... Parameters>
  Statement query(std::string_view sql, const Parameters&... parameters) const {
    return std::move(Statement(*this, sql).with(parameters...));
  }
  template <class... Parameters>
  void change(std::string_view sql, const Parameters&... parameters) const {
    query(sql, parameters...).next();
  }
  /// The first column of the first row; none if that is missing or NULL.
  template <class... Parameters>
  std::optional<std::int64_t> number(std::string_view sql, const Parameters&... parameters) const {
    Statement statement = query(sql, parameters...);
    return statement.next() && !statement.is_null(0) ? std::optional(statement.integer(0)) : std::nullopt;
  }
  std::int64_t last_row_id() const;

  [[noreturn]] void fail_damaged(std::string_view what) const;

 private:
  friend class Statement;
  friend class Transaction;
  void require(int status) const;

  std::string name_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

/// What is read during one is of a single moment. What is written is undone unless it is committed.
class Transaction {
 public:
  explicit Transaction(const Database& database) : database_(database) { database.execute("BEGIN"); }
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit() const { database_.execute("COMMIT"); }

 private:
  const Database& database_;
};

}  // namespace ibsh::history
