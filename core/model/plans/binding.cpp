#include "model/plans/binding.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "model/names.h"
#include "model/plans/planned_devices.h"

namespace ibsh::model {
namespace {

/// The names that have one port in two racks, with a different cable in each.
std::set<std::string> placeholder_names(std::span<const PlannedCable> cables) {
  std::set<std::string> names;
  std::map<std::pair<std::string, std::string>, std::pair<std::string_view, std::string>> seen;
  for (const PlannedCable& cable : cables) {
    for (const std::size_t side : {0U, 1U}) {
      const PlannedEnd& end = cable.ends[side];
      if (end.rack.empty() || end.cell.empty()) continue;
      const PlannedEnd& other = cable.ends[1 - side];
      const std::string far = lowercase(end.is_own_rack ? other.name + '\n' + other.cell : other.name);
      const auto& [rack, first_far] =
          seen.try_emplace({lowercase(end.name), lowercase(end.cell)}, end.rack, far).first->second;
      if (rack != end.rack && first_far != far) names.insert(lowercase(end.name));
    }
  }
  return names;
}

/// A switch of each model whose labels are known, for a switch that is absent or does not tell its model.
std::vector<Node> model_switches() {
  std::vector<Node> models;
  for (const auto& [device_id, ports] : {std::pair(0xd2f2, 64U), {0xd2f0, 40U}, {0xd2f2, 128U}, {0xd2f4, 144U}}) {
    models.push_back({.type = wire::NodeType::switch_node,
                      .device_id = static_cast<std::uint16_t>(device_id),
                      .ports = std::vector<Port>(ports + 1)});
  }
  return models;
}

class EndBinder {
 public:
  EndBinder(std::span<const PlannedCable> cables, const Fabric& actual, const TextFile& file)
      : cables_(cables), actual_(actual), file_(file), index_(actual), bound_(cables.size()) {}

  std::vector<std::array<BoundEnd, 2>> run() && {
    std::vector<PlannedDevice> hosts;
    std::vector<PlannedDevice> strangers;
    std::vector<PlannedDevice> doubles;
    for (PlannedDevice& device : find_devices()) {
      if (device.is_placeholder && has_switch(device.namesakes)) {
        doubles.push_back(std::move(device));
        continue;
      }
      if (device.namesakes.empty()) {
        strangers.push_back(std::move(device));
        continue;
      }
      const bool is_switch = has_switch(device.namesakes);
      for (const CableEnd& end : device.ends) (is_switch ? has_switches_ : has_hosts_)[end.side] = true;
      is_switch ? bind_switch(device) : hosts.push_back(std::move(device));
    }
    for (PlannedDevice& device : doubles) {
      keep_namesake_in_place(device);
      bind_switch(device);
    }
    for (PlannedDevice& device : strangers)
      seems_a_switch(device) ? bind_switch(device) : hosts.push_back(std::move(device));
    for (const PlannedDevice& host : hosts) {
      for (const CableEnd& end : host.ends) {
        if (!end.planned->label.empty()) refuse_port(end);
      }
    }
    bind_hosts(hosts, actual_, index_);
    return std::move(bound_);
  }

 private:
  const Node& node(NodeId id) const { return actual_.nodes[id]; }

  bool has_switch(std::span<const NodeId> ids) const {
    return std::ranges::any_of(ids, [&](NodeId id) { return node(id).is_switch(); });
  }

  /// A sheet that gives one name to switches in two racks can mean only that which has most of the cables.
  void keep_namesake_in_place(PlannedDevice& device) const {
    std::erase_if(device.namesakes, [&](NodeId id) {
      const auto is_there = [&](const CableEnd& end) {
        const auto there = occupant(actual_, end);
        return there && there->node == id;
      };
      return static_cast<std::size_t>(std::ranges::count_if(device.ends, is_there)) * 2 <= device.ends.size();
    });
  }

  std::vector<NodeId> namesakes_of(const PlannedEnd& end) const {
    auto found = index_.find(end.name);
    if (found.empty() && end.is_on_blade) {
      // Some directors write L1 for L01.
      std::string name = end.name;
      if (const std::size_t zero = name.rfind("/L") + 2; name[zero] == '0') found = index_.find(name.erase(zero, 1));
    }
    if (!found.empty() || end.is_on_blade) return found;
    const std::string host = end.name.substr(0, end.name.find('.'));
    found = index_.find(host);
    // A domain in the sheet may be left out in the fabric, but it cannot be another there.
    std::erase_if(found, [&](NodeId id) { return host_of(node(id)).value_or("").find('.') != std::string::npos; });
    return found;
  }

