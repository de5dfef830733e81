#include "suspects/paths.h"

#include <ranges>

#include "model/names.h"
#include "routing/shortest_paths.h"

namespace ibsh::suspects {

using model::PortRef;
using routing::SwitchIndex;

Paths::Paths(const model::Fabric& fabric, const Job& job)
    : fabric_(fabric), graph_(fabric), weights_(fabric.nodes.size()) {
  Homes all;
  std::map<std::string_view, Homes> rails;
  for (const auto& [host, ports] : job.hosts) {
    for (const PortRef at : ports) {
      raise_link(at, within_rail);
      add_home(all, at, &host);
      add_home(rails[model::adapter_name(fabric.nodes[at.node])], at, &host);
    }
  }
  // NCCL keeps to a rail where it can. In a fabric without rails, every rail has all the homes.
  const bool has_rails =
      std::ranges::none_of(rails, [&](const auto& rail) { return rail.second.size() == all.size(); });
  raise_between(all, all, has_rails ? across_rails : within_rail);
  for (const auto& rail : rails) {
    if (has_rails) raise_between(rail.second, rail.second, within_rail);
  }
  add_broken(job, all);
}

void Paths::add_broken(const Job& job, const Homes& all) {
  std::map<SwitchIndex, Homes> sources;
  Homes without_peer;
  for (const BrokenPair& pair : job.broken) {
    Homes from;
    Homes to;
    for (const PortRef at : pair.from)
      add_home(pair.to.empty() && !pair.is_of_own_port ? without_peer : from, at, nullptr);
    for (const PortRef at : pair.to) add_home(to, at, nullptr);
    for (const auto* ports : {&pair.from, &pair.to}) {
      for (const PortRef at : *ports) raise_link(at, ports->size() == 1 ? at_broken : within_rail);
    }
    // Where the log names neither adapter, it says no more than that these are hosts of the job.
    if (pair.from.size() > 1 && pair.to.size() > 1) continue;
    for (const auto& home : to) sources[home.first].insert(from.begin(), from.end());
  }
  for (const auto& [home, from] : sources) raise_between(from, {{home, nullptr}}, between_broken);
  if (job.hosts.size() > 1 || all.empty()) return;
  // The peer could have been anywhere, but the way to it began with one of these links.
  for (const auto& home : without_peer) raise_exits(home.first, across_rails);
}

void Paths::raise_exits(SwitchIndex home, float weight) {
  const auto exits = graph_.exits(home);
  for (std::size_t number = 1; number < exits.size(); ++number) {
    if (exits[number].next != routing::no_switch)
      raise_link({graph_.id(home), static_cast<PortNumber>(number)}, weight);
  }
}

void Paths::add_home(Homes& homes, PortRef at, const std::string* host) const {
  const auto& peer = fabric_.port(at).peer;
  if (!peer || !fabric_.nodes[peer->node].is_switch()) return;
  const auto [home, is_new] = homes.emplace(graph_.index_of(peer->node), host);
  if (home->second != host) home->second = nullptr;
}

void Paths::raise(PortRef at, float weight) {
  std::vector<float>& ports = weights_[at.node];
  ports.resize(fabric_.nodes[at.node].ports.size());
  ports[at.port] = std::max(ports[at.port], weight);
  ports[0] = std::max(ports[0], weight);
}

void Paths::raise_link(PortRef at, float weight) {
  raise(at, weight);
  if (const auto& peer = fabric_.port(at).peer) raise(*peer, weight);
}

void Paths::raise_between(const Homes& from, const Homes& to, float weight) {
  routing::ShortestPaths paths(graph_, routing::Cables::in_any_state);
  std::vector<bool> is_used(graph_.channel_count());
  for (const auto& [target, target_host] : to) {
    paths.aim_at(target);
    std::vector<bool> is_passed(graph_.size());
    // A host does not talk to itself through the fabric.
    for (const auto& [source, host] : from) is_passed[source] = host == nullptr || host != target_host;
    for (const SwitchIndex here : std::views::reverse(paths.order())) {
      const auto exits = is_passed[here] ? graph_.exits(here) : std::span<const routing::Exit>();
      for (std::size_t number = 1; number < exits.size(); ++number) {
        if (!paths.leads_nearer(here, exits[number])) continue;
        is_passed[exits[number].next] = true;
        is_used[graph_.channel(here, static_cast<PortNumber>(number))] = true;
      }
    }
  }
  for (routing::Channel channel = 0; channel < is_used.size(); ++channel) {
    if (is_used[channel]) raise_link(graph_.port_of(channel), weight);
  }
}

std::vector<PortRef> Paths::ports() const {
  std::vector<PortRef> ports;
  for (model::NodeId id = 0; id < weights_.size(); ++id) {
    for (std::size_t number = 1; number < weights_[id].size(); ++number) {
      if (weights_[id][number] > 0) ports.push_back({id, static_cast<PortNumber>(number)});
    }
  }
  return ports;
}

}  // namespace ibsh::suspects
