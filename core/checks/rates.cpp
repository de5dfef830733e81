#include <fmt/format.h>

#include <map>

#include "base/text.h"
#include "checks/family.h"
#include "model/planes.h"
#include "model/traits.h"

namespace ibsh::checks {
namespace {

using model::Link;
using model::NodeId;
using model::PortRef;
using namespace wire;

bool enables(const model::Fabric& fabric, PortRef at, Width width) {
  const auto& info = fabric.port(at).info;
  return info && (info->link_width_enabled & info->link_width_supported & width.code) != 0;
}

bool enables(const model::Fabric& fabric, PortRef at, Speed speed) {
  using namespace port_info;
  const auto& info = fabric.port(at).info;
  const auto& end = fabric.nodes[at.node].end_port(at.port).info;
  if (!info || !end) return false;
  const auto has = [&](Bits<PortInfo> enabled, Bits<PortInfo> supported) {
    return (enabled.get(*info) & supported.get(*info) & speed.code) != 0;
  };
  const bool has_extended = (end->capability_mask & capability::extended_speeds) != 0;
  switch (speed.field) {
    case Speed::Field::base: return has(speed_enabled, speed_supported);
    case Speed::Field::extended:
      return has_extended && speed_ext_enabled.get(*info) != no_extended_speeds &&
             has(speed_ext_enabled, speed_ext_supported);
    case Speed::Field::extended2:
      return has_extended && (end->capability_mask & capability::has_mask2) != 0 &&
             (end->capability_mask2 & capability2::extended_speeds2) != 0 &&
             has(speed_ext2_enabled, speed_ext2_supported);
    case Speed::Field::mellanox: break;
  }
  return false;
}

/// Quantum and Quantum-2 number twice their ports while splitter cables are allowed, and a split port has two lanes.
bool may_be_split(const model::Fabric& fabric, const Link& link, Width width) {
  constexpr PortNumber least_ports = 80;
  return width == width_2x &&
         std::max(fabric.nodes[link.a.node].port_count(), fabric.nodes[link.b.node].port_count()) >= least_ports;
}

bool may_be_split(const model::Fabric& /*fabric*/, const Link& /*link*/, Speed /*speed*/) { return false; }

using Chip = std::optional<std::uint64_t>;

Chip device_id_of(const model::Node& node) { return node.device_id; }

/// A port report has no device IDs. There the upper half of an adapter's GUID is the best sign of its generation.
Chip generation_of(const model::Node& node) {
  return node.device_id || node.is_switch() ? device_id_of(node) : Chip(node.guid.value >> 32U);
}

/// Links are siblings if their ends play the same roles, on the same chips: an older adapter is slower by right.
class Siblings {
 public:
  Siblings(const model::Fabric& fabric, Chip (*chip_of)(const model::Node&))
      : fabric_(fabric), chip_of_(chip_of), has_hosts_(fabric.nodes.size()) {
    links_ = fabric.links();
    // An aggregation node is inside its switch, and has no cable.
    std::erase_if(links_, [&](const Link& link) { return is_aggregation_node(fabric.nodes[link.b.node]); });
    for (const Link& link : links_) {
      if (!fabric.nodes[link.b.node].is_switch()) has_hosts_[link.a.node] = true;
    }
    for (const Link& link : links_) {
      groups_[{roles_of(link), std::nullopt}].push_back(rate_of(fabric, link));
      if (!fabric.nodes[link.b.node].is_switch())
        groups_[{roles_of(link), link.a.node}].push_back(rate_of(fabric, link));
    }
  }

  const std::vector<Link>& links() const { return links_; }

  /// A switch may serve all its hosts at a lower rate on purpose, so hosts are compared on their switch if they can be.
  const std::vector<Rate>& of(const Link& link) const {
    constexpr std::size_t least_on_switch = 3;
    const auto near = groups_.find({roles_of(link), link.a.node});
    if (near != groups_.end() && near->second.size() >= least_on_switch) return near->second;
    return groups_.at({roles_of(link), std::nullopt});
  }

 private:
  using Role = std::tuple<NodeType, bool, Chip>;
  using Roles = std::pair<Role, Role>;

  Roles roles_of(const Link& link) const {
    const auto role = [this](NodeId id) {
      return Role{fabric_.nodes[id].type, has_hosts_[id], chip_of_(fabric_.nodes[id])};
    };
    return std::minmax({role(link.a.node), role(link.b.node)});
  }

