#include "checks/pattern.h"

#include <fmt/format.h>

#include <map>

#include "base/hostlist.h"
#include "base/text.h"
#include "checks/dead_ports.h"
#include "model/names.h"
#include "model/shape/joined_planes.h"
#include "model/shape/misplaced_adapters.h"
#include "model/shape/short_hosts.h"
#include "model/shape/switch_names.h"
#include "model/shape/uplink_faults.h"
#include "model/shape/votes.h"
#include "model/traits.h"

namespace ibsh::checks {
namespace {

using model::NodeId;
using model::PortRef;

/// Puts into words what breaks the fabric's own pattern.
class PatternFindings {
 public:
  PatternFindings(const model::Fabric& fabric, const Options& options, Findings& out)
      : joined_(fabric),
        fabric_(joined_.fabric()),
        shape_(shape_of(fabric_)),
        names_(distinct_switch_names(fabric_)),
        dead_ports_(fabric, options, out),
        reports_uplinks_(!options.skipped.contains("uplinks")) {}

  void add() && {
    const std::vector<model::UplinkFault> uplink_faults = find_uplink_faults(fabric_, shape_);
    for (const auto& fault : uplink_faults) absorb_disabled(fault);
    join_ports_across_leaves();
    // Each cause gets all its additions before any is moved.
    std::vector<std::pair<Finding, Causes>> found;
    for (const auto& host : find_short_hosts(fabric_, shape_)) found.emplace_back(short_host(host), causes_of(host));
    for (const auto& fault : uplink_faults) found.emplace_back(uplinks(fault), causes_of(fault));
    for (const auto& absent : shape_.absent_leaves) dead_ports_.add_effect(absent_leaf(absent), causes_of(absent));
    for (const auto& stray : find_misplaced_adapters(fabric_, shape_)) dead_ports_.add_effect(misplaced(stray), {});
    for (auto& [finding, causes] : found) dead_ports_.add_effect(std::move(finding), causes);
    dead_ports_.finish();
  }

 private:
  using Causes = std::vector<DeadPortFindings::Cause>;

  static std::optional<Place> far_end(const model::MissingUplink& cable) {
    if (!cable.parent) return std::nullopt;
    return cable.parent_port ? Place({*cable.parent, *cable.parent_port}) : Place(*cable.parent);
  }

  struct DisabledEnd {
    PortRef at;
    std::optional<Place> other_end;
  };

  std::vector<DisabledEnd> disabled_ends(const model::UplinkFault& fault) const {
    std::vector<DisabledEnd> ends;
    const auto add_if_disabled = [&](PortRef at, const std::optional<Place>& other_end) {
      const auto& info = fabric_.port(at).info;
      if (info && phys_state_of(*info) == wire::PhysState::disabled) ends.push_back({at, other_end});
    };
    for (const model::MissingUplink& cable : fault.missing) {
      if (!cable.port) continue;
      const PortRef own{fault.node, *cable.port};
      add_if_disabled(own, far_end(cable));
      if (cable.parent && cable.parent_port) add_if_disabled({*cable.parent, *cable.parent_port}, Place(own));
    }
    return ends;
  }

  void absorb_disabled(const model::UplinkFault& fault) {
    if (!reports_uplinks_) return;
    for (const DisabledEnd& end : disabled_ends(fault)) dead_ports_.absorb_disabled(end.at, end.other_end);
  }

  DeadPortFindings::Cause join_ports(std::span<const PortRef> ports, std::string_view far_end) {
    std::vector<std::string> others;
    for (const PortRef at : ports.subspan(1)) others.push_back(place(at));
    return dead_ports_.join_ports(ports, fmt::format("likewise {}; all probably led to {}", some_of(others), far_end));
  }

  /// The ports that went down on each of these leaves.
  void join_ports_across(const std::vector<NodeId>& leaves, std::string_view far_end) {
    for (const PortNumber number : dead_ports_.unexplained_on(leaves.front())) {
      std::vector<PortRef> ports;
      for (const NodeId id : leaves) {
        if (std::ranges::count(dead_ports_.unexplained_on(id), number) == 0) break;
        ports.push_back({id, number});
      }
      if (ports.size() == leaves.size()) join_ports(ports, far_end);
    }
  }

  /// A spine has one port number on all leaves of its pod, and a host on all leaves of its unit.
  void join_ports_across_leaves() {
    constexpr std::size_t fewest_leaves = 3;
    for (const model::Pod& pod : shape_.pods) {
      if (pod.leaves.size() < fewest_leaves) continue;
      const auto rail = shape_.rails.find(pod.leaves.front());
      const bool is_one_unit =
          rail != shape_.rails.end() && shape_.units[rail->second.unit].leaves().size() >= pod.leaves.size();
      join_ports_across(pod.leaves, is_one_unit ? "one host or spine" : "one spine");
    }
    for (const model::Unit& unit : shape_.units) {
      if (unit.has_matching_ports) join_ports_across(unit.leaves(), "one host");
    }
  }

