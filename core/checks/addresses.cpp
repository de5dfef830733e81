#include <fmt/format.h>

#include <map>

#include "checks/family.h"
#include "model/lid_owners.h"
#include "model/names.h"

namespace ibsh::checks {
namespace {

using model::PortRef;

/// Twins often share their name too, so their cables tell them apart.
std::string whereabouts(const model::Fabric& fabric, PortRef at) {
  const model::Node& node = fabric.nodes[at.node];
  for (const PortNumber number : node.linked_ports()) {
    const auto& peer = node.ports[number].peer;
    if (!peer || (node.is_switch() ? !fabric.nodes[peer->node].is_switch() : number != at.port)) continue;
    return fmt::format("{} (on {})", node.name, fabric.label(*peer));
  }
  return model::short_name(node);
}

Finding clash(const model::Fabric& fabric, std::span<const PortRef> ports, std::string code, std::string_view address,
              std::string hint) {
  const auto place = [](PortRef at) { return at.port == 0 ? Place(at.node) : Place(at); };
  std::vector<std::string> owners;
  for (const PortRef at : ports) owners.push_back(whereabouts(fabric, at));
  return {Severity::error,
          std::move(code),
          place(ports[0]),
          place(ports[1]),
          fmt::format("{} belongs to each of {}", address, some_of(owners)),
          std::move(hint)};
}

std::vector<model::NodeId> nodes_of(std::span<const PortRef> ports) {
  std::vector<model::NodeId> nodes(ports.size());
  std::ranges::transform(ports, nodes.begin(), &PortRef::node);
  return nodes;
}

/// Returns the groups of twins.
std::set<std::vector<model::NodeId>> check_guids(const model::Fabric& fabric, Findings& out) {
  std::map<Guid, std::vector<PortRef>> by_node_guid;
  std::map<Guid, std::vector<PortRef>> by_port_guid;
  const auto add = [](std::vector<PortRef>& owners, PortRef at) {
    if (owners.empty() || owners.back().node != at.node) owners.push_back(at);
  };
  for (const PortRef at : end_ports(fabric)) {
    add(by_node_guid[fabric.nodes[at.node].guid], at);
    if (const auto& guid = fabric.port(at).guid) add(by_port_guid[*guid], at);
  }
  std::set<std::vector<model::NodeId>> twins;
  for (const auto& [kind, owners] : {std::pair("node", &by_node_guid), std::pair("port", &by_port_guid)}) {
    for (const auto& [guid, ports] : *owners) {
      if (ports.size() < 2 || !twins.insert(nodes_of(ports)).second) continue;
      out.push_back(clash(fabric, ports, "duplicate_guid", fmt::format("the {} GUID {}", kind, to_string(guid)),
                          "the SM cannot tell them apart: unplug one, and give it a GUID of its own"));
    }
  }
  return twins;
}

/// Whether the port is known to have no LID, and no other finding tells why.
bool lacks_lid(const model::Fabric& fabric, PortRef at, const Options& options, bool blames_sm) {
  const model::Port& port = fabric.port(at);
  if (port.lid) return false;
  if (!fabric.topics.contains(model::Topic::ports)) return std::ranges::count(fabric.gaps, at, &model::Gap::at) == 0;
  if (!port.info || blames_sm || fabric.is_disputed(fabric.nodes[at.node].guid)) return false;
  if (options.skipped.contains("port_state")) return true;
  const auto is_active = [&](PortNumber number) {
    const auto& info = fabric.port({at.node, number}).info;
    return info && wire::state_of(*info) == wire::PortState::active;
  };
  return at.port == 0 ? std::ranges::any_of(fabric.nodes[at.node].linked_ports(), is_active) : is_active(at.port);
}

void check_missing_lids(const model::Fabric& fabric, const Options& options, Findings& out) {
  const std::vector<PortRef> ports = end_ports(fabric);
  const auto has_lid = [&](PortRef at) { return fabric.port(at).lid.has_value(); };
  if (!fabric.topics.contains(model::Topic::ports) && std::ranges::none_of(ports, has_lid)) {
    out.push_back({Severity::info,
                   "no_lid",
                   {},
                   {},
                   "no port in the file has a LID",
                   "that is usual in a plan or an ibsim topology; in a dump, no SM had run"});
    return;
  }
  const bool blames_sm = lacks_sm(fabric) && !options.skipped.contains("no_sm");
  Findings findings;
  for (const PortRef at : ports) {
    if (!lacks_lid(fabric, at, options, blames_sm)) continue;
    Finding& finding = findings.emplace_back(
        at_cable(fabric, at, Severity::error, "no_lid", "has no LID, so nothing can be routed to it",
                 "the SM has not set it up: have it sweep again, and look in its log for why"));
    if (at.port == 0) finding.at = at.node;
  }
  add_folded(fabric, std::move(findings), "port", out);
}

}  // namespace

void check_addresses(const model::Fabric& fabric, const Options& options, Findings& out) {
  const auto twins = check_guids(fabric, out);
  const model::LidOwners owners(fabric);
  std::set<std::vector<PortRef>> reported;
  for (Lid lid{1}; lid.is_unicast(); ++lid.value) {
    if (!owners.is_shared(lid)) continue;
    const std::vector<PortRef> ports(owners.of(lid).begin(), owners.of(lid).end());
    // An SM gives LIDs by GUID, so twins with one LID are one fault.
    const bool is_explained = twins.contains(nodes_of(ports)) && !options.skipped.contains("duplicate_guid");
    if (is_explained || !reported.insert(ports).second) continue;
    out.push_back(clash(fabric, ports, "duplicate_lid", fmt::format("LID {}", lid.value),
                        "only one of them gets its traffic: have the SM sweep again, and look for a second SM"));
  }
  check_missing_lids(fabric, options, out);
}

}  // namespace ibsh::checks
