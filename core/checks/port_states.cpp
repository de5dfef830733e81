#include <fmt/format.h>

#include "checks/family.h"
#include "wire/mtu.h"

namespace ibsh::checks {
namespace {

using model::PortRef;
using namespace wire;

void check_links(const model::Fabric& fabric, const Options& options, Findings& out) {
  const bool blames_sm = lacks_sm(fabric) && !options.skipped.contains("no_sm");
  std::set<Guid> twins;
  for (const model::Gap& gap : fabric.gaps) {
    if (gap.kind == model::Gap::Kind::twin && gap.disputed && !options.skipped.contains("duplicate_guid"))
      twins.insert(*gap.disputed);
  }
  for (const model::Link& link : fabric.links()) {
    std::vector<std::string> ends;
    bool is_explained =
        twins.contains(fabric.nodes[link.a.node].guid) || twins.contains(fabric.nodes[link.b.node].guid);
    for (const PortRef end : {link.a, link.b}) {
      const auto& info = fabric.port(end).info;
      if (!info || state_of(*info) == PortState::active) continue;
      ends.push_back(fmt::format("{} is {}", fabric.label(end), to_string(state_of(*info))));
      is_explained |= blames_sm && state_of(*info) == PortState::init;
    }
    if (ends.empty() || is_explained) continue;
    out.push_back(at_cable(fabric, link.a, Severity::error, "port_state", "carries no data: " + some_of(ends),
                           "the SM has not made it Active: if it stays so, look at the SM's log"));
  }
}

void check_ports_without_link(const model::Fabric& fabric, model::NodeId id, Findings& out) {
  const model::Node& node = fabric.nodes[id];
  std::vector<std::string> disabled;
  Place place = id;
  for (unsigned number = 1; number <= node.port_count(); ++number) {
    const PortRef at{id, static_cast<PortNumber>(number)};
    const auto& info = fabric.port(at).info;
    if (!info || has_link(*info)) continue;
    const PhysState state = phys_state_of(*info);
    if (state == PhysState::disabled) {
      place = disabled.empty() ? Place(at) : Place(id);
      disabled.push_back(std::to_string(number));
    } else if (state != PhysState::polling && state != PhysState::sleep) {
      out.push_back(at_cable(
          fabric, at, Severity::warning, "port_state", fmt::format("has no link, and is in {}", to_string(state)),
          "a link that does not finish training has a bad cable or unlike settings: check again, then reseat it"));
    }
  }
  if (disabled.empty()) return;
  out.push_back({Severity::info,
                 "port_state",
                 place,
                 {},
                 disabled.size() == 1 ? "is disabled" : "has disabled ports: " + some_of(disabled),
                 "if that is not meant, use `ib port enable`"});
}

}  // namespace

void check_port_states(const model::Fabric& fabric, const Options& options, Findings& out) {
  check_links(fabric, options, out);
  const std::size_t first = out.size();
  for (const model::Gap& gap : fabric.gaps) {
    if (gap.kind != model::Gap::Kind::changed) continue;
    out.push_back(at_cable(fabric, gap.at, Severity::warning, "port_state", gap.what,
                           "check again; if nobody was at the cable, the link is flapping"));
  }
  sort_by_place(fabric, std::span(out).subspan(first));
  for (const model::NodeId id : fabric.nodes_in_order()) check_ports_without_link(fabric, id, out);
}

void check_mtus(const model::Fabric& fabric, const Options& /*options*/, Findings& out) {
  const auto bytes = [](unsigned mtu) { return mtu_bytes(mtu) ? std::to_string(*mtu_bytes(mtu)) : unknown_code(mtu); };
  for (const model::Link& link : fabric.links()) {
    // Before that, the SM has not set the MTU.
    if (state_of(fabric, link) != PortState::active) continue;
    const unsigned here = port_info::neighbor_mtu.get(*fabric.port(link.a).info);
    const unsigned there = port_info::neighbor_mtu.get(*fabric.port(link.b).info);
    if (here == there) continue;
    out.push_back(at_cable(fabric, link.a, Severity::error, "mtu_mismatch",
                           fmt::format("the MTU is {} at {}, but {} at {}", bytes(here), fabric.label(link.a),
                                       bytes(there), fabric.label(link.b)),
                           "long packets are dropped: `ib port reset` has the SM set both ends again"));
  }
}

}  // namespace ibsh::checks
