#include "routing/ends.h"

#include "base/error.h"
#include "base/text.h"
#include "model/names.h"
#include "model/planes.h"
#include "routing/trace.h"

namespace ibsh::routing {

std::string end_label(const model::Fabric& fabric, model::PortRef at) {
  return at.port == 0 ? fabric.nodes[at.node].name : model::numbered_name(fabric, at);
}

End end_for(const model::Fabric& fabric, std::string_view text) {
  const model::Target target = model::Target::parse(text);
  require_unmistakable(fabric, target);
  const model::Match match = resolve(fabric, target);
  const model::Node& node = fabric.nodes[match.node];
  if (node.is_switch() && match.port.value_or(0) != 0)
    fail(ErrorKind::target, "routes lead to a switch, not to one of its ports: write {}", node.name);
  const std::vector<PortNumber> linked = node.linked_ports();
  if (!node.is_switch() && !match.port && linked.size() > 1 &&
      planes_at(fabric, {match.node, linked.front()}).size() < linked.size())
    fail(ErrorKind::ambiguous, "{0} has {1} on this fabric: say which, as in {0}/{2}", node.name,
         counted(linked.size(), "port"), linked.front());
  const model::PortRef at{match.node,
                          node.is_switch() ? PortNumber{0} : match.port.value_or(linked.empty() ? 1 : linked.front())};
  const auto* lid = std::get_if<Lid>(&target.key);
  return {at, lid != nullptr && !target.port ? *lid : fabric.port(at).lid};
}

SwitchIndex switch_for(const SwitchGraph& graph, std::string_view text) {
  const model::PortRef at = end_for(graph.fabric(), text).at;
  const SwitchIndex index = graph.index_of(home_of(graph.fabric(), at).node);
  if (index == no_switch) fail(ErrorKind::target, "{} is on no switch", graph.fabric().label(at));
  return index;
}

std::vector<model::Match> losses_for(const model::Fabric& fabric, std::span<const std::string> targets) {
  std::vector<model::Match> matches;
  for (const std::string& text : targets) {
    std::ranges::copy(model::resolve_group(fabric, text), std::back_inserter(matches));
  }
  for (model::Match& match : matches) {
    if (match.port == 0) match.port.reset();
    if (match.port && std::ranges::count(fabric.nodes[match.node].linked_ports(), *match.port) == 0)
      fail(ErrorKind::target, "{} has no link to lose", fabric.label({match.node, *match.port}));
  }
  return matches;
}

}  // namespace ibsh::routing
