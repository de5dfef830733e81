#include "model/files/snapshot_migration.h"

#include "wire/pma_attributes.h"

namespace ibsh::model::snapshot {
namespace {

constexpr Topic saved_firmware{"firmware"};
constexpr Topic saved_temperature{"temperature"};
constexpr Topic saved_counters{"counters"};

List members_in(Json object, std::initializer_list<std::string_view> keys) {
  List values;
  for (const std::string_view key : keys) values.push_back(value_in(member_of(object, key)));
  return values;
}

std::vector<std::string> counter_fields() {
  std::vector<std::string> names;
  for (const wire::Counter& counter : wire::counters()) names.emplace_back(counter.name);
  names.emplace_back("read_at_ms");
  return names;
}

List counters_in(Json counters) {
  const Json saved = member_of(counters, "values");
  List values;
  for (const wire::Counter& counter : wire::counters()) values.push_back(value_in(member_of(saved, counter.name)));
  const Json saturated = member_of(saved, "saturated");
  if (!saturated.is_array()) fail_expecting("the array `saturated`", saturated);
  const simdjson::dom::array names = saturated.get_array().value();
  for (const Json name : names) {
    Value& value = values[wire::counter_index(text_in(name))];
    if (value.is_unknown()) fail(ErrorKind::file, "{} is saturated, but has no value", text_in(name));
    value = from_count(CounterValue{to_count(value)->count, true});
  }
  values.push_back(value_in(member_of(counters, "read_at_ms")));
  return values;
}

/// Version 1 kept its three readings inside the nodes and ports.
class Version1 {
 public:
  Version1(Catalog catalog, Fabric& fabric)
      : fabric_(fabric),
        firmware_(catalog, saved_firmware, {"psid", "version"}),
        temperatures_(catalog, saved_temperature, {"sensor", "celsius", "limit", "index"}),
        counters_(catalog, saved_counters, counter_fields()) {}

  void take_node(NodeId id, Json node) {
    within("firmware", [&] { take_firmware(fabric_.key({id}), member_of(node, "firmware")); });
    within("temperatures", [&] { take_temperatures(fabric_.key({id}), member_of(node, "temperatures")); });
    const simdjson::dom::array ports = member_of(node, "ports").get_array().value();
    PortNumber number = 0;
    for (const Json port : ports) {
      const PortRef at{id, number++};
      const Json saved = member_of(port, "counters");
      if (saved.is_null()) continue;
      within(fmt::format("ports: {}: counters", at.port), [&] { counters_.add(fabric_.key(at), counters_in(saved)); });
    }
  }

  void store() {
    if (fabric_.topics.contains(saved_firmware)) firmware_.store_in(fabric_);
    if (fabric_.topics.contains(saved_temperature)) temperatures_.store_in(fabric_);
    if (fabric_.topics.contains(saved_counters)) counters_.store_in(fabric_);
    // It noted a node's failures at the port that was asked.
    for (Unread& unread : fabric_.unread) {
      if (unread.topic == saved_firmware || unread.topic == saved_temperature) unread.at.port = 0;
    }
  }

 private:
  void take_firmware(const PortKey& key, Json saved) {
    if (saved.is_null()) return firmware_.add_unsupported(key);
    firmware_.add(key, members_in(saved, {"psid", "version"}));
  }

  void take_temperatures(const PortKey& key, Json saved) {
    if (!saved.is_array()) fail_expecting("an array", saved);
    const simdjson::dom::array sensors = saved.get_array().value();
    unsigned index = 0;
    for (const Json sensor : sensors) {
      List values = members_in(sensor, {"sensor", "celsius", "limit"});
      values.emplace_back(index++);
      temperatures_.add(key, values);
    }
    if (index == 0) temperatures_.add_unsupported(key);
  }

  Fabric& fabric_;
  SavedRows firmware_;
  SavedRows temperatures_;
  SavedRows counters_;
};

}  // namespace

void migrate(unsigned saved_version, Document& document, Catalog catalog, Fabric& fabric) {
  if (saved_version != 1) return;
  Version1 readings(catalog, fabric);
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    const Json node = document.parse(document.nodes[id]);
    within(fmt::format("nodes: {}", id), [&] { readings.take_node(id, node); });
  }
  readings.store();
}

}  // namespace ibsh::model::snapshot
