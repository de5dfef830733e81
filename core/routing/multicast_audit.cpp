#include "routing/multicast_audit.h"

#include "model/forwarding.h"
#include "routing/cycle.h"

namespace ibsh::routing {
namespace {

using model::PortRef;

class Tree {
 public:
  Tree(const SwitchGraph& graph, std::uint16_t mlid)
      : graph_(graph),
        mlid_(mlid),
        ports_(graph.size()),
        members_(graph.size()),
        onward_(graph.size()),
        back_(graph.size()) {
    for (SwitchIndex index = 0; index < graph.size(); ++index) {
      const model::Forwarding& tables = tables_of(graph.node(index));
      is_known_ &= tables.knows(mlid);
      ports_[index] = tables.out_ports(mlid);
    }
    for (SwitchIndex index = 0; index < graph.size(); ++index) {
      for (const PortNumber port : ports_[index]) add(index, port);
    }
  }

  GroupAudit audit() const {
    GroupAudit result;
    for (const auto& members : members_) result.members += members.size();
    const auto successors = [this](Channel channel) { return copies_of(channel); };
    for (const Channel channel : find_cycle(graph_.channel_count(), links_, successors))
      result.loop.push_back(graph_.port_of(channel));
    if (is_known_) result.split = split(result.members);
    std::set<model::NodeId> named;
    if (result.split && result.split->gap) named.insert(result.split->gap->node);
    for (const Gap& gap : gaps_) {
      const bool lacks_entry = ports_[gap.near].empty() && tables_of(graph_.node(gap.near)).knows(mlid_);
      if (lacks_entry && named.insert(gap.at.node).second) result.dead_ends.push_back(gap.at);
    }
    return result;
  }

 private:
  using Switches = std::vector<bool>;
  struct Gap {
    PortRef at;
    SwitchIndex near;
    SwitchIndex far;
  };

  void add(SwitchIndex index, PortNumber port) {
    const Exit& exit = graph_.exits(index)[port];
    const PortRef at{graph_.id(index), port};
    is_known_ &= exit.passage != Passage::unknown;
    if (exit.passage != Passage::open) {
      if (!exit.is_to_end_port) gaps_.push_back({at, index, exit.next});
    } else if (exit.next == no_switch) {
      members_[index].push_back(graph_.fabric().port(at).peer.value_or(at));
    } else {
      links_.push_back(graph_.channel(index, port));
      onward_[index].push_back(exit.next);
      back_[exit.next].push_back(index);
      if (!std::ranges::binary_search(ports_[exit.next], exit.arrival))
        gaps_.push_back({{graph_.id(exit.next), exit.arrival}, exit.next, index});
    }
  }

  /// A switch sends a copy out of each of the group's ports but the one that the packet came in by.
  std::vector<Channel> copies_of(Channel channel) const {
    const Exit& entry = graph_.exit_at(channel);
    std::vector<Channel> copies;
    for (const PortNumber port : ports_[entry.next]) {
      const Exit& exit = graph_.exits(entry.next)[port];
      if (port != entry.arrival && exit.next != no_switch && exit.passage == Passage::open)
        copies.push_back(graph_.channel(entry.next, port));
    }
    return copies;
  }

  static Switches reach(SwitchIndex start, const std::vector<std::vector<SwitchIndex>>& steps) {
    Switches reached(steps.size());
    reached[start] = true;
    for (std::vector<SwitchIndex> pending{start}; !pending.empty();) {
      const SwitchIndex here = pending.back();
      pending.pop_back();
      for (const SwitchIndex next : steps[here]) {
        if (!reached[next]) pending.push_back(next);
        reached[next] = true;
      }
    }
    return reached;
  }

  /// Of the sets of switches that all hear each other, the one with the most members, and their number.
  std::pair<Switches, std::size_t> largest_part() const {
    std::pair<Switches, std::size_t> largest;
    Switches is_placed(graph_.size());
    for (SwitchIndex start = 0; start < graph_.size(); ++start) {
      if (is_placed[start] || members_[start].empty()) continue;
      Switches part = reach(start, onward_);
      const Switches heard = reach(start, back_);
      std::size_t members = 0;
      for (SwitchIndex index = 0; index < graph_.size(); ++index) {
        part[index] = part[index] && heard[index];
        if (!part[index]) continue;
        is_placed[index] = true;
        members += members_[index].size();
      }
      if (members > largest.second) largest = {std::move(part), members};
    }
    return largest;
  }

  std::optional<Split> split(std::size_t members) const {
    const auto [part, inside] = largest_part();
    if (inside == members) return std::nullopt;
    SwitchIndex outsider = 0;
    while (part[outsider] || members_[outsider].empty()) ++outsider;
    Split result{members - inside, members_[outsider].front(), {}};
    for (const Gap& gap : gaps_) {
      const bool is_at_border = gap.far == no_switch ? !part[gap.near] : part[gap.near] != part[gap.far];
      if (is_at_border && !result.gap) result.gap = gap.at;
    }
    return result;
  }

  const SwitchGraph& graph_;
  std::uint16_t mlid_;
  bool is_known_ = true;
  std::vector<std::span<const PortNumber>> ports_;
  std::vector<std::vector<PortRef>> members_;
  std::vector<std::vector<SwitchIndex>> onward_;
  std::vector<std::vector<SwitchIndex>> back_;
  std::vector<Channel> links_;
  std::vector<Gap> gaps_;
};

}  // namespace

GroupAudit audit_group(const SwitchGraph& graph, std::uint16_t mlid) { return Tree(graph, mlid).audit(); }

}  // namespace ibsh::routing
