#pragma once

// The values of the readings, as a fabric keeps them: a table for each reading, ordered by the ports' keys.

#include <numeric>
#include <span>

#include "model/fabric.h"

namespace ibsh::model {

struct Reading;

/// The rows of one reading. A node's own rows, and those of its parts, are under its port 0.
class Samples {
 public:
  explicit Samples(const Reading& reading) : reading_(&reading) {}
  Samples(const Samples&) = delete;
  Samples& operator=(const Samples&) = delete;
  virtual ~Samples() = default;

  const Reading& reading() const { return *reading_; }
  std::span<const PortKey> keys() const { return keys_; }
  /// A row of the reading's own type, for its fields to get at.
  virtual const void* row(std::size_t place) const = 0;
  virtual void* add_empty(const PortKey& key) = 0;
  virtual void add_copy(const PortKey& key, const void* row) = 0;
  /// After the last row is added, and before any is looked up. The rows of one key keep their order.
  void seal();
  /// The first place with this key, and the one after its last.
  std::pair<std::size_t, std::size_t> places_of(const PortKey& key) const;

  std::vector<PortKey> unsupported;  ///< those that were asked, and have nothing of the kind

 protected:
  std::vector<PortKey> keys_;

 private:
  virtual void swap_rows(std::size_t a, std::size_t b) = 0;

  const Reading* reading_;
};

template <class Row>
class SamplesOf : public Samples {
 public:
  using Samples::Samples;

  std::span<const Row> rows() const { return rows_; }
  Row& add(const PortKey& key, Row row) {
    keys_.push_back(key);
    return rows_.emplace_back(std::move(row));
  }
  const void* row(std::size_t place) const override { return &rows_[place]; }
  void* add_empty(const PortKey& key) override { return &add(key, {}); }
  void add_copy(const PortKey& key, const void* row) override { add(key, *static_cast<const Row*>(row)); }

 private:
  void swap_rows(std::size_t a, std::size_t b) override { std::swap(rows_[a], rows_[b]); }

  std::vector<Row> rows_;
};

/// Null if the fabric was not read for it.
const Samples* samples_of(const Fabric& fabric, const Topic& topic);

/// The rows of a port, or with port 0 of a node: `rows_at<Fan>(fabric, {id})`.
template <class Row>
std::span<const Row> rows_at(const Fabric& fabric, PortRef at) {
  const Samples* samples = samples_of(fabric, Row::topic);
  if (samples == nullptr) return {};
  const auto [first, last] = samples->places_of(fabric.key(at));
  return static_cast<const SamplesOf<Row>*>(samples)->rows().subspan(first, last - first);
}

/// For a reading with one row a subject. Null if there is none; `status_of` tells why.
template <class Row>
const Row* row_at(const Fabric& fabric, PortRef at) {
  const auto rows = rows_at<Row>(fabric, at);
  return rows.empty() ? nullptr : rows.data();
}

enum class Status : std::uint8_t { known, unsupported, not_asked, unanswered };
std::string_view to_string(Status status);

/// Tells, for any subject of one reading, why it has no row. One that has a row is `known`, even if a part is missing.
class Coverage {
 public:
  Coverage(const Fabric& fabric, const Topic& topic);
  Status status_of(PortRef at) const;
  /// The first failure at this port or at its node, if there was one.
  const Unread* failure_at(PortRef at) const;

 private:
  const Fabric& fabric_;
  const Samples* samples_;
  std::map<PortRef, const Unread*> failures_;
};

/// Forgets one reading's rows but for those of these ports.
void keep_only(Fabric& fabric, const Topic& topic, const std::set<PortRef>& ports);

}  // namespace ibsh::model
