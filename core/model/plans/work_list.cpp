#include "model/plans/work_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "base/text.h"
#include "model/cable_changes.h"
#include "model/name_index.h"
#include "model/names.h"
#include "model/plans/binding.h"
#include "model/traits.h"

namespace ibsh::model {
namespace {

std::string_view action_name(Action::Kind kind) {
  constexpr std::array names{"remove", "install", "swap", "move", "connect", "reseat", "identify"};
  return names.at(static_cast<std::size_t>(kind));
}

class WorkPlanner {
 public:
  WorkPlanner(const Plan& plan, const Fabric& actual)
      : plan_(plan), actual_(actual), planned_(plan.fabric), real_(actual) {
    pair_nodes(planned_, real_);
    hidden_ = hidden_nodes(planned_, real_);
    for (const Node& node : actual.nodes) ++name_counts_[node.name];
  }

  std::vector<Action> run() && {
    Differences unread;
    const auto cables = pair_cables(planned_, real_, unread);
    std::map<PortRef, const CablePair*> moves;
    for (const CablePair& cable : cables) {
      if (cable.has_moved) moves[cable.is->b] = &cable;
    }
    for (const CablePair& cable : cables) {
      if (cable.has_moved) add_move(cable, moves);
      if (!cable.is && !is_absent_switch(cable.was->a.node) && !is_absent_switch(cable.was->b.node))
        add_missing(*cable.was);
      if (!cable.was) add_stray(*cable.is);
      if (cable.is && cable.was) check_rate_and_names(cable);
    }
    add_absent();
    return std::move(actions_);
  }

 private:
  bool is_absent_switch(NodeId id) const {
    return planned_.node(id).is_switch() && !planned_.partner(id) && !hidden_[id];
  }

  /// An absent switch is one action, which stands for its cables. Those between absent hosts were never paired.
  void add_absent() {
    for (NodeId id = 0; id < plan_.fabric.nodes.size(); ++id) {
      if (!is_absent_switch(id)) continue;
      const auto ports = planned_.node(id).linked_ports();
      Action action{Action::Kind::install, {}, short_name(planned_.node(id))};
      if (!ports.empty()) action.rows = rows_of({{id, ports.front()}});
      action.task = fmt::format("the switch {} is not on the fabric: see that it is there and on, and connect its {}",
                                action.at, counted(ports.size(), "cable"));
      actions_.push_back(std::move(action));
    }
    const auto is_absent_host = [this](NodeId id) { return !planned_.node(id).is_switch() && !planned_.partner(id); };
    for (const Link& link : plan_.fabric.links()) {
      if (is_absent_host(link.a.node) && is_absent_host(link.b.node)) add_missing(link);
    }
  }

  std::string real_place(PortRef at) const {
    const Node& node = actual_.nodes[at.node];
    const bool is_known_by_name = !is_nameless(node) && name_counts_.at(node.name) == 1;
    const auto planned = is_known_by_name ? std::nullopt : real_.partner(at);
    const auto source = planned ? plan_.sources.find(*planned) : plan_.sources.end();
    if (source != plan_.sources.end()) return source->second.spelling;
    const std::string name = is_known_by_name ? short_name(node) : to_string(node.guid);
    const bool needs_port = node.is_switch() || node.port_count() > 1 || at.port != 1;
    return needs_port ? fmt::format("{}/{}", name, port_label(node, at.port)) : name;
  }

  std::string planned_place(PortRef at) const {
    const auto real = planned_.partner(at);
    if (real && !is_another_node(at.node)) return real_place(*real);
    const auto source = plan_.sources.find(at);
    return source != plan_.sources.end() ? source->second.spelling : panel_name(planned_.node(at.node), at.port);
  }

  bool is_another_node(NodeId planned) const {
    const Node& wanted = planned_.node(planned);
    const Node& found = real_.node(*planned_.partner(planned));
    return !is_same_device(wanted, found) && !names_agree(wanted.name, found.name);
  }

  std::vector<const SheetRow*> rows_of(std::initializer_list<PortRef> planned_ends) const {
    std::vector<const SheetRow*> rows;
    for (const PortRef at : planned_ends) {
      if (const auto source = plan_.sources.find(at); source != plan_.sources.end())
        rows.push_back(&plan_.rows[source->second.row]);
    }
    std::ranges::sort(rows, {}, &SheetRow::line);
    return rows;
  }

  bool is_occupied(PortRef planned) const {
    const auto at = planned_.partner(planned);
    return at && at->port <= actual_.nodes[at->node].port_count() && actual_.port(*at).peer;
  }

  void add_move(const CablePair& cable, const std::map<PortRef, const CablePair*>& moves) {
    const auto wanted = planned_.partner(cable.was->b);
    const auto other = wanted ? moves.find(*wanted) : moves.end();
    if (other != moves.end() && planned_.partner(other->second->was->b) == cable.is->b) {
      if (&cable < other->second) add_swap(cable, *other->second);
      return;
    }
    Action action{Action::Kind::move,          {},
                  real_place(cable.is->a),     real_place(cable.is->b),
                  planned_place(cable.was->b), rows_of({cable.was->a})};
    action.task = fmt::format("move the cable at {} from {} to {}{}", action.at, action.from, action.to,
                              is_occupied(cable.was->b) ? ", once that port is free" : "");
    actions_.push_back(std::move(action));
  }

