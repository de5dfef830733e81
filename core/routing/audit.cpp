#include "routing/audit.h"

#include <map>
#include <utility>

#include "routing/hops.h"

namespace ibsh::routing {
namespace {

class Auditor {
 public:
  Auditor(const SwitchGraph& graph, bool uses_qos, bool is_adaptive)
      : graph_(graph),
        hops_(graph),
        tree_(graph),
        credits_(graph, uses_qos),
        audit_{is_adaptive},
        turning_routes_(graph.channel_count()),
        tally_at_end_(graph.size()),
        counted_(graph.size()) {}

  Audit run() && {
    for (const EndPort& to : destinations_in(graph_)) {
      for (unsigned offset = 0; offset < to.lid_count; ++offset)
        judge(to, static_cast<std::uint16_t>(to.first_lid + offset));
      if (!std::exchange(has_counted_, false)) continue;
      for (auto& tallies : counted_) tallies.clear();
    }
    for (auto& entry : faults_) audit_.faults.push_back(std::move(entry.second));
    list_turns();
    audit_.credit_loop = credits_.find_loop();
    return std::move(audit_);
  }

 private:
  /// What makes faults one: their fate, and a switch and port, or else a destination's home and port.
  using Cause = std::tuple<Fate, bool, SwitchIndex, PortNumber>;

  void judge(const EndPort& to, std::uint16_t lid) {
    tree_.grow(to, lid);
    if (!tree_.is_all_delivered()) {
      find_causes(to, lid);
      count_pairs(to);
    }
    if (!to.is_host) return;
    for (SwitchIndex from = 0; from < graph_.size() && lid == to.first_lid; ++from)
      audit_.host_pairs += tree_.senders_at(from);
    credits_.add(tree_);
    count_detours(to);
  }

  void find_causes(const EndPort& to, std::uint16_t lid) {
    std::size_t lacking = 0;
    std::size_t switches = 0;
    for (SwitchIndex index = 0; index < graph_.size(); ++index) {
      lacking += tree_[index].fate == Fate::missing ? 1U : 0U;
      switches += graph_.are_apart(index, to.home) ? 0U : 1U;
    }
    RouteFault* unrouted = nullptr;
    if (lacking > 1 && 2 * lacking > switches) {
      unrouted = &faults_[{Fate::missing, true, to.home, to.home_port}];
      if (lacking > unrouted->lid_count)
        *unrouted = {Fate::missing, to.at, true, {to.at, lid}, lacking, {}, unrouted->pairs};
    }
    for (SwitchIndex index = 0; index < graph_.size(); ++index) {
      const Fate fate = tree_[index].fate;
      if (fate == Fate::onward || fate == Fate::delivered) {
        tally_at_end_[index] = nullptr;
      } else if (fate == Fate::unknown) {
        tally_at_end_[index] = &audit_.unknown;
      } else {
        tally_at_end_[index] =
            &(fate == Fate::missing && unrouted != nullptr ? *unrouted : fault_at(index, to, lid)).pairs;
      }
    }
  }

  RouteFault& fault_at(SwitchIndex end, const EndPort& to, std::uint16_t lid) {
    const Fate fate = tree_[end].fate;
    const std::vector<SwitchIndex> loop = fate == Fate::loop ? loop_through(end, to) : std::vector<SwitchIndex>();
    SwitchIndex index = loop.empty() ? end : loop.front();
    PortNumber port = fate == Fate::missing ? 0 : tree_[index].port;
    // A link that is up but not Active stops both directions.
    if (const Exit& exit = graph_.exit_at(tree_[index].exit); fate == Fate::dead_port && exit.next != no_switch)
      std::tie(index, port) = std::min(std::pair(index, port), std::pair(exit.next, exit.arrival));
    RouteFault& fault = faults_[{fate, false, index, port}];
    const bool is_better_example = to.is_host && graph_.index_of(fault.example.at.node) != no_switch;
    if (fault.lid_count++ > 0 && !is_better_example) return fault;
    fault.fate = fate;
    fault.at = {graph_.id(index), port};
    fault.example = {to.at, lid};
    fault.loop.clear();
    for (const SwitchIndex each : loop) fault.loop.push_back({graph_.id(each), tree_[each].port});
    return fault;
  }

