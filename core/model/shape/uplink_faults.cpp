#include "model/shape/uplink_faults.h"

#include <algorithm>

#include "model/shape/likeness.h"
#include "model/shape/uplink_pattern.h"

namespace ibsh::model {
namespace {

using Switches = std::vector<const Uplinked*>;

constexpr std::size_t cables_beyond_chance = 24;

std::vector<PortNumber> uplink_ports(const Uplinked& each) {
  std::vector<PortNumber> ports;
  ports.reserve(each.cables.up.size());
  for (const Link& link : each.cables.up) ports.push_back(link.a.port);
  return ports;
}

/// Compares the switches of one tier: with those under the same parents, and then with those elsewhere.
class TierSearch {
 public:
  TierSearch(const Fabric& fabric, const Shape& shape, const Sockets& sockets, const std::vector<NodeId>& row)
      : fabric_(fabric), shape_(shape), sockets_(sockets), row_size_(row.size()) {
    for (const NodeId id : row) {
      Uplinked each(fabric, shape, id);
      // One that is cabled mostly sideways is not part of a tree.
      if (!each.cables.level.empty() && each.cables.level.size() >= each.cables.up.size()) continue;
      totals_.add(each.cables.up.size());
      switches_.push_back(std::move(each));
    }
    Votes<Spread> spreads;
    for (const Uplinked& each : switches_) spreads.add(each.spread);
    for (const auto& [spread, count] : spreads.counts()) with_twin_ += count > 1 && !spread.empty() ? count : 0;
  }

  std::map<NodeId, UplinkFault> run() && {
    Switches uplinked;
    std::vector<std::vector<NodeId>> parents;
    for (const Uplinked& each : switches_) {
      if (each.spread.empty()) continue;
      uplinked.push_back(&each);
      parents.push_back(far_nodes(each.cables.up));
    }
    for (const auto& indexes : group_alike(parents)) {
      Switches group;
      for (const std::size_t i : indexes) group.push_back(uplinked[i]);
      examine_group(group);
      examine_by_ports(group);
    }
    drop_cables_without_room();
    examine_across_groups();
    return std::move(faults_);
  }

 private:
  /// One pattern, and the switches that come close to it.
  struct Comparison {
    const Votes<Spread>& variants;  ///< of the whole group
    Switches models;
    Switches damaged;
    std::size_t voters() const { return models.size() + damaged.size(); }
  };

  /// Compute and storage leaves may share their spines, so what one pattern leaves over may have another.
  void examine_group(Switches rest) {
    constexpr unsigned most_patterns = 4;
    Votes<Spread> variants;
    for (const Uplinked* each : rest) variants.add(each->spread);
    for (unsigned round = 0; round < most_patterns && !rest.empty(); ++round) {
      const Spread usual = (*std::ranges::max_element(rest, {}, [&](const Uplinked* each) {
                             return std::pair(variants.of(each->spread), each->cables.up.size());
                           }))->spread;
      Comparison comparison{.variants = variants};
      const auto take = [&](Switches& into, auto test) {
        std::ranges::copy_if(rest, std::back_inserter(into), test);
        std::erase_if(rest, test);
      };
      take(comparison.models, [&](const Uplinked* each) { return each->spread == usual; });
      const UplinkPattern pattern(fabric_, shape_, comparison.models);
      take(comparison.damaged, [&](const Uplinked* each) { return pattern.is_damaged_copy(*each); });
      if (round == 0) leading_.insert(comparison.models.begin(), comparison.models.end());
      if (is_convincing(pattern, comparison)) report(pattern, comparison);
    }
  }

