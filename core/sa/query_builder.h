#pragma once

#include "access/device.h"
#include "mgmt/sa.h"
#include "sa/fields.h"

namespace ibsh::sa {

/// Makes a query from fields and values as a user types them.
class QueryBuilder {
 public:
  using Data = std::span<const std::uint8_t>;
  using Locate = std::function<access::Device(std::string_view target)>;

  /// `locate` finds what is given in place of a LID or GID. `last_sweep` may return null.
  QueryBuilder(const RecordView& view, Locate locate, std::function<const model::Fabric*()> last_sweep);

  void give(const std::string& name, const std::string& text);
  /// Whether the record has the codes that were given, be they sent or not.
  bool accepts(Data record) const;

  mgmt::SaQuery query;

 private:
  void note(const RecordField& field);
  const wire::Component& component_of(const RecordField& field) const;
  bool wants_empty_list(const RecordField& field) const;
  bool can_send(const RecordField& field) const;
  void read(const RecordField& field, const std::string& text);
  void read_lid(const RecordField& field, const std::string& text);
  wire::WireGid gid_for(const RecordField& field, const std::string& text);

  const RecordView& view_;
  Locate locate_;
  std::function<const model::Fabric*()> last_sweep_;
  std::vector<const RecordField*> given_;
};

}  // namespace ibsh::sa
