#include "model/shape/absent_leaves.h"

#include <algorithm>
#include <cstring>
#include <span>

#include "model/names.h"
#include "model/shape/analogy.h"
#include "model/shape/likeness.h"
#include "model/shape/sockets.h"
#include "model/shape/votes.h"

namespace ibsh::model {
namespace {

/// What is left of a unit of two rails is hosts with one cable each, on one leaf.
std::vector<Unit> units_of_one_leaf(const Shape& shape) {
  std::set<NodeId> in_units;
  for (const Unit& unit : shape.units) std::ranges::copy(unit.leaves(), std::inserter(in_units, in_units.end()));
  std::map<std::pair<NodeId, std::string>, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < shape.hosts.size(); ++i) {
    const auto& cables = shape.hosts[i].cables;
    if (cables.size() == 1 && !in_units.contains(cables.front().leaf.node))
      groups[{cables.front().leaf.node, cables.front().adapter}].push_back(i);
  }
  std::vector<Unit> units;
  for (const auto& [place, hosts] : groups) {
    if (hosts.size() >= 2) units.push_back({hosts, {{place.second, place.first}}, hosts.size()});
  }
  return units;
}

bool has_adapter(const Unit& unit, const std::string& adapter) {
  return std::ranges::count(unit.slots, adapter, &Slot::adapter) > 0;
}

/// Hosts that merely have fewer cards have the first of the names.
bool skips_a_name(const Unit& unit, const Unit& model) {
  return !std::ranges::equal(unit.slots, std::span(model.slots).first(unit.slots.size()), {}, &Slot::adapter,
                             &Slot::adapter);
}

class AbsentLeafSearch {
 public:
  AbsentLeafSearch(const Fabric& fabric, const Shape& shape)
      : fabric_(fabric), shape_(shape), sockets_(fabric), remnants_(units_of_one_leaf(shape)) {
    for (const Unit& unit : shape.units) {
      sizes_.add(unit.slots.size());
      models_.try_emplace({unit.adapters(), stem_of(unit)}, &unit);
    }
    for (const Unit& unit : remnants_) sizes_.add(unit.slots.size());
    for (const auto& row : shape.rows) {
      for (const NodeId id : row) by_name_.emplace(short_name(fabric.nodes[id]), id);
    }
    for (const auto& model : models_) {
      for (const Slot& slot : model.second->slots) models_with_[slot.adapter].push_back(model.second);
      models_named_[model.first.second].push_back(model.second);
    }
  }

  std::vector<AbsentLeaf> run() && {
    for (const auto* units : {&shape_.units, &remnants_}) {
      for (const Unit& unit : *units) {
        if (const Unit* model = model_by_adapters(unit)) {
          compare(unit, *model);
        } else if (lacks_one_by_count(unit)) {
          add(unit, {});
        }
      }
    }
    return std::move(found_);
  }

 private:
  std::string stem_of(const Unit& unit) const { return name_stem(shape_.hosts[unit.hosts.front()].name); }

  /// The fewer rails are left, the likelier it is another kind of host, and the more must speak for the likeness.
  bool is_model_for(const Unit& unit, const Unit& model) const {
    const std::size_t rails = model.leaves().size();
    const std::size_t left = unit.leaves().size();
    const std::size_t fuller = sizes_.of(model.slots.size());
    const std::size_t shorter = sizes_.of(unit.slots.size());
    if (model.slots.size() <= unit.slots.size() || left >= rails || fuller < shorter) return false;
    const bool is_namesake = are_akin(stem_of(unit), stem_of(model));

    if (is_most(left, rails)) return is_namesake || (left + 1 == rails && skips_a_name(unit, model));
    return is_namesake && left + 1 == rails && fuller >= 2 * shorter && is_most(unit.hosts.size(), model.hosts.size());
  }

  const Unit* model_by_adapters(const Unit& unit) {
    for (const Unit* model : models_with_[unit.slots.front().adapter]) {
      const auto is_there = [&](const Slot& slot) { return has_adapter(*model, slot.adapter); };
      if (model->slots.size() > unit.slots.size() && is_model_for(unit, *model) &&
          std::ranges::all_of(unit.slots, is_there))
        return model;
    }
    return nullptr;
  }

  /// For a unit whose adapters are named as in no other.
  bool lacks_one_by_count(const Unit& unit) {
    return unit.slots.size() >= 3 && std::ranges::any_of(models_named_[stem_of(unit)], [&](const Unit* model) {
             return model->slots.size() == unit.slots.size() + 1 && is_model_for(unit, *model);
           });
  }

