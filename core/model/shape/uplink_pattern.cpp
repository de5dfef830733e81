#include "model/shape/uplink_pattern.h"

#include <algorithm>

#include "model/names.h"
#include "model/shape/likeness.h"

namespace ibsh::model {
namespace {

/// What `more` has beyond `fewer`.
Spread excess(const Spread& more, const Spread& fewer) {
  Spread rest;
  for (const auto& [parent, count] : more) {
    const auto found = fewer.find(parent);
    const std::size_t other = found != fewer.end() ? found->second : 0;
    if (count > other) rest[parent] = count - other;
  }
  return rest;
}

std::pair<std::size_t, std::size_t> least_and_most(const Spread& spread) {
  const auto [least, most] = std::ranges::minmax_element(spread, {}, &Spread::value_type::second);
  return {least->second, most->second};
}

/// Within a quarter, either way.
bool is_near(std::size_t count, std::size_t usual) { return is_most(count, usual) && 4 * count <= 5 * usual; }

/// A name is no sign of another kind where each switch has a name of its own.
bool is_foreign(const Votes<std::string>& stems, const std::string& stem) {
  return stems.of(stem) == 0 && (stems.counts().size() == 1 || stems.counts().size() < stems.total());
}

}  // namespace

std::size_t cables_in(const Spread& spread) {
  std::size_t cables = 0;
  for (const auto& entry : spread) cables += entry.second;
  return cables;
}

Uplinked::Uplinked(const Fabric& fabric, const Shape& shape, NodeId node)
    : id(node), cables(cables_of(fabric, shape.tiers, node)), port_count(fabric.nodes[node].port_count()) {
  if (!has_factory_name(fabric.nodes[id])) stem = name_stem(short_name(fabric.nodes[id]));
  for (const Link& link : cables.up) ++spread[link.b.node];
  if (shape.tiers[id] > 1) return;
  Votes<std::string> stems;
  for (const Link& link : cables.down) {
    if (const auto host = host_of(fabric.nodes[link.b.node])) stems.add(name_stem(*host));
  }
  if (stems.total() > 0) host_stem = stems.winner();
}

UplinkPattern::UplinkPattern(const Fabric& fabric, const Shape& shape, const std::vector<const Uplinked*>& models)
    : fabric_(fabric), shape_(shape), spread_(models.front()->spread), uplinks_(cables_in(spread_)) {
  std::vector<std::size_t> downlinks;
  Votes<std::pair<PortNumber, NodeId>> ports;
  Votes<std::pair<std::optional<std::size_t>, std::optional<std::size_t>>> rates;
  for (const Uplinked* model : models) {
    downlinks.push_back(model->cables.down.size());
    port_counts_.add(model->port_count);
    stems_.add(model->stem);
    host_stems_.add(model->host_stem);
    if (const auto place = shape.rails.find(model->id); place != shape.rails.end())
      downlinks_in_unit_[place->second.unit] = model->cables.down.size();
    for (const Link& link : model->cables.up) {
      ports.add({link.a.port, link.b.node});
      const wire::Rate rate = rate_of(fabric, link);
      rates.add({rate.width ? rank(*rate.width) : std::nullopt, rate.speed ? rank(*rate.speed) : std::nullopt});
    }
  }
  std::ranges::sort(downlinks);
  downlinks_ = downlinks[downlinks.size() / 2];
  for (const auto& [cable, count] : ports.counts()) {
    if (2 * count > models.size()) parent_at_.insert(cable);
  }
  if (const auto& [width, speed] = rates.winner(); width && speed)
    rate_ = {wire::widths[*width].code, wire::speeds[*speed].code};
}

UplinkPattern UplinkPattern::by_ports(const Fabric& fabric, const Shape& shape,
                                      const std::vector<const Uplinked*>& group) {
  UplinkPattern pattern(fabric, shape, group);
  std::erase_if(pattern.parent_at_, [&](const auto& cable) {
    const auto has_it = [&](const Uplinked* each) {
      if (cable.first > each->port_count) return false;
      const auto& peer = fabric.port({each->id, cable.first}).peer;
      return peer && peer->node == cable.second;
    };
    return !is_clear_majority(static_cast<std::size_t>(std::ranges::count_if(group, has_it)), group.size());
  });
  pattern.spread_.clear();
  for (const auto& cable : pattern.parent_at_) ++pattern.spread_[cable.second];
  pattern.uplinks_ = pattern.parent_at_.size();
  return pattern;
}

bool UplinkPattern::is_even() const {
  const auto [least, most] = least_and_most(spread_);
  return least == most;
}

Spread UplinkPattern::shortfall(const Uplinked& other) const { return excess(spread_, other.spread); }

Spread UplinkPattern::surplus(const Uplinked& other) const {
  Spread rest = excess(other.spread, spread_);
  // An empty switch that hangs on this one alone only seems to be above it.
  std::erase_if(rest, [&](const auto& entry) {
    const Cables cables = cables_of(fabric_, shape_.tiers, entry.first);
    return !spread_.contains(entry.first) && cables.up.empty() && far_nodes(cables.down).size() == 1;
  });
  return rest;
}

bool UplinkPattern::serves_unit_of(const Uplinked& other) const {
  const auto place = shape_.rails.find(other.id);
  const auto beside =
      place != shape_.rails.end() ? downlinks_in_unit_.find(place->second.unit) : downlinks_in_unit_.end();
  return beside != downlinks_in_unit_.end() && is_near(other.cables.down.size(), beside->second);
}

bool UplinkPattern::is_same_switch(const Uplinked& other) const {
  return port_counts_.of(other.port_count) > 0 && !is_foreign(stems_, other.stem);
}

bool UplinkPattern::is_of_its_kind(const Uplinked& other) const {
  return is_same_switch(other) && (serves_unit_of(other) || !is_foreign(host_stems_, other.host_stem));
}

std::size_t UplinkPattern::agreeing_ports(const Uplinked& other) const {
  return static_cast<std::size_t>(std::ranges::count_if(other.cables.up, [this](const Link& link) {
    const auto usual = parent_at_.find(link.a.port);
    return usual != parent_at_.end() && usual->second == link.b.node;
  }));
}

bool UplinkPattern::shares_ports_with(const Uplinked& other) const {
  const std::size_t agreeing = agreeing_ports(other);
  return 2 * agreeing >= other.cables.up.size() && agreeing > 0;
}

bool UplinkPattern::covers(const Uplinked& other) const {
  return agreeing_ports(other) == other.cables.up.size() && is_most(other.cables.up.size(), uplinks_);
}

bool UplinkPattern::has_holes(const Uplinked& other) const {
  if (!covers(other)) return false;
  Spread met;
  std::size_t in_last_bundle = SIZE_MAX;
  for (const auto& [port, parent] : parent_at_) {
    const auto own = other.spread.find(parent);
    const std::size_t in_bundle = own != other.spread.end() ? own->second : 0;
    const std::size_t nth = ++met[parent];
    const bool is_cabled =
        std::ranges::any_of(other.cables.up, [&, at = port](const Link& link) { return link.a.port == at; });
    if (is_cabled != (nth <= in_bundle) || (nth == 1 && in_bundle > in_last_bundle)) return true;
    if (nth == 1) in_last_bundle = in_bundle;
  }
  return false;
}

bool UplinkPattern::is_in_proportion(const Uplinked& other) const {
  return other.cables.down.size() * uplinks_ == downlinks_ * other.cables.up.size();
}

bool UplinkPattern::is_less_even(const Uplinked& other) const {
  const auto [least, most] = least_and_most(spread_);
  const auto [own_least, own_most] = least_and_most(other.spread);
  const auto is_usual_parent = [this](const auto& entry) { return spread_.contains(entry.first); };
  return own_most > most || own_least < least || !std::ranges::all_of(other.spread, is_usual_parent);
}

/// For a switch that has most of the uplinks, and other or fewer hosts.
bool UplinkPattern::is_sized_for_its_hosts(const Uplinked& other, std::size_t lacking, bool has_enough) const {
  const bool is_slight = is_slight_share(lacking, uplinks_);
  const bool is_kin = is_of_its_kind(other);
  const bool is_as_full = is_same_switch(other) && is_near(other.cables.down.size(), downlinks_);
  if (has_holes(other)) return !is_slight && !is_kin && !is_as_full;
  if (is_in_proportion(other)) return true;
  if (is_slight) return lacking > 1 && !is_kin && has_enough;
  const bool has_odd_bundle = spread_.size() > 1 && uplinks_ > spread_.size();
  return lacking > 1 || !(has_enough ? is_kin && has_odd_bundle : is_as_full);
}

bool UplinkPattern::is_thinner_by_design(const Uplinked& other, std::size_t lacking) const {
  const std::size_t kept = uplinks_ - lacking;
  const std::size_t down = other.cables.down.size();
  const bool is_kin = is_of_its_kind(other);
  const bool is_in_unit = is_kin && serves_unit_of(other);
  // Chance does not take as many cables from every spine, though from both of two it may.
  const auto [least, most] = least_and_most(other.spread);
  const bool is_evenly_thinner = least == most && other.spread.size() == spread_.size() && is_even();
  if (is_evenly_thinner && spread_.size() > 1 && (spread_.size() > 2 || !is_most(kept, uplinks_))) return true;

  const bool has_enough = !is_in_unit && down * uplinks_ <= downlinks_ * kept;
  if (!is_kin || has_enough) return !is_most(kept, uplinks_) || is_sized_for_its_hosts(other, lacking, has_enough);
  if (is_most(kept, uplinks_)) return false;
  return !(is_in_unit || is_near(down, downlinks_)) || (2 * kept < uplinks_ && !shares_ports_with(other));
}

bool UplinkPattern::is_damaged_copy(const Uplinked& other) const {
  const std::size_t lacking = cables_in(shortfall(other));
  const std::size_t astray = cables_in(surplus(other));
  if (lacking == 0 || astray > lacking || lacking == uplinks_) return false;
  if (astray == 0) return !is_thinner_by_design(other, lacking);
  return lacking <= std::max<std::size_t>(2, uplinks_ / 4) && is_of_its_kind(other) && is_less_even(other);
}

/// A switch mostly has the same port numbers on all the switches above it.
std::vector<PortNumber> UplinkPattern::parent_ports(const Uplinked& other, NodeId parent, const Sockets& sockets) {
  Votes<PortNumber> used;
  for (const Link& link : other.cables.up) {
    if (link.b.node != parent) used.add(link.b.port);
  }
  const std::size_t other_parents = other.spread.size() - other.spread.count(parent);
  std::vector<PortNumber> ports;
  for (const auto& [port, count] : used.counts()) {
    if (2 * count > other_parents && sockets.is_vacant({parent, port})) ports.push_back(port);
  }
  return ports;
}

std::vector<MissingUplink> UplinkPattern::place_shortfall(const Uplinked& other, const Sockets& sockets) const {
  const Spread astray = surplus(other);
  const bool knows_ports = shares_ports_with(other);
  std::size_t room = sockets.has_unread_port(other.id) ? 0 : sockets.vacant_ports(other.id).size() + cables_in(astray);
  std::vector<MissingUplink> missing;
  for (const auto& [parent, lacking] : shortfall(other)) {
    std::vector<MissingUplink> cables;
    std::size_t taken = 0;  // by a host, or by something that was not read
    for (const auto& [port, usual] : parent_at_) {
      if (!knows_ports || usual != parent || port > other.port_count) continue;
      const auto& peer = fabric_.port({other.id, port}).peer;
      if (sockets.is_vacant({other.id, port}) || (peer && astray.contains(peer->node))) {
        cables.push_back({port, parent});
      } else if (!peer || shape_.tiers[peer->node] <= shape_.tiers[other.id]) {
        ++taken;
      }
    }
    // It may have a cable to this parent on a spare port, and then any of several ports could be meant.
    if (cables.size() > lacking) cables.assign(lacking, {.parent = parent});
    room -= std::min(room, cables.size());
    for (; cables.size() + taken < lacking && room > 0; --room) cables.push_back({.parent = parent});
    if (const auto far = parent_ports(other, parent, sockets); far.size() == cables.size()) {
      for (std::size_t i = 0; i < far.size(); ++i) cables[i].parent_port = far[i];
    }
    missing.insert(missing.end(), cables.begin(), cables.end());
  }
  std::ranges::stable_sort(missing, {}, [](const MissingUplink& cable) { return std::pair(!cable.port, cable.port); });
  return missing;
}

}  // namespace ibsh::model