  std::vector<PlannedDevice> find_devices() {
    const auto placeholders = placeholder_names(cables_);
    std::vector<PlannedDevice> devices;
    std::map<std::string, std::size_t> places;
    for (std::size_t cable = 0; cable < cables_.size(); ++cable) {
      for (const std::size_t side : {0U, 1U}) {
        const PlannedEnd& end = cables_[cable].ends[side];
        std::string key = lowercase(end.name);
        // Two cables in a port are a mistake, unless the sheet surely means two devices.
        const auto alike = placeholders.contains(key) ? std::optional(index_.find(key)) : std::nullopt;
        const bool is_placeholder = alike && (has_switch(*alike) ? end.is_own_rack : alike->size() != 1);
        if (is_placeholder) key += '\n' + end.rack;
        const auto [place, is_new] = places.emplace(key, devices.size());
        if (is_new) devices.push_back({key, {}, namesakes_of(end), is_placeholder});
        devices[place->second].ends.push_back(
            {&end, &bound_[cable][side], &bound_[cable][1 - side], cables_[cable].row.line, side});
      }
    }
    return devices;
  }

  /// For a name that the fabric lacks: by how its ports are spelled, by what is in its places, or by its column.
  bool seems_a_switch(const PlannedDevice& device) const {
    constexpr PortNumber most_adapter_ports = 2;
    int votes = 0;
    PortNumber highest = 0;
    bool is_among_hosts = true;
    for (const CableEnd& end : device.ends) {
      if (end.planned->is_on_blade || !end.planned->label.empty()) return true;
      if (!end.planned->adapter.empty() || end.planned->number.value_or(0) == 0) return false;
      if (const auto there = occupant(actual_, end)) votes += node(there->node).is_switch() ? 1 : -1;
      highest = std::max(highest, *end.planned->number);
      is_among_hosts &= has_hosts_[end.side] && !has_switches_[end.side];
    }
    return votes != 0 ? votes > 0 : !is_among_hosts && highest > most_adapter_ports;
  }

  [[noreturn]] void refuse_port(const CableEnd& end) const {
    file_.fail_at(end.line, no_such_planned_port(end.planned->name, end.planned->cell));
  }

  void bind_switch(const PlannedDevice& device) {
    if (device.namesakes.size() > 1) {
      file_.fail_at(device.ends.front().line,
                    fmt::format("{} nodes are named {}: give a GUID, or name them with --node-name-map",
                                device.namesakes.size(), quote(device.name())));
    }
    const auto id = device.namesakes.empty() ? std::nullopt : std::optional(device.namesakes.front());
    const Node* panel = panel_for(device, id);
    for (const CableEnd& end : device.ends) {
      const PlannedEnd& planned = *end.planned;
      if (planned.cell.empty()) file_.fail_at(end.line, fmt::format("the switch {} needs a port", quote(planned.name)));
      const auto port = planned.label.empty() ? planned.number : port_at_label(*panel, planned.label);
      // "ib0" is a host's first adapter, but a switch's "IB5" is its port 5.
      const bool counts_from_0 =
          !planned.adapter.empty() && lowercase(planned.adapter).find("port") == std::string::npos;
      if (port.value_or(0) == 0) refuse_port(end);
      const std::string own =
          device.is_placeholder ? fmt::format("{} in {}", planned.name, planned.rack) : planned.name;
      *end.bound = {id ? node(*id).name : own, static_cast<PortNumber>(*port - (counts_from_0 ? 1 : 0)), true, id,
                    device.key};
      if (end.bound->port == 0) refuse_port(end);
    }
  }

  /// The switch by which to read a device's labels: itself, else a neighbour in the fabric or a model that has them.
  const Node* panel_for(const PlannedDevice& device, std::optional<NodeId> id) const {
    const auto reads_all = [&](const Node& panel) {
      return std::ranges::all_of(device.ends, [&](const CableEnd& end) {
        return end.planned->label.empty() || port_at_label(panel, end.planned->label);
      });
    };
    if (id && reads_all(node(*id))) return &node(*id);
    const auto neighbour = id ? actual_.nodes.end() : std::ranges::find_if(actual_.nodes, reads_all);
    if (neighbour != actual_.nodes.end()) return &*neighbour;
    for (const Node& model : models_) {
      const bool may_be_it =
          !id || (port_label(node(*id), 1) == "1" && node(*id).port_count() / 2 == model.port_count() / 2);
      if (may_be_it && reads_all(model)) return &model;
    }
    return id ? &node(*id) : &models_.front();
  }

  std::span<const PlannedCable> cables_;
  const Fabric& actual_;
  const TextFile& file_;
  NameIndex index_;
  std::vector<Node> models_ = model_switches();
  std::vector<std::array<BoundEnd, 2>> bound_;
  std::array<bool, 2> has_switches_{};  ///< whether each column of names has any that the fabric knows
  std::array<bool, 2> has_hosts_{};
};

}  // namespace

std::optional<PortRef> occupant(const Fabric& actual, const CableEnd& end) {
  const BoundEnd& far = *end.far;
  if (!far.node || !far.is_switch || far.port > actual.nodes[*far.node].port_count()) return std::nullopt;
  return actual.port({*far.node, far.port}).peer;
}

bool is_nameless(const Node& node) { return node.type == wire::NodeType::ca ? !host_of(node) : has_factory_name(node); }

std::vector<std::array<BoundEnd, 2>> bind_ends(std::span<const PlannedCable> cables, const Fabric& actual,
                                               const TextFile& file) {
  return EndBinder(cables, actual, file).run();
}

}  // namespace ibsh::model