  void compare(const Unit& unit, const Unit& model) {
    unsigned rail = 0;
    for (const NodeId counterpart : model.leaves()) {
      AbsentLeaf absent{.rail = rail++, .likely_name = likely_name(unit, model, counterpart)};
      for (const Slot& slot : model.slots) {
        if (slot.leaf == counterpart) absent.adapters.push_back(slot.adapter);
      }
      const auto is_there = [&](const std::string& adapter) { return has_adapter(unit, adapter); };
      // A rack of hosts with one link looks like what is left of two rails, unless it leaves a gap in the names.
      const bool is_plain_rack =
          unit.slots.size() == 1 && !skips_a_name(unit, model) && !is_spare_name(absent.likely_name);
      if (!is_plain_rack && std::ranges::none_of(absent.adapters, is_there)) add(unit, std::move(absent));
    }
  }

  /// Whether a name comes before the last leaf's, and is no switch's that has hosts.
  bool is_spare_name(const std::string& name) const {
    if (const auto named = by_name_.find(name); named != by_name_.end())
      return host_links(fabric_, named->second).empty();
    const std::string last = short_name(fabric_.nodes[shape_.rows.front().back()]);
    return !name.empty() && strverscmp(name.c_str(), last.c_str()) < 0;
  }

  /// Each of the unit's leaves must suggest the same name.
  std::string likely_name(const Unit& unit, const Unit& model, NodeId counterpart) const {
    const auto name_of = [this](NodeId id) { return short_name(fabric_.nodes[id]); };
    std::set<std::string> names;
    for (const Slot& slot : unit.slots) {
      const auto& other = std::ranges::find(model.slots, slot.adapter, &Slot::adapter)->leaf;
      if (!slot.leaf || !other) continue;
      names.insert(name_by_analogy(name_of(*other), name_of(counterpart), name_of(*slot.leaf)).value_or(""));
    }
    return names.size() == 1 ? *names.begin() : "";
  }

  void add(const Unit& unit, AbsentLeaf absent) {
    absent.beside = unit.leaves();
    for (const std::size_t i : unit.hosts) {
      const auto& cables = shape_.hosts[i].cables;
      const auto kept = absent.adapters.empty()
                            ? cables.end()
                            : std::ranges::find(cables, absent.adapters.front(), &HostCable::adapter);
      if (kept != cables.end()) {
        absent.leaf = kept->leaf.node;
      } else {
        absent.hosts.push_back(i);
      }
    }
    if (const auto named = by_name_.find(absent.likely_name); named != by_name_.end() && !absent.leaf) {
      // If it has named hosts, the guess was wrong.
      if (unnamed_adapters_on(fabric_, named->second) == host_links(fabric_, named->second).size())
        absent.leaf = named->second;
      absent.likely_name.clear();
    }
    if (!absent.hosts.empty() && is_certain(absent)) found_.push_back(std::move(absent));
  }

  /// The adapters may be there after all: unnamed, or behind a port that was not read.
  bool is_certain(const AbsentLeaf& absent) {
    const auto may_hold_them = [&](std::size_t unnamed) { return 2 * unnamed >= absent.hosts.size(); };
    if (absent.leaf)
      return !sockets_.has_unread_port(*absent.leaf) && !may_hold_them(unnamed_adapters_on(fabric_, *absent.leaf));
    if (absent.likely_name.empty() && may_hold_them(most_unnamed_on_a_leaf_of_their_own())) return false;
    const auto spines = far_nodes(cables_of(fabric_, shape_.tiers, absent.beside.front()).up);
    return std::ranges::none_of(spines, [this](NodeId id) { return sockets_.has_unread_port(id); });
  }

  std::size_t most_unnamed_on_a_leaf_of_their_own() {
    if (most_unnamed_) return *most_unnamed_;
    most_unnamed_ = 0;
    for (const NodeId id : shape_.rows.front()) {
      const std::size_t unnamed = unnamed_adapters_on(fabric_, id);
      if (is_most(unnamed, host_links(fabric_, id).size())) most_unnamed_ = std::max(*most_unnamed_, unnamed);
    }
    return *most_unnamed_;
  }

  const Fabric& fabric_;
  const Shape& shape_;
  Sockets sockets_;
  const std::vector<Unit> remnants_;
  Votes<std::size_t> sizes_;  ///< the units, by their number of slots
  /// One unit for each way of naming adapters and hosts.
  std::map<std::pair<std::vector<std::string>, std::string>, const Unit*> models_;
  std::map<std::string, std::vector<const Unit*>> models_with_;   ///< by adapter
  std::map<std::string, std::vector<const Unit*>> models_named_;  ///< by the stem of the hosts' names
  std::map<std::string, NodeId> by_name_;
  std::optional<std::size_t> most_unnamed_;
  std::vector<AbsentLeaf> found_;
};

}  // namespace

std::vector<AbsentLeaf> find_absent_leaves(const Fabric& fabric, const Shape& shape) {
  return AbsentLeafSearch(fabric, shape).run();
}

}  // namespace ibsh::model
