#include "checks/baseline.h"

namespace ibsh::checks {

NodesByGuid::NodesByGuid(const model::Fabric* fabric) : fabric_(fabric) {
  for (model::NodeId id = 0; fabric != nullptr && id < fabric->nodes.size(); ++id) {
    if (const auto [entry, is_new] = ids_.emplace(fabric->nodes[id].guid, id); !is_new) entry->second.reset();
  }
}

std::optional<model::NodeId> NodesByGuid::find(Guid guid) const {
  const auto found = ids_.find(guid);
  return found == ids_.end() ? std::nullopt : found->second;
}

std::optional<model::PortRef> NodesByGuid::find(const model::Fabric& other, model::PortRef at) const {
  const auto id = find(other.nodes[at.node].guid);
  if (!id || at.port > fabric_->nodes[*id].port_count()) return std::nullopt;
  return model::PortRef{*id, at.port};
}

std::optional<model::PortRef> earlier_peer(const model::Fabric& fabric, model::PortRef at, const Options& options,
                                           const NodesByGuid& earlier) {
  const auto then = earlier.find(fabric, at);
  return then ? options.baseline->port(*then).peer : std::nullopt;
}

std::string how_to_accept(const Options& options) {
  return options.is_baseline_from_history ? "keep recording until the history takes it as normal"
                                          : "take a new snapshot";
}

AbsentNode absent_node(const model::Fabric& baseline, const Place& place) {
  return {baseline.nodes[place.node].guid, baseline.nodes[place.node].name, place.port};
}

}  // namespace ibsh::checks