  Causes causes_of(const model::UplinkFault& fault) {
    Causes causes;
    if (!fault.overused.empty()) return causes;
    for (const model::MissingUplink& cable : fault.missing)
      causes.push_back(cable.port ? dead_ports_.explain({fault.node, *cable.port}, far_end(cable)) : std::nullopt);
    return causes;
  }

  Causes causes_of(const model::ShortHost& entry) {
    Causes causes;
    for (const auto& [adapter, leaf, port] : entry.missing) {
      const std::string remark = fmt::format("by the pattern it led to {} {}", shape_.hosts[entry.host].name, adapter);
      causes.push_back(port ? dead_ports_.explain({*leaf, *port}, {}, remark) : std::nullopt);
    }
    return causes;
  }

  /// A leaf has the same port numbers on most of its spines.
  Causes causes_of(const model::AbsentLeaf& absent) {
    const auto holders =
        absent.leaf ? std::vector{*absent.leaf} : far_nodes(cables_of(fabric_, shape_.tiers, absent.beside.front()).up);
    model::Votes<PortNumber> numbers;
    std::vector<PortRef> ports;
    for (const NodeId id : holders) {
      for (const PortNumber number : dead_ports_.unexplained_on(id)) {
        numbers.add(number);
        ports.push_back({id, number});
      }
    }
    std::erase_if(ports, [&](PortRef at) { return 2 * numbers.of(at.port) <= holders.size(); });
    if (ports.empty()) return {};
    std::ranges::sort(ports, {}, [this](PortRef at) { return std::pair(names_.at(at.node), at.port); });
    return {join_ports(ports, absent.leaf ? "the hosts of one unit" : "one leaf")};
  }

  static Shortfall shortfall_of(const model::UplinkFault& fault) {
    const std::size_t cables = fault.expected - fault.present;
    const auto each = nominal_gbps(fault.rate);
    return {cables, each ? std::optional(*each * static_cast<double>(cables)) : std::nullopt};
  }

  /// "7 of 8 uplinks, 400 Gb/s (12%) lost"
  static std::string loss(const model::UplinkFault& fault) {
    const auto lost = static_cast<double>(fault.expected - fault.present);
    const std::string share = fmt::format("{:.0f}%", 100 * lost / static_cast<double>(fault.expected));
    const auto gbps = shortfall_of(fault).gbps;
    return fmt::format("{} of {} uplinks, {} lost", fault.present, fault.expected,
                       gbps ? fmt::format("{:g} Gb/s ({})", *gbps, share) : share);
  }

  std::string place(PortRef at) const {
    return fmt::format("{}/{}", names_.at(at.node), port_label(fabric_.nodes[at.node], at.port));
  }

  /// "1/17/1, 1/17/2 to spine1; port 5 to spine2; 1 cable to spine4"
  std::string missing_cables(const model::UplinkFault& fault) const {
    std::vector<std::string> parts;
    for (auto first = fault.missing.begin(); first != fault.missing.end();) {
      const auto last = std::find_if(first, fault.missing.end(), [&](const model::MissingUplink& cable) {
        return cable.parent != first->parent || cable.port.has_value() != first->port.has_value();
      });
      std::vector<std::string> ports;
      for (auto cable = first; cable != last && cable->port; ++cable)
        ports.push_back(port_label(fabric_.nodes[fault.node], *cable->port));
      std::string part = ports.empty() ? counted(static_cast<std::size_t>(last - first), "cable") : join(ports, ", ");
      // A panel label needs no word to say what it is.
      if (first->port && ports.front() == std::to_string(*first->port))
        part.insert(0, ports.size() > 1 ? "ports " : "port ");
      parts.push_back(first->parent ? fmt::format("{} to {}", part, names_.at(*first->parent)) : part);
      first = last;
    }
    return join(parts, "; ");
  }

  Finding uplinks(const model::UplinkFault& fault) const {
    Finding finding{Severity::warning, "uplinks", fault.node};
    const std::size_t lost = fault.expected - fault.present;
    if (lost > 0) finding.message = loss(fault);
    if (fault.overused.empty()) {
      finding.message += ": " + missing_cables(fault);
      finding.hint = "plug in, enable or replace these cables; `ib shape` lists both ends of each";
      finding.shortfall = shortfall_of(fault);
    } else {
      std::vector<std::string> overused;
      overused.reserve(fault.overused.size());
      for (const NodeId id : fault.overused) overused.push_back(names_.at(id));
      finding.message += fmt::format("{}uplinks spread unevenly: too many go to {}, and it lacks {}",
                                     lost > 0 ? "; " : "", join(overused, ", "), missing_cables(fault));
      finding.hint = "move the far ends of these cables; `ib shape` lists where each belongs";
    }
    std::vector<std::string> disabled;
    for (const DisabledEnd& end : disabled_ends(fault)) disabled.push_back(place(end.at));
    if (!disabled.empty()) {
      finding.message += fmt::format("; {} {} disabled", join(disabled, ", "), disabled.size() == 1 ? "is" : "are");
      finding.shortfall.reset();
      if (fault.overused.empty() && disabled.size() >= fault.missing.size())
        finding.hint = "if that is not meant, use `ib port enable`";
    }
    if (const model::MissingUplink& cable = fault.missing.front(); fault.missing.size() == 1 && cable.port) {
      finding.at = PortRef{fault.node, *cable.port};
      // The far end of a port that has a cable is where that cable leads.
      if (const auto& peer = fabric_.port({fault.node, *cable.port}).peer) {
        finding.peer = *peer;
      } else {
        finding.peer = far_end(cable);
      }
    }
    return finding;
  }

