#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "model/names.h"
#include "model/plans/host_numbers.h"
#include "model/plans/planned_devices.h"
#include "model/traits.h"

namespace ibsh::model {
namespace {

/// "mlx5_" for "mlx5_4", and "hca-" for "HCA-5".
std::string adapter_stem(std::string_view adapter) {
  return lowercase(adapter.substr(0, adapter.find_last_not_of("0123456789") + 1));
}

template <class Key>
std::pair<Key, std::size_t> most_voted(const std::map<Key, std::size_t>& votes) {
  if (votes.empty()) return {};
  return *std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
}

class HostBinder {
 public:
  HostBinder(const Fabric& actual, const NameIndex& index) : actual_(actual), index_(index), numbers_(actual) {}

  void run(std::span<PlannedDevice> hosts) {
    for (const PlannedDevice& host : hosts) {
      for (const CableEnd& end : host.ends) starts_at_0_ |= end.planned->number == 0;
    }
    for (PlannedDevice& host : hosts) {
      if (host.is_placeholder) host.namesakes = adapters_in_places_of(host);
      sort_ends(host);
    }
    bind_numbered();
    bind_unspecified();
  }

 private:
  /// Those ends of a host that are bound in one way.
  struct Ends {
    const PlannedDevice* host = nullptr;
    std::vector<CableEnd> ends;
  };

  const Node& node(NodeId id) const { return actual_.nodes[id]; }

  unsigned number_of(const CableEnd& end) const {
    return *end.planned->number + (starts_at_0_ && end.planned->adapter.empty() ? 1U : 0U);
  }

  unsigned highest_number(std::span<const CableEnd> ends) const {
    unsigned highest = 0;
    for (const CableEnd& end : ends) highest = std::max(highest, number_of(end));
    return highest;
  }

  /// The host that holds most of a placeholder's places, unless the fabric uses the placeholder too.
  std::vector<NodeId> adapters_in_places_of(const PlannedDevice& host) const {
    if (!host.namesakes.empty()) return host.namesakes;
    std::map<std::string_view, std::size_t> votes;
    for (const CableEnd& end : host.ends) {
      const auto there = occupant(actual_, end);
      if (const auto name = there ? host_of(node(there->node)) : std::nullopt) ++votes[*name];
    }
    return votes.empty() ? std::vector<NodeId>() : index_.find(most_voted(votes).first);
  }

  void bind(const CableEnd& end, PortRef at) {
    *end.bound = {node(at.node).name, at.port, false, at.node};
    taken_.insert(at);
  }

  /// An adapter that no name finds may be the one in its place, if that has no name.
  void bind_absent(const CableEnd& end, BoundEnd absent) {
    const auto there = occupant(actual_, end);
    const Node* adapter = there ? &node(there->node) : nullptr;
    if (adapter != nullptr && !adapter->is_switch() && is_nameless(*adapter) && !is_aggregation_node(*adapter)) {
      bind(end, *there);
    } else {
      *end.bound = std::move(absent);
    }
  }

  void sort_ends(const PlannedDevice& host) {
    Ends numbered{&host};
    Ends unspecified{&host};
    for (const CableEnd& end : host.ends) {
      if (!end.planned->adapter.empty() && bind_named(host, end)) continue;
      (end.planned->number ? numbered : unspecified).ends.push_back(end);
    }
    if (!numbered.ends.empty() && !bind_to_own_ports(numbered)) {
      // A sheet may give each of a host's adapters its own port 1, and a fabric may give them all one name.
      if (!repeats_a_number(numbered) && tells_names_apart(host.namesakes)) {
        numbered_.push_back(std::move(numbered));
      } else {
        unspecified.ends.insert(unspecified.ends.end(), numbered.ends.begin(), numbered.ends.end());
      }
    }
    if (!unspecified.ends.empty()) unspecified_.push_back(std::move(unspecified));
  }