  const model::Fabric& fabric_;
  Chip (*chip_of_)(const model::Node&);
  std::vector<bool> has_hosts_;
  std::vector<Link> links_;
  std::map<std::pair<Roles, std::optional<NodeId>>, std::vector<Rate>> groups_;
};

/// Width or speed.
template <class Code>
struct Aspect {
  const char* code;
  const char* noun;
  std::span<const Named<Code>> table;
  std::optional<Code> Rate::*member;
  Chip (*chip_of)(const model::Node&);
  const char* hint;
};

template <class Code>
class Judge {
 public:
  Judge(const model::Fabric& fabric, const Options& options, const Aspect<Code>& aspect)
      : fabric_(fabric), options_(options), aspect_(aspect) {}

  void run(Findings& out) && {
    if (options_.skipped.contains(aspect_.code)) return;
    const Siblings siblings(fabric_, aspect_.chip_of);
    Findings unjudged;
    for (const Link& link : siblings.links()) {
      const auto now = rate_of(fabric_, link).*aspect_.member;
      if (now && rank(*now)) {
        judge(link, *now, siblings.of(link), out);
      } else if (now || (fabric_.topics.empty() && options_.expected.*aspect_.member)) {
        // What a sweep failed to read is reported as such, and a topology file need not give rates.
        unjudged.push_back(at_cable(
            fabric_, link.a, Severity::warning, "incomplete",
            fmt::format("its {} is {}, so it was not judged", aspect_.noun, now ? to_string(*now) : "not in the file"),
            "`ib get portinfo` shows what the port says"));
      }
    }
    add_folded(fabric_, std::move(unjudged), "link", out);
  }

 private:
  struct Usual {
    std::size_t rank = 0;
    std::size_t links = 0;  ///< that reach it
    std::size_t known = 0;
  };

  void judge(const Link& link, Code now, const std::vector<Rate>& siblings, Findings& out) {
    std::optional<Code> enabled;
    for (const auto& [name, each] : aspect_.table) {
      if (enables(fabric_, link.a, each) && enables(fabric_, link.b, each)) enabled = each;
    }
    // A cable's width is that of all its planes, which `plane` judges.
    const bool is_part = std::same_as<Code, Width> && is_plane(fabric_, link);
    const bool could_do_better = !is_part && enabled && rank(now) < rank(*enabled);
    const auto expected = is_part ? std::nullopt : options_.expected.*aspect_.member;
    const Usual usual = usual_among(siblings);
    std::string why;
    if (expected && rank(now) < rank(*expected)) {
      why = to_string(*expected) + " is expected";
    } else if (could_do_better) {
      why = "both ends enable " + to_string(*enabled);
    } else if (rank(now) < usual.rank && !may_be_split(fabric_, link, now)) {
      why = fmt::format("{} of {} such links reach {}", usual.links, usual.known, aspect_.table[usual.rank].name);
    } else {
      return;
    }
    out.push_back(at_cable(
        fabric_, link.a, Severity::warning, aspect_.code, fmt::format("runs at {}, but {}", to_string(now), why),
        enabled && !could_do_better ? "an end enables no more: see `ib get portinfo` on both, and the cable's type"
                                    : aspect_.hint));
  }

  /// The best that at least half of them reach.
  Usual usual_among(const std::vector<Rate>& siblings) {
    const auto [entry, is_new] = usual_.try_emplace(&siblings);
    if (!is_new) return entry->second;
    std::vector<std::size_t> ranks;
    for (const Rate& rate : siblings) {
      const auto& code = rate.*aspect_.member;
      if (code && rank(*code)) ranks.push_back(*rank(*code));
    }
    std::ranges::sort(ranks);
    const std::size_t median = ranks[ranks.size() / 2];
    return entry->second = {median, static_cast<std::size_t>(ranks.end() - std::ranges::lower_bound(ranks, median)),
                            ranks.size()};
  }

  const model::Fabric& fabric_;
  const Options& options_;
  Aspect<Code> aspect_;
  std::map<const std::vector<Rate>*, Usual> usual_;
};

}  // namespace

void check_rates(const model::Fabric& fabric, const Options& options, Findings& out) {
  Judge<Width>(fabric, options,
               {"link_width", "width", widths, &Rate::width, device_id_of,
                "a lane is down: reseat or replace the cable, then `ib port reset`"})
      .run(out);
  Judge<Speed>(fabric, options,
               {"link_speed", "speed", speeds, &Rate::speed, generation_of,
                "see that the cable is rated for more, reseat it, then `ib port reset`"})
      .run(out);
}

}  // namespace ibsh::checks