  /// Either pair of ends will do, so it is the pair on one host or switch, if there is one: those plugs reach.
  void add_swap(const CablePair& one, const CablePair& other) {
    const auto host = host_of(actual_.nodes[one.is->a.node]);
    const bool is_in_one_box =
        one.is->a.node == other.is->a.node || (host && host == host_of(actual_.nodes[other.is->a.node]));
    const auto stays = is_in_one_box && one.is->b.node != other.is->b.node ? &Link::b : &Link::a;
    const auto moves = stays == &Link::a ? &Link::b : &Link::a;
    Action action{Action::Kind::swap,
                  {},
                  fmt::format("{} and {}", real_place(*one.is.*stays), real_place(*other.is.*stays)),
                  real_place(*one.is.*moves),
                  real_place(*other.is.*moves),
                  rows_of({one.was->a, other.was->a})};
    action.task = fmt::format("swap the plugs in {} and {} (the cables from {})", action.from, action.to, action.at);
    actions_.push_back(std::move(action));
  }

  void add_missing(const Link& link) {
    Action action{Action::Kind::connect, {}, planned_place(link.a), {}, planned_place(link.b), rows_of({link.a})};
    const bool is_there = planned_.partner(link.a.node) && planned_.partner(link.b.node);
    action.task = fmt::format("connect {} to {}; if the cable is there, {}", action.at, action.to,
                              is_there ? "reseat or replace it" : "check that both ends are on, then reseat it");
    actions_.push_back(std::move(action));
  }

  void add_stray(const Link& link) {
    if (is_aggregation_node(actual_.nodes[link.b.node])) return;
    Action action{Action::Kind::remove, {}, real_place(link.a), real_place(link.b)};
    action.task = fmt::format("remove the cable between {} and {}, or add it to the plan", action.at, action.from);
    actions_.push_back(std::move(action));
  }

  void check_rate_and_names(const CablePair& cable) {
    const wire::Rate wanted = rate_of(plan_.fabric, *cable.was);
    const wire::Rate rate = rate_of(actual_, *cable.is);
    if (falls_short(rate, wanted)) {
      Action action{Action::Kind::reseat,   {}, real_place(cable.is->a), rate_text(rate), rate_text(wanted),
                    rows_of({cable.was->a})};
      action.task = fmt::format("reseat or replace the cable between {} and {}: it runs at {}, not {}", action.at,
                                real_place(cable.is->b), action.from, action.to);
      actions_.push_back(std::move(action));
    }
    if (cable.has_moved) return;
    for (const auto& [near, far] : {std::pair(&Link::a, &Link::b), std::pair(&Link::b, &Link::a)}) {
      const PortRef end = *cable.was.*far;
      if (!is_another_node(end.node) || !identified_.insert(end.node).second) continue;
      Action action{Action::Kind::identify,      {},
                    real_place(*cable.is.*near), real_place(*cable.is.*far),
                    planned_place(end),          rows_of({end})};
      action.task = fmt::format("the cable at {} leads to {}, not {}: move it, or correct the name", action.at,
                                action.from, action.to);
      actions_.push_back(std::move(action));
    }
  }

  const Plan& plan_;
  const Fabric& actual_;
  Side planned_;
  Side real_;
  std::vector<bool> hidden_;
  std::map<std::string_view, std::size_t> name_counts_;
  std::set<NodeId> identified_;
  std::vector<Action> actions_;
};

bool is_done_before(const Action& a, const Action& b) {
  // A cable that is in no sheet has no rack, and may be in the way of the others.
  if (a.rows.empty() || b.rows.empty()) return std::pair(!a.rows.empty(), a.kind) < std::pair(!b.rows.empty(), b.kind);
  for (const auto column : {&SheetRow::rack, &SheetRow::unit}) {
    const int order = strverscmp(lowercase(a.rows[0]->*column).c_str(), lowercase(b.rows[0]->*column).c_str());
    if (order != 0) return order < 0;
  }
  return a.rows[0]->line < b.rows[0]->line;
}

/// What the rows of an action say in one column, each once.
template <class Read>
std::string joined_cells(const Action& action, Read read) {
  std::vector<std::string> cells;
  cells.reserve(action.rows.size());
  for (const SheetRow* row : action.rows) cells.push_back(read(*row));
  cells.erase(std::ranges::unique(cells).begin(), cells.end());
  return join(cells, " and ");
}

}  // namespace

std::vector<Action> work_list(const Plan& plan, const Fabric& actual) {
  auto actions = WorkPlanner(plan, actual).run();
  std::ranges::stable_sort(actions, is_done_before);
  return actions;
}

List work_rows(const Plan& plan, std::span<const Action> actions) {
  std::set<std::string> used{"action", "task", "at", "from", "to", "line"};
  std::vector<std::string> keys;
  for (const std::string& heading : plan.headings) {
    keys.push_back(heading);
    for (unsigned count = 2; !used.insert(keys.back()).second; ++count)
      keys.back() = fmt::format("{} {}", heading, count);
  }
  List rows;
  for (const Action& action : actions) {
    Record record{{"action", action_name(action.kind)},
                  {"task", action.task},
                  {"at", action.at},
                  {"from", action.from},
                  {"to", action.to},
                  {"line", joined_cells(action, [](const SheetRow& row) { return std::to_string(row.line); })}};
    for (std::size_t column = 0; column < keys.size(); ++column) {
      record.push_back(
          {keys[column], joined_cells(action, [column](const SheetRow& row) { return row.cells[column]; })});
    }
    rows.emplace_back(std::move(record));
  }
  return rows;
}

}  // namespace ibsh::model
