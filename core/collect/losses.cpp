#include "collect/losses.h"

#include "collect/directed_reader.h"
#include "model/forwarding.h"

namespace ibsh::collect {
namespace {

using model::Loss;
using model::PortRef;

constexpr std::string_view probing = "probing for losses";

// A switch that loses 10% answers this many requests in a row once in 4,500 checks.
constexpr unsigned least_requests_to_switch = 80;
// VL15 may drop a packet now and then. These numbers pass that, and miss a 10% loss once in 100,000 checks.
constexpr std::uint32_t most_probes = 160;
constexpr std::uint32_t least_losses = 3;
constexpr std::uint32_t enough_losses = 8;
constexpr std::uint32_t probes_at_once = 16;

/// At least: one for each port, and one for each block of its table, if that was read.
unsigned requests_answered_by(const model::Node& node) {
  const bool has_table = node.forwarding && node.forwarding->knows_all(model::unicast_lids);
  return node.port_count() +
         (has_table ? static_cast<unsigned>(node.forwarding->lft.size() / wire::lids_per_lft_block) : 0);
}

class Survey {
 public:
  Survey(engine::Engine& engine, model::Fabric& fabric) : engine_(engine), fabric_(fabric) {}

  /// A sweep sends a switch little more than a request for each port, and a lossy one may well answer all of those.
  void try_switches() {
    for (const model::Node& node : fabric_.nodes) {
      if (node.is_switch() && node.route) try_route(*node.route, requests_answered_by(node));
    }
    engine_.run(probing);
  }

  void follow(const DirectedRoute& route) {
    // The silent node at its end explains this loss, and the switch before it has had its own trial.
    if (entries_along(fabric_, route).size() < route.hops().size()) return;
    auto loss = first_loss_on(route);
    if (!loss || is_known(loss->at)) return;
    loss->is_whole_node = loses_by_another_way(loss->at);
    fabric_.losses.push_back(*loss);
  }

 private:
  void try_route(const DirectedRoute& route, unsigned answered) {
    if (answered >= least_requests_to_switch) return;
    engine_.submit(single_try(route, wire::NodeInfo::id), [this, &route, answered](const engine::Reply& reply) {
      if (is_lost(reply)) {
        fabric_.doubtful_routes.push_back(route);
        return;
      }
      try_route(route, answered + 1);
    });
  }

  bool is_known(PortRef entry) const {
    return std::ranges::any_of(fabric_.losses, [&](const Loss& loss) {
      return loss.at == entry || loss.at == fabric_.port(entry).peer ||
             (loss.is_whole_node && loss.at.node == entry.node);
    });
  }

  /// The first hop that loses probes takes the blame: nothing can be told about those behind it.
  std::optional<Loss> first_loss_on(const DirectedRoute& route) {
    std::vector<PortRef> entries = entries_along(fabric_, route);
    DirectedRoute way;
    if (const Loss local = probe(std::nullopt, way); local.lost >= least_losses) return local;
    for (std::size_t hop = 0; hop < entries.size(); ++hop) {
      if (is_known(entries[hop])) return Loss{entries[hop]};
      way = way.then(route.hops()[hop]);
      if (const Loss loss = probe(entries[hop], way); loss.lost >= least_losses) return loss;
    }
    return std::nullopt;
  }

  /// Without an entry, of the local node.
  Loss probe(std::optional<PortRef> entry, const DirectedRoute& way) {
    const auto [place, is_new] = results_.try_emplace(entry, Loss{entry.value_or(fabric_.origin), 0, 0, !entry});
    Loss& loss = place->second;
    while (is_new && loss.sent < most_probes && loss.lost < enough_losses) {
      for (std::uint32_t i = 0; i < probes_at_once; ++i, ++loss.sent) {
        engine_.submit(single_try(way, wire::NodeInfo::id),
                       [&loss](const engine::Reply& reply) { loss.lost += is_lost(reply) ? 1U : 0U; });
      }
      engine_.run(probing);
    }
    return loss;
  }

  bool loses_by_another_way(PortRef entry) {
    if (entry.node == fabric_.origin.node) return true;
    const model::Node& node = fabric_.nodes[entry.node];
    RouteFinder paths(fabric_);
    for (const PortNumber number : node.linked_ports()) paths.blame({entry.node, number});
    paths.reroute();
    for (const PortNumber number : node.linked_ports()) {
      const auto& peer = node.ports[number].peer;
      if (number == entry.port || !peer || !fabric_.nodes[peer->node].is_switch()) continue;
      const DirectedRoute way = paths.route_to(*peer);
      const bool passes_node = std::ranges::count(entries_along(fabric_, way), entry.node, &PortRef::node) > 0;
      if (passes_node || way.is_full() || first_loss_on(way)) continue;
      return probe(PortRef{entry.node, number}, way.then(peer->port)).lost >= least_losses;
    }
    return false;
  }

  engine::Engine& engine_;
  model::Fabric& fabric_;
  std::map<std::optional<PortRef>, Loss> results_;
};

}  // namespace

void survey_losses(engine::Engine& engine, model::Fabric& fabric) {
  Survey survey(engine, fabric);
  survey.try_switches();
  for (const DirectedRoute& route : fabric.doubtful_routes) survey.follow(route);
  fabric.topics.insert(model::Topic::losses);
}

}  // namespace ibsh::collect