  std::vector<NodeId> adapters_called(const PlannedDevice& host, const PlannedEnd& planned) const {
    const auto those = [&](auto test) {
      std::vector<NodeId> ids;
      std::ranges::copy_if(host.namesakes, std::back_inserter(ids),
                           [&](NodeId id) { return test(adapter_name(node(id))); });
      return ids;
    };
    auto found = those([&](std::string_view name) { return equal_ignoring_case(name, planned.adapter); });
    if (found.empty()) found = index_.find(fmt::format("{} {}", planned.name, planned.adapter));
    if (!found.empty() || planned.number) return found;
    // One host's mlx5_4 is another's HCA-5, by what wrote its description.
    const std::string stem = adapter_stem(planned.adapter);
    if (!those([&](std::string_view name) { return adapter_stem(name) == stem; }).empty()) return {};
    const auto number = adapter_number(planned.adapter);
    found = those([&](std::string_view name) { return number && adapter_number(name) == number; });
    return found.empty() ? those([](std::string_view name) { return name.empty(); }) : found;
  }

  /// False if the fabric has no adapter of that name, and the name counts adapters, as "ib0" does.
  bool bind_named(const PlannedDevice& host, const CableEnd& end) {
    const PlannedEnd& planned = *end.planned;
    auto found = adapters_called(host, planned);
    if (found.empty() && planned.number && !host.namesakes.empty()) return false;
    const auto there = occupant(actual_, end);
    if (there && std::ranges::count(found, there->node) > 0) {
      bind(end, {there->node, planned.adapter_port.value_or(there->port)});
    } else if (found.size() == 1 && !adapter_name(node(found[0])).empty()) {
      bind(end, {found[0], planned.adapter_port.value_or(first_cabled_port(node(found[0])))});
    } else {
      const std::string name =
          found.empty() ? fmt::format("{} {}", planned.name, planned.adapter) : node(found[0]).name;
      bind_absent(end,
                  {name, planned.adapter_port.value_or(1), false, {}, host.key + ' ' + lowercase(planned.adapter)});
    }
    return true;
  }

  /// Where a name stands for one adapter, a number is that adapter's own port.
  bool bind_to_own_ports(const Ends& numbered) {
    constexpr unsigned most_adapter_ports = 2;
    const PlannedDevice& host = *numbered.host;
    if (host.namesakes.empty()) {
      const bool is_one_adapter = highest_number(numbered.ends) <= most_adapter_ports && !repeats_a_number(numbered);
      for (const CableEnd& end : numbered.ends) {
        const auto port = static_cast<PortNumber>(is_one_adapter ? number_of(end) : 1);
        bind_absent(end, {host.name(), port, false, {}, is_one_adapter ? host.key : ""});
      }
      return true;
    }
    const NodeId id = host.namesakes.front();
    const bool names_the_host = !adapter_name(node(id)).empty() && !equal_ignoring_case(host.name(), node(id).name) &&
                                !try_parse_guid(host.name());
    const bool has_the_ports = highest_number(numbered.ends) <= node(id).port_count();
    if (host.namesakes.size() > 1 || (names_the_host && !has_the_ports)) return false;
    for (const CableEnd& end : numbered.ends) {
      const bool counts_in_host = !has_the_ports && numbered.ends.size() == 1;
      bind(end, {id, counts_in_host ? first_cabled_port(node(id)) : static_cast<PortNumber>(number_of(end))});
    }
    return true;
  }

  bool repeats_a_number(const Ends& numbered) const {
    std::set<unsigned> numbers;
    return !std::ranges::all_of(numbered.ends,
                                [&](const CableEnd& end) { return numbers.insert(number_of(end)).second; });
  }

  bool tells_names_apart(std::span<const NodeId> adapters) const {
    std::set<std::string_view> names;
    return std::ranges::all_of(adapters, [&](NodeId id) {
      return !adapter_name(node(id)).empty() && names.insert(adapter_name(node(id))).second;
    });
  }

  std::string stem_of(const Ends& numbered) const {
    return adapter_stem(adapter_name(node(numbered.host->namesakes[0])));
  }

  std::map<unsigned, PortRef> ports_of(const Ends& numbered, Numbering numbering) {
    return numbers_.ports_of(numbered.host->namesakes, numbering, highest_number(numbered.ends));
  }

