#include "commands/fabric/shape_command.h"

#include <cmath>

#include "base/hostlist.h"
#include "base/text.h"
#include "commands/source.h"
#include "model/names.h"
#include "model/shape/capacity.h"
#include "model/shape/joined_planes.h"
#include "model/shape/switch_names.h"
#include "model/shape/uplink_faults.h"

namespace ibsh::commands {
namespace {

using model::NodeId;

/// The rows of `ib shape`. A table shows fewer columns than JSON and Tcl get, and short names.
class ShapeRows {
 public:
  explicit ShapeRows(const model::Fabric& fabric)
      : fabric_(fabric),
        shape_(shape_of(fabric)),
        names_(distinct_switch_names(fabric)),
        capacities_(capacity_by_tier(fabric, shape_)),
        faults_(find_uplink_faults(fabric, shape_)) {}

  Record record(bool for_table) const {
    Record record{{"kind", kind()}, {"hosts", shape_.hosts.size()}};
    for (Member& part : Record{{"tiers", tiers(for_table)},
                               {"pods", pods(for_table)},
                               {"rails", rails()},
                               {"units", units(for_table)},
                               {"missing_uplinks", missing_uplinks(for_table)}}) {
      if (!for_table || !part.value.as<List>()->empty()) record.push_back(std::move(part));
    }
    return record;
  }

 private:
  std::string kind() const {
    if (shape_.rows.size() < 2) return shape_.rows.empty() ? "no switch" : "flat";
    return shape_.units.empty() ? "tree" : "tree with rails";
  }

  List switches(const std::vector<NodeId>& ids) const {
    List list;
    for (const NodeId id : ids) list.emplace_back(names_.at(id));
    return list;
  }

  std::string span_of(const std::vector<NodeId>& ids) const {
    if (ids.size() <= 1) return ids.empty() ? "none" : names_.at(ids.front());
    return fmt::format("{} {} {}", names_.at(ids.front()), ids.size() > 2 ? "to" : "and", names_.at(ids.back()));
  }

  static Value ratio(std::optional<double> value, bool for_table) {
    if (!value) return for_table ? Value("") : Value();
    const double rounded = std::round(*value * 100) / 100;
    return for_table ? Value(fmt::format("{:g}:1", rounded)) : Value(rounded);
  }

  List tiers(bool for_table) const {
    List rows;
    for (const model::TierCapacity& tier : capacities_) {
      const auto& members = shape_.rows[rows.size()];
      const Value none = for_table ? Value("") : Value();
      Record row{{"tier", rows.size() + 1},
                 {"switches", members.size()},
                 {"links_down", tier.down.links},
                 {"links_up", tier.up.links},
                 {"links_within", tier.level_links},
                 {"oversubscription", ratio(tier.oversubscription, for_table)},
                 {"worst", ratio(tier.worst, for_table)},
                 {"worst_switch", tier.worst ? Value(names_.at(tier.worst_switch)) : none}};
      if (for_table && std::ranges::none_of(capacities_, &model::TierCapacity::level_links))
        std::erase_if(row, [](const Member& member) { return member.key == "links_within"; });
      if (!for_table) {
        row.insert(row.end(),
                   {{"gbps_down", tier.down.gbps}, {"gbps_up", tier.up.gbps}, {"members", switches(members)}});
      }
      rows.emplace_back(std::move(row));
    }
    return rows;
  }

  List pods(bool for_table) const {
    List rows;
    for (const model::Pod& pod : shape_.pods) {
      std::size_t adapters = 0;
      for (const NodeId leaf : pod.leaves) adapters += host_links(fabric_, leaf).size();
      Record row{{"pod", rows.size() + 1},
                 {"adapters", adapters},
                 {"leaves", for_table ? Value(pod.leaves.size()) : Value(switches(pod.leaves))},
                 {"spines", for_table ? Value(pod.spines.size()) : Value(switches(pod.spines))}};
      if (for_table) row.push_back({"switches", fmt::format("{}, under {}", span_of(pod.leaves), span_of(pod.spines))});
      rows.emplace_back(std::move(row));
    }
    return rows;
  }

  List rails() const {
    List rows;
    for (const auto& [number, rail] : rails_of(shape_)) {
      rows.emplace_back(Record{{"rail", number + 1},
                               {"leaves", rail.leaves},
                               {"adapters", List(rail.adapters.begin(), rail.adapters.end())}});
    }
    return rows;
  }

  List units(bool for_table) const {
    List rows;
    for (const model::Unit& unit : shape_.units) {
      std::vector<std::string> hosts;
      hosts.reserve(unit.hosts.size());
      for (const std::size_t i : unit.hosts) hosts.push_back(shape_.hosts[i].name);
      rows.emplace_back(Record{{"unit", rows.size() + 1},
                               {"hosts", hosts.size()},
                               {"leaves", for_table ? Value(span_of(unit.leaves())) : Value(switches(unit.leaves()))},
                               {"hostlist", compress_hostlist(hosts)}});
    }
    return rows;
  }

  void add_end(Record& row, const std::string& prefix, std::optional<NodeId> id, std::optional<PortNumber> port,
               bool for_table) const {
    const Value label = id && port ? Value(port_label(fabric_.nodes[*id], *port)) : Value();
    if (for_table) {
      row.insert(row.end(), {{prefix + "name", id ? Value(names_.at(*id)) : Value()}, {prefix + "port", label}});
      return;
    }
    row.insert(row.end(), {{prefix + "guid", id ? Value(fabric_.nodes[*id].guid) : Value()},
                           {prefix + "name", id ? Value(fabric_.nodes[*id].name) : Value()},
                           {prefix + "port", port},
                           {prefix + "label", label}});
  }

  List missing_uplinks(bool for_table) const {
    List rows;
    for (const model::UplinkFault& fault : faults_) {
      for (const model::MissingUplink& cable : fault.missing) {
        Record row;
        add_end(row, "", fault.node, cable.port, for_table);
        add_end(row, "peer_", cable.parent, cable.parent_port, for_table);
        rows.emplace_back(std::move(row));
      }
    }
    return rows;
  }

  const model::Fabric& fabric_;
  model::Shape shape_;
  std::map<NodeId, std::string> names_;
  std::vector<model::TierCapacity> capacities_;
  std::vector<model::UplinkFault> faults_;
};

Result show_shape(Session& session, const Arguments& arguments) {
  model::Fabric fabric = fabric_for(session, arguments, {});
  fabric.unread.clear();
  const model::JoinedPlanes joined(fabric);
  const ShapeRows rows(joined.fabric());
  return {.value = rows.record(false), .problems = problems_in(fabric), .summary = rows.record(true)};
}

}  // namespace

Command shape_command() {
  return {"shape",
          {},
          {from_option},
          "Show the tiers, pods and rails that the cables suggest",
          "This is the pattern by which `ib check` finds missing uplinks and misplaced adapters. Oversubscription is "
          "the bandwidth down over the bandwidth up. A unit is the hosts that share a leaf on each rail.",
          "ib shape",
          show_shape};
}

}  // namespace ibsh::commands
