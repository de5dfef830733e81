#include "model/shape/likeness.h"

#include <algorithm>
#include <map>

#include "model/shape/votes.h"

namespace ibsh::model {
namespace {

/// The things that are cabled to exactly these switches.
using Variant = std::pair<const std::vector<NodeId>, std::vector<std::size_t>>;

bool belongs_with(const Variant& variant, const Variant& leader, std::size_t shared) {
  const std::size_t own = variant.first.size();
  if (2 * shared > std::max(own, leader.first.size())) return true;
  // With less in common, only a rarity is taken for a damaged copy.
  const std::size_t copies = variant.second.size();
  const bool is_rarer = 2 * copies <= leader.second.size();
  if (shared == own) return is_rarer || copies == 1;
  return 2 * shared >= own && is_rarer && copies <= 2;
}

}  // namespace

std::vector<std::vector<std::size_t>> group_alike(const std::vector<std::vector<NodeId>>& switches) {
  std::map<std::vector<NodeId>, std::vector<std::size_t>> variants;
  for (std::size_t i = 0; i < switches.size(); ++i) variants[switches[i]].push_back(i);
  std::vector<const Variant*> order;
  order.reserve(variants.size());
  for (const Variant& variant : variants) order.push_back(&variant);
  std::ranges::sort(order, std::greater(), [&](const Variant* variant) {
    return std::tuple(variant->second.size(), variant->first.size(), switches.size() - variant->second.front());
  });

  std::vector<std::vector<std::size_t>> groups;
  std::vector<const Variant*> leaders;
  std::map<NodeId, std::vector<std::size_t>> groups_at;
  for (const Variant* variant : order) {
    Votes<std::size_t> shared;
    for (const NodeId id : variant->first) {
      for (const std::size_t group : groups_at[id]) shared.add(group);
    }
    std::optional<std::size_t> best;
    for (const auto& [group, count] : shared.counts()) {
      if ((!best || count > shared.of(*best)) && belongs_with(*variant, *leaders[group], count)) best = group;
    }
    if (!best) {
      best = groups.size();
      groups.emplace_back();
      leaders.push_back(variant);
      for (const NodeId id : variant->first) groups_at[id].push_back(*best);
    }
    groups[*best].insert(groups[*best].end(), variant->second.begin(), variant->second.end());
  }
  for (auto& group : groups) std::ranges::sort(group);
  std::ranges::sort(groups);
  return groups;
}

std::string name_stem(std::string_view name) {
  std::string stem(name);
  std::erase_if(stem, [](char c) { return c >= '0' && c <= '9'; });
  return stem;
}

bool are_akin(std::string_view stem, std::string_view other) {
  if (stem.size() != other.size()) return false;
  std::size_t differing = 0;
  for (std::size_t i = 0; i < stem.size(); ++i) differing += stem[i] != other[i] ? 1U : 0U;
  return differing <= (stem.size() > 4 ? 1U : 0U);
}

}  // namespace ibsh::model