  /// All hosts whose adapters are named alike are numbered in one way: that which finds most of them in their places.
  void bind_numbered() {
    std::map<std::pair<std::string, Numbering>, std::pair<std::size_t, std::size_t>> merits;
    for (const Ends& numbered : numbered_) {
      for (const Numbering numbering : {Numbering::by_name, Numbering::by_rank}) {
        const auto ports = ports_of(numbered, numbering);
        auto& [in_place, found] = merits[{stem_of(numbered), numbering}];
        for (const CableEnd& end : numbered.ends) {
          const auto port = ports.find(number_of(end));
          if (port != ports.end()) ++found;
          if (port != ports.end() && port->second == occupant(actual_, end)) ++in_place;
        }
      }
    }
    for (const Ends& numbered : numbered_) {
      const std::string stem = stem_of(numbered);
      const bool is_by_rank = merits[{stem, Numbering::by_rank}] > merits[{stem, Numbering::by_name}];
      const auto ports = ports_of(numbered, is_by_rank ? Numbering::by_rank : Numbering::by_name);
      for (const CableEnd& end : numbered.ends) {
        if (const auto port = ports.find(number_of(end)); port != ports.end()) {
          bind(end, port->second);
        } else {
          bind_absent(end, {fmt::format("{} port {}", numbered.host->name(), *end.planned->number)});
        }
      }
    }
  }

  /// The adapter's name that most of a switch's unspecified places have, where that is clear.
  std::map<NodeId, std::string_view> rails_of_switches() const {
    std::map<NodeId, std::map<std::string_view, std::size_t>> votes;
    std::map<NodeId, std::size_t> totals;
    for (const Ends& unspecified : unspecified_) {
      for (const CableEnd& end : unspecified.ends) {
        const auto there = occupant(actual_, end);
        if (!there || adapter_name(node(there->node)).empty()) continue;
        ++votes[*end.far->node][adapter_name(node(there->node))];
        ++totals[*end.far->node];
      }
    }
    std::map<NodeId, std::string_view> rails;
    for (const auto& [id, names] : votes) {
      const auto [name, count] = most_voted(names);
      if (count > 1 && count * 3 >= totals[id] * 2) rails[id] = name;
    }
    return rails;
  }

  void bind_to_rails(const Ends& unspecified, const std::map<NodeId, std::string_view>& rails) {
    const auto& adapters = unspecified.host->namesakes;
    if (!tells_names_apart(adapters)) return;
    for (const CableEnd& end : unspecified.ends) {
      const auto rail = end.far->node ? rails.find(*end.far->node) : rails.end();
      if (rail == rails.end()) continue;
      const auto id = std::ranges::find(adapters, rail->second, [&](NodeId each) { return adapter_name(node(each)); });
      if (id == adapters.end() || node(*id).linked_ports().size() != 1) continue;
      if (const PortRef at{*id, first_cabled_port(node(*id))}; !taken_.contains(at)) bind(end, at);
    }
  }

  /// The sheet does not say which adapter it means: that of the switch's rail, else whichever is there.
  void bind_unspecified() {
    const auto rails = rails_of_switches();
    for (const Ends& unspecified : unspecified_) {
      const PlannedDevice& host = *unspecified.host;
      const std::set<NodeId> adapters(host.namesakes.begin(), host.namesakes.end());
      bind_to_rails(unspecified, rails);
      for (const CableEnd& end : unspecified.ends) {
        const auto there = end.bound->node ? std::nullopt : occupant(actual_, end);
        if (there && adapters.contains(there->node) && !taken_.contains(*there)) bind(end, *there);
      }
      const bool lacks_adapters = adapters.size() < host.ends.size() || host.is_placeholder;
      for (const CableEnd& end : unspecified.ends) {
        if (end.bound->node) continue;
        *end.bound = {host.name()};
        if (lacks_adapters) bind_absent(end, *end.bound);
        if (end.bound->node || adapters.size() != 1) continue;
        const PortRef at{host.namesakes[0], first_cabled_port(node(host.namesakes[0]))};
        if (!taken_.contains(at)) bind(end, at);
      }
    }
  }

  const Fabric& actual_;
  const NameIndex& index_;
  HostNumbers numbers_;
  bool starts_at_0_ = false;
  std::vector<Ends> numbered_;
  std::vector<Ends> unspecified_;
  std::set<PortRef> taken_;
};

}  // namespace

void bind_hosts(std::span<PlannedDevice> hosts, const Fabric& actual, const NameIndex& index) {
  HostBinder(actual, index).run(hosts);
}

}  // namespace ibsh::model