  /// Where most switches lack a cable or two, no whole cabling has a majority, but each port still has one.
  void examine_by_ports(const Switches& group) {
    Votes<Spread> variants;
    for (const Uplinked* each : group) variants.add(each->spread);
    if (variants.counts().size() < 2 || variants.has_clear_majority()) return;
    const auto pattern = UplinkPattern::by_ports(fabric_, shape_, group);
    Switches covered;
    std::ranges::copy_if(group, std::back_inserter(covered),
                         [&](const Uplinked* each) { return pattern.covers(*each); });
    if (!is_clear_majority(covered.size(), group.size()) || covered.size() * pattern.uplinks() < cables_beyond_chance)
      return;
    Votes<std::size_t> totals;
    Votes<std::vector<PortNumber>> layouts;
    for (const Uplinked* each : covered) {
      totals.add(each->cables.up.size());
      layouts.add(uplink_ports(*each));
    }
    // Each leaf may leave out other spines by design, but then all have as many uplinks.
    if (totals.of(pattern.uplinks()) == 0 && totals.has_clear_majority()) return;
    for (const Uplinked* each : covered) {
      const std::size_t present = each->cables.up.size();
      const bool is_slight = is_slight_share(pattern.uplinks() - present, pattern.uplinks());
      const bool is_damaged = pattern.has_holes(*each) || (is_slight && !pattern.is_in_proportion(*each));
      const bool is_rare = layouts.of(uplink_ports(*each)) <= std::max<std::size_t>(2, covered.size() / 8);
      if (present == pattern.uplinks() || !is_damaged || !is_rare) continue;
      UplinkFault fault{each->id, present, 0, pattern.rate(), pattern.place_shortfall(*each, sockets_)};
      fault.expected = present + fault.missing.size();
      if (!fault.missing.empty()) faults_[each->id] = std::move(fault);
    }
  }

  bool is_usual_elsewhere(const UplinkPattern& pattern, const Comparison& comparison) const {
    return comparison.variants.total() < totals_.total() && is_clear_majority(totals_.of(pattern.uplinks()), row_size_);
  }

  bool is_convincing(const UplinkPattern& pattern, const Comparison& comparison) const {
    if (comparison.damaged.empty()) return false;
    const std::size_t models = comparison.models.size();
    const std::size_t group = comparison.variants.total();
    std::size_t lacking = 0;
    for (const Uplinked* each : comparison.damaged) lacking += cables_in(pattern.shortfall(*each));
    const bool shares_ports =
        std::ranges::all_of(comparison.damaged, [&](const Uplinked* each) { return pattern.shares_ports_with(*each); });
    if (models == 1) {
      // Of two switches neither is a majority, but their bundles of cables may have one.
      const Uplinked& other = *comparison.damaged.front();
      const bool is_odd_bundle = lacking == 1 && pattern.uplinks() >= 4 && pattern.is_even() && shares_ports &&
                                 pattern.spread().size() > 1 && other.cables.down.size() == pattern.downlinks() &&
                                 pattern.is_of_its_kind(other);
      return group == 2 && pattern.surplus(other).empty() && (is_odd_bundle || is_usual_elsewhere(pattern, comparison));
    }
    // Where most switches are cabled in a way of their own, a few cables agree by chance.
    if (models * pattern.uplinks() < cables_beyond_chance &&
        !is_clear_majority(with_twin_ + comparison.damaged.size(), row_size_))
      return false;
    std::size_t repeated = 0;
    for (const auto& variant : comparison.variants.counts()) repeated += variant.second > 1 ? variant.second : 0;
    if (2 * models >= comparison.voters() && 2 * repeated >= group) return true;
    // On a large fabric, most switches may lack a cable somewhere while nearly all cables are there.
    return models >= 3 && 5 * models >= group && 12 * lacking <= pattern.uplinks() * comparison.voters() &&
           shares_ports;
  }

  /// Many switches that differ in the same way are built so, and so is a part-filled unit whose leaves all do.
  bool is_kind_of_its_own(const Uplinked& each, const UplinkPattern& pattern, const Comparison& comparison) const {
    const std::size_t twins = comparison.variants.of(each.spread);
    if (twins == 1) return false;
    const std::size_t lacking = cables_in(pattern.shortfall(each));
    const bool is_heavy = lacking > 1 && !is_most(pattern.uplinks() - lacking, pattern.uplinks());
    if (is_heavy || 4 * twins > comparison.voters()) return true;
    const auto place = shape_.rails.find(each.id);
    if (place == shape_.rails.end() || each.cables.down.size() >= pattern.downlinks()) return false;
    const auto leaves = shape_.units[place->second.unit].leaves();
    return leaves.size() > 2 && std::ranges::all_of(leaves, [&](NodeId leaf) {
             return Uplinked(fabric_, shape_, leaf).spread == each.spread;
           });
  }