  /// It starts with the likeliest culprit: of the switches that send the packet no nearer, the nearest.
  std::vector<SwitchIndex> loop_through(SwitchIndex start, const EndPort& to) const {
    const auto hops = hops_.hops_to(to.home);
    const auto after = [&](SwitchIndex index) { return graph_.exit_at(tree_[index].exit).next; };
    std::vector<SwitchIndex> loop{start};
    while (after(loop.back()) != start) loop.push_back(after(loop.back()));
    std::ranges::rotate(loop, std::ranges::min_element(loop, {}, [&](SwitchIndex index) {
                          return std::tuple(hops[after(index)] < hops[index], hops[index], index);
                        }));
    return loop;
  }

  void count_pairs(const EndPort& to) {
    std::map<Pairs*, std::vector<SwitchIndex>> sources;
    for (SwitchIndex from = 0; from < graph_.size(); ++from) {
      if (Pairs* pairs = tally_at_end_[tree_[from].end]) sources[pairs].push_back(from);
    }
    for (auto& [pairs, switches] : sources) {
      if (audit_.is_adaptive && to.is_host) add_upstream(to, switches);
      for (const SwitchIndex from : switches) count_pairs_from(from, to, *pairs);
    }
  }

  /// Adds the switches that may choose to send through any of these.
  void add_upstream(const EndPort& to, std::vector<SwitchIndex>& switches) const {
    const auto hops = hops_.hops_to(to.home);
    std::vector<bool> is_listed(graph_.size());
    for (const SwitchIndex index : switches) is_listed[index] = true;
    for (std::size_t i = 0; i < switches.size() && switches.size() < graph_.size(); ++i) {
      const SwitchIndex here = switches[i];
      for (const Exit& exit : graph_.exits(here)) {
        if (exit.next == no_switch || exit.passage != Passage::open || is_listed[exit.next]) continue;
        if (hops[exit.next] <= hops[here] || tree_[exit.next].fate == Fate::missing) continue;
        if (graph_.are_apart(exit.next, to.home)) continue;
        is_listed[exit.next] = true;
        switches.push_back(exit.next);
      }
    }
  }

  void count_pairs_from(SwitchIndex from, const EndPort& to, Pairs& pairs) {
    if (std::ranges::count(counted_[from], &pairs) > 0) return;
    counted_[from].push_back(&pairs);
    has_counted_ = true;
    (to.is_host ? pairs.hosts : pairs.mixed) += tree_.senders_at(from);
    if (to.is_cabled() || from != to.home) ++(to.is_host ? pairs.mixed : pairs.switches);
  }

  void count_detours(const EndPort& to) {
    const auto shortest = hops_.hops_to(to.home);
    for (SwitchIndex from = 0; from < graph_.size(); ++from) {
      const RouteTree::Stop& stop = tree_[from];
      if (stop.hops <= shortest[from] || stop.hosts == 0 || tree_.fate_from(from) != Fate::delivered) continue;
      if (shortest[stop.next] >= shortest[from]) turning_routes_[stop.exit] += stop.hosts;
      audit_.detours.routes += tree_.senders_at(from);
      audit_.detours.most_extra_hops = std::max(audit_.detours.most_extra_hops, stop.hops - shortest[from]);
    }
  }

  void list_turns() {
    std::vector<Channel> turns;
    for (Channel channel = 0; channel < graph_.channel_count(); ++channel) {
      if (turning_routes_[channel] > 0) turns.push_back(channel);
    }
    std::ranges::stable_sort(turns, std::greater(), [this](Channel channel) { return turning_routes_[channel]; });
    for (const Channel channel : turns) audit_.detours.turns.push_back(graph_.port_of(channel));
  }

  const SwitchGraph& graph_;
  const HopTable hops_;
  RouteTree tree_;
  CreditGraph credits_;
  Audit audit_;
  std::map<Cause, RouteFault> faults_;
  std::vector<std::uint64_t> turning_routes_;  ///< by channel
  std::vector<Pairs*> tally_at_end_;           ///< by switch: where the routes that end there are counted
  std::vector<std::vector<Pairs*>> counted_;   ///< by source: where its pairs with this destination already are
  bool has_counted_ = false;
};

}  // namespace

Audit audit_routes(const SwitchGraph& graph, bool uses_qos, bool is_adaptive) {
  return Auditor(graph, uses_qos, is_adaptive).run();
}

std::vector<std::string> unjudged_in(const SwitchGraph& graph) {
  std::set<model::PortRef> judged;
  for (const EndPort& end : destinations_in(graph)) judged.insert(end.at);
  std::vector<std::string> others;
  for (const EndPort& end : graph.end_ports()) {
    if (!judged.contains(end.at)) others.push_back(graph.fabric().label(end.at));
  }
  return others;
}

}  // namespace ibsh::routing
