#include "commands/routes/outage_preview.h"

#include "collect/collector.h"
#include "collect/settings.h"
#include "collect/tables.h"
#include "diagnosis/outage_summary.h"
#include "readings/adaptive_routing.h"

namespace ibsh::commands {
namespace {

using model::Fabric;
using model::NodeId;

/// A preview that cannot be made must not stand in the way of a repair.
std::optional<Fabric> with_routed_fabric(Session& session, const std::function<void(const Fabric&)>& show) {
  try {
    Fabric fabric = session.current_fabric();
    collect::read_settings(session.engine(), session.settings(), fabric, {model::Topic::managers});
    collect::read_tables(session.engine(), session.settings(), fabric, {model::Topic::routes});
    collect::collect(session.engine(), fabric, {readings::AdaptiveRouting::topic}, session.now());
    show(fabric);
    return fabric;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::interrupted) throw;
    session.monitor().warn(fmt::format("what this does to the routes is unknown: {}", error.what()));
    return std::nullopt;
  }
}

}  // namespace

void preview_link_loss(Session& session, Guid node, PortNumber port) {
  with_routed_fabric(session, [&](const Fabric& fabric) {
    const NodeId id = diagnosis::place_of(fabric, node, port);
    session.monitor().warn(
        fmt::format("without {}: {}", fabric.label({id, port}), diagnosis::outage_in_brief(fabric, {id, port})));
  });
}

std::optional<Fabric> preview_restarts(Session& session, std::span<const Guid> nodes) {
  constexpr std::size_t most_shown = 4;
  if (nodes.empty()) return std::nullopt;
  return with_routed_fabric(session, [&](const Fabric& fabric) {
    std::vector<NodeId> ids;
    for (const Guid guid : nodes) ids.push_back(diagnosis::place_of(fabric, guid));
    diagnosis::sort_by_weight(fabric, ids);
    for (const NodeId id : std::span(ids).first(std::min(ids.size(), most_shown)))
      session.monitor().warn(
          fmt::format("while {} restarts: {}", fabric.nodes[id].name, diagnosis::outage_in_brief(fabric, {id, {}})));
    if (ids.size() <= most_shown) return;
    session.monitor().warn(fmt::format("the restarts of {} more are not previewed; `ib routes whatif -down` shows each",
                                       ids.size() - most_shown));
  });
}

}  // namespace ibsh::commands