  void report(const UplinkPattern& pattern, const Comparison& comparison) {
    Votes<NodeId> short_of;
    for (const Uplinked* each : comparison.damaged) {
      for (const auto& entry : pattern.shortfall(*each)) short_of.add(entry.first);
    }
    const std::size_t voters = comparison.voters();
    // Uplinks that do not divide by the spines are often dealt round them, so that each leaf's differ a little.
    const std::size_t models = comparison.models.size();
    const bool rules_out_rotation = 2 * models > voters && (models >= 3 || (voters == row_size_ && pattern.is_even()));
    for (const Uplinked* each : comparison.damaged) {
      const Spread astray = pattern.surplus(*each);
      if (is_kind_of_its_own(*each, pattern, comparison) || (!astray.empty() && !rules_out_rotation)) continue;
      UplinkFault fault{each->id, each->cables.up.size(), 0, pattern.rate(), pattern.place_shortfall(*each, sockets_)};
      std::erase_if(fault.missing, [&](const MissingUplink& cable) {
        return voters > 2 && !is_clear_majority(voters - short_of.of(*cable.parent), voters);
      });
      if (fault.missing.empty()) continue;
      fault.expected = fault.present + fault.missing.size() - std::min(fault.missing.size(), cables_in(astray));
      for (const auto& entry : astray) fault.overused.push_back(entry.first);
      faults_.emplace(each->id, std::move(fault));
    }
  }

  /// No cable is missing on a full switch, unless another has strayed to it.
  void drop_cables_without_room() {
    std::set<NodeId> overused;
    for (const auto& entry : faults_) overused.insert(entry.second.overused.begin(), entry.second.overused.end());
    for (auto& [id, fault] : faults_) {
      const std::size_t dropped = std::erase_if(fault.missing, [&](const MissingUplink& cable) {
        return !overused.contains(*cable.parent) && sockets_.vacant_ports(*cable.parent).empty();
      });
      fault.expected -= std::min(dropped, fault.expected - fault.present);
    }
    std::erase_if(faults_, [](const auto& entry) { return entry.second.missing.empty(); });
  }

  /// A dead spine costs every leaf of its pod the same cables, which only the other pods can show.
  void examine_across_groups() {
    Votes<std::vector<PortNumber>> layouts;
    for (const Uplinked& each : switches_) layouts.add(uplink_ports(each));
    if (!layouts.has_clear_majority() || layouts.winner().empty()) return;
    const std::vector<PortNumber>& usual = layouts.winner();
    Switches models;
    for (const Uplinked& each : switches_) {
      if (uplink_ports(each) == usual) models.push_back(&each);
    }
    const UplinkPattern pattern(fabric_, shape_, models);
    for (const Uplinked& each : switches_) {
      const auto own = uplink_ports(each);
      const bool is_comparable =
          own.empty() ? shape_.tiers[each.id] > 1 : leading_.contains(&each) && is_most(own.size(), usual.size());
      if (!is_comparable || own == usual || !std::ranges::includes(usual, own) ||
          each.cables.down.size() != pattern.downlinks() || !pattern.is_of_its_kind(each))
        continue;
      UplinkFault fault{each.id, own.size(), 0, pattern.rate()};
      for (const PortNumber port : usual) {
        if (sockets_.is_vacant({each.id, port})) fault.missing.push_back({port});
      }
      fault.expected = fault.present + fault.missing.size();
      if (fault.expected == usual.size()) faults_.emplace(each.id, std::move(fault));
    }
  }

  const Fabric& fabric_;
  const Shape& shape_;
  const Sockets& sockets_;
  std::size_t row_size_;
  std::size_t with_twin_ = 0;  ///< switches that are cabled upwards just as another is
  std::vector<Uplinked> switches_;
  Votes<std::size_t> totals_;          ///< the switches, by their number of uplinks
  std::set<const Uplinked*> leading_;  ///< those that have the main pattern of their group
  std::map<NodeId, UplinkFault> faults_;
};

}  // namespace

std::vector<UplinkFault> find_uplink_faults(const Fabric& fabric, const Shape& shape) {
  const Sockets sockets(fabric);
  std::vector<UplinkFault> faults;
  for (std::size_t tier = 0; tier + 1 < shape.rows.size(); ++tier) {
    auto found = TierSearch(fabric, shape, sockets, shape.rows[tier]).run();
    for (const NodeId id : shape.rows[tier]) {
      if (const auto fault = found.find(id); fault != found.end()) faults.push_back(std::move(fault->second));
    }
  }
  return faults;
}

}  // namespace ibsh::model
