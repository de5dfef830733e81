#pragma once

#include "model/files/snapshot_json.h"
#include "model/reading.h"

namespace ibsh::model::snapshot {

/// The rows of one reading on their way into a fabric. A reading that is not in the catalog is kept as it was written.
class SavedRows {
 public:
  SavedRows(Catalog catalog, const Topic& topic, const std::vector<std::string>& field_names);

  /// `values` are those of the fields, in their order. Fails, naming the field, for one that it cannot have.
  void add(const PortKey& key, std::span<const Value> values);
  void add_unsupported(const PortKey& key) { samples_->unsupported.push_back(key); }
  /// Fails for a row of a port that the fabric lacks.
  void store_in(Fabric& fabric);

 private:
  std::vector<const Field*> fields_;  ///< null for one that this release does not know
  std::shared_ptr<Samples> samples_;
};

Topic topic_in(Json json);

/// Reads the member `readings`, once the fabric has its nodes.
void read_readings(Document& document, Catalog catalog, Fabric& fabric);

}  // namespace ibsh::model::snapshot