  Finding misplaced(const model::MisplacedAdapter& stray) const {
    const PortRef now = stray.cable.leaf;
    const std::string home = stray.home_port ? place(*stray.home_port) : names_.at(stray.home);
    std::string hint = fmt::format("move the cable at {} to {}", place(now), home);
    if (stray.is_swapped) {
      // Both findings of a swap give it in the same words.
      const std::string here = place(now);
      hint = fmt::format("swap the cables at {} and {}", std::min(here, home), std::max(here, home));
    }
    const std::string leaf = stray.leaf_is_for.empty() ? "a leaf outside its host's unit"
                                                       : fmt::format("the leaf for {}", stray.leaf_is_for);
    return at_cable(fabric_, stray.cable.own, Severity::warning, "rail",
                    fmt::format("{} is on {}, and belongs on {}", stray.cable.adapter, leaf, names_.at(stray.home)),
                    hint);
  }

  Finding short_host(const model::ShortHost& entry) const {
    const model::Host& host = shape_.hosts[entry.host];
    std::vector<std::string> parts;
    for (const auto& [adapter, leaf, port] : entry.missing) {
      const std::string where = port ? place({*leaf, *port}) : names_.at(leaf.value_or(host.cables.front().leaf.node));
      parts.push_back(leaf ? fmt::format("{} on {}", adapter, where) : adapter);
    }
    return {Severity::warning,
            "missing_adapter",
            host.cables.front().own.node,
            {},
            fmt::format("{} has {} of the {} links that its like have, and lacks {}", host.name, host.cables.size(),
                        entry.usual, join(parts, ", ")),
            "run ibstat on the host: a port that is Down needs its cable seen to, and one that is not listed its card"};
  }

  Finding absent_leaf(const model::AbsentLeaf& absent) const {
    Finding finding{Severity::warning, "missing_adapter"};
    std::vector<std::string> hosts;
    for (const std::size_t i : absent.hosts) {
      hosts.push_back(shape_.hosts[i].name);
      finding.further_places.emplace_back(shape_.hosts[i].cables.front().own.node);
    }
    const std::string list = compress_hostlist(hosts);
    constexpr std::size_t longest_list = 48;
    const std::string lack =
        fmt::format("{} lack {}: {}", counted(hosts.size(), "host"),
                    absent.adapters.empty() ? "an adapter" : join(absent.adapters, ", "),
                    list.size() <= longest_list ? list : fmt::format("{} to {}", hosts.front(), hosts.back()));
    if (absent.leaf) {
      finding.at = *absent.leaf;
      finding.message = "on this leaf, " + lack;
      finding.hint = "look at its ports, and at the cables from these hosts";
      return finding;
    }
    const std::string leaf = absent.likely_name.empty()
                                 ? fmt::format("a leaf beside {} is absent", names_.at(absent.beside.front()))
                                 : fmt::format("a leaf is absent, probably {}", absent.likely_name);
    finding.message = fmt::format("{}; {}", leaf, lack);
    finding.hint = "see whether that switch has power and uplinks";
    return finding;
  }

  const model::JoinedPlanes joined_;
  const model::Fabric& fabric_;
  model::Shape shape_;
  std::map<NodeId, std::string> names_;
  DeadPortFindings dead_ports_;
  bool reports_uplinks_;
};

}  // namespace

void check_pattern(const model::Fabric& fabric, const Options& options, Findings& out) {
  // Even if its own codes are skipped, it has something to add to `port_down`.
  const auto is_wanted = [&](const char* code) { return !options.skipped.contains(code); };
  if (std::ranges::any_of(std::array{"uplinks", "rail", "missing_adapter", "port_down"}, is_wanted))
    PatternFindings(fabric, options, out).add();
}

void check_descriptions(const model::Fabric& fabric, const Options& /*options*/, Findings& out) {
  const auto count = static_cast<std::size_t>(std::ranges::count_if(fabric.nodes, [](const model::Node& node) {
    return node.type == wire::NodeType::ca && !is_aggregation_node(node) && model::is_factory_description(node.name);
  }));
  if (count == 0) return;
  out.push_back({Severity::info,
                 "factory_name",
                 {},
                 {},
                 fmt::format("{} still {} the factory description, so no host name finds {}", counted(count, "adapter"),
                             count == 1 ? "has" : "have", count == 1 ? "it" : "them"),
                 "run rdma-ndd on their hosts, or name them in a --node-name-map"});
}

}  // namespace ibsh::checks
