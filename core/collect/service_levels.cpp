#include "collect/service_levels.h"

#include "routing/route_levels.h"

namespace ibsh::collect {
namespace {

using Levels = std::map<model::NodeId, std::map<std::uint16_t, std::uint8_t>>;

void ask_levels(mgmt::SaClient& sa, std::span<const routing::HostRoute> routes, Levels& levels) {
  using wire::PathRecord;
  // Jobs wait for the same SA.
  constexpr std::size_t most_at_once = 32;
  while (!routes.empty()) {
    const auto batch = routes.first(std::min(routes.size(), most_at_once));
    routes = routes.subspan(batch.size());
    std::vector<mgmt::SaQuery> queries;
    for (const routing::HostRoute& route : batch) {
      queries.emplace_back(wire::record_type<PathRecord>(), wire::Method::get)
          .with(&PathRecord::slid, route.from.value)
          .with(&PathRecord::dlid, route.to.value);
    }
    const std::vector<mgmt::SaAnswer> answers = sa.ask_all(queries);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (answers[i].outcome != mgmt::SaAnswer::Outcome::ok || answers[i].records.empty()) continue;
      const auto record = wire::load<PathRecord>(answers[i].records.front());
      levels[batch[i].home][batch[i].to.value] = static_cast<std::uint8_t>(wire::path::sl.get(record));
    }
  }
}

void store_levels(const Levels& levels, model::Fabric& fabric) {
  for (const auto& [id, by_lid] : levels) {
    const auto tables = std::make_shared<model::Forwarding>(tables_of(fabric.nodes[id]));
    tables->levels.emplace();
    for (const auto& [lid, sl] : by_lid) tables->levels->push_back({lid, sl});
    fabric.nodes[id].forwarding = tables;
  }
}

}  // namespace

void read_route_levels(mgmt::SaClient& sa, model::Fabric& fabric) {
  constexpr std::size_t most_routes = 50'000;
  if (!fabric.topics.contains(model::Topic::routes)) return;
  fabric.topics.insert(model::route_levels_topic);
  if (!sa.port().sm_lid) return;
  const routing::SwitchGraph graph(fabric);
  Levels levels;
  try {
    ask_levels(sa, routes_closing_a_loop(graph), levels);
    store_levels(levels, fabric);
    if (count_levels(graph) > 1) ask_levels(sa, routes_with_turns(graph, most_routes), levels);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::interrupted) throw;
  }
  store_levels(levels, fabric);
}

}  // namespace ibsh::collect
