#include "model/shape/short_hosts.h"

#include <algorithm>

#include "model/shape/likeness.h"
#include "model/shape/sockets.h"
#include "model/shape/votes.h"

namespace ibsh::model {
namespace {

/// More hosts than this with one shortfall are a kind of their own.
bool is_rare(std::size_t hosts, std::size_t among) { return hosts <= std::max<std::size_t>(1, among / 16); }

/// The slots that none of the host's cables fills; nothing if it has a cable that fits no slot.
std::vector<Slot> unfilled(std::vector<Slot> slots, std::vector<HostCable> cables) {
  const auto fill = [&](auto fits) {
    std::erase_if(cables, [&](const HostCable& cable) {
      const auto slot = std::ranges::find_if(slots, [&](const Slot& each) { return fits(each, cable); });
      const bool is_filled = slot != slots.end();
      if (is_filled) slots.erase(slot);
      return is_filled;
    });
  };
  fill(
      [](const Slot& slot, const HostCable& own) { return slot.leaf == own.leaf.node && slot.adapter == own.adapter; });
  // The leaf counts for more than the name, which changes when a card is lost.
  fill([](const Slot& slot, const HostCable& own) { return slot.leaf == own.leaf.node; });
  fill([](const Slot& slot, const HostCable& own) { return slot.adapter == own.adapter; });
  return cables.empty() ? slots : std::vector<Slot>();
}

class ShortHostSearch {
 public:
  ShortHostSearch(const Fabric& fabric, const Shape& shape) : fabric_(fabric), shape_(shape), sockets_(fabric) {}

  std::vector<ShortHost> run() && {
    std::vector<bool> is_judged(shape_.hosts.size());
    Votes<std::size_t> sizes;
    for (const Unit& unit : shape_.units) sizes.add(unit.slots.size());
    for (const Unit& unit : shape_.units) {
      for (const std::size_t i : unit.hosts) is_judged[i] = true;
      examine_unit(unit, sizes.of(unit.slots.size()) > 1);
    }
    for (const AbsentLeaf& absent : shape_.absent_leaves) {
      for (const std::size_t i : absent.hosts) is_judged[i] = true;
    }
    std::map<std::string, std::vector<std::size_t>> families;
    for (std::size_t i = 0; i < shape_.hosts.size(); ++i) {
      if (!is_judged[i]) families[name_stem(shape_.hosts[i].name)].push_back(i);
    }
    for (const auto& family : families) examine_family(family.second);
    std::ranges::sort(found_, {}, &ShortHost::host);
    return std::move(found_);
  }

 private:
  void examine_unit(const Unit& unit, bool is_usual_size) {
    const std::size_t usual = unit.slots.size();
    const bool is_agreed = is_clear_majority(unit.complete_hosts, unit.hosts.size());
    Votes<std::vector<NodeId>> reaches;
    for (const std::size_t i : unit.hosts) reaches.add(shape_.hosts[i].leaves());
    // A host that was never named has an adapter on each leaf. Only those beyond that may be a named host's.
    std::size_t unnamed_hosts = SIZE_MAX;
    for (const NodeId leaf : unit.leaves()) unnamed_hosts = std::min(unnamed_hosts, unnamed_adapters_on(fabric_, leaf));
    for (const std::size_t i : unit.hosts) {
      const Host& host = shape_.hosts[i];
      const std::size_t count = host.cables.size();
      const bool is_like = is_most(count, usual) ? is_agreed || is_usual_size
                                                 : is_agreed && is_rare(reaches.of(host.leaves()), unit.hosts.size());
      if (count >= usual || !is_like) continue;
      ShortHost entry{i, usual};
      for (const Slot& slot : unfilled(unit.slots, host.cables)) {
        const auto port = slot.leaf ? usual_port(unit, host, *slot.leaf) : std::nullopt;
        if (port && sockets_.is_vacant(*port)) {
          entry.missing.push_back({slot.adapter, slot.leaf, port->port});
        } else if (!slot.leaf || !may_hide_adapter(*slot.leaf, unnamed_hosts)) {
          entry.missing.push_back({slot.adapter, slot.leaf});
        }
      }
      if (!entry.missing.empty()) found_.push_back(std::move(entry));
    }
  }

  /// Without rails, a host's like are those that are named like it.
  void examine_family(const std::vector<std::size_t>& family) {
    Votes<std::size_t> sizes;
    for (const std::size_t i : family) sizes.add(shape_.hosts[i].cables.size());
    const std::size_t usual = sizes.winner();
    if (usual < 2 || !sizes.has_clear_majority()) return;
    Votes<std::vector<std::string>> names;
    std::set<NodeId> leaves;
    for (const std::size_t i : family) {
      if (shape_.hosts[i].cables.size() != usual) continue;
      names.add(shape_.hosts[i].adapters());
      for (const HostCable& cable : shape_.hosts[i].cables) leaves.insert(cable.leaf.node);
    }
    std::vector<Slot> slots;
    for (const std::string& adapter : names.winner()) slots.push_back({adapter});
    for (const std::size_t i : family) {
      const Host& host = shape_.hosts[i];
      const std::size_t count = host.cables.size();
      if (count >= usual) continue;
      const auto own = host.leaves();
      const bool is_like =
          is_most(count, usual) || (is_rare(sizes.of(count), family.size()) && leaves.contains(own.front()));
      if (!is_like || std::ranges::any_of(own, [this](NodeId leaf) { return may_hide_adapter(leaf, 0); })) continue;
      ShortHost entry{i, usual};
      for (const Slot& slot : unfilled(slots, host.cables)) entry.missing.push_back({slot.adapter});
      if (!entry.missing.empty()) found_.push_back(std::move(entry));
    }
  }

  bool may_hide_adapter(NodeId leaf, std::size_t unnamed_hosts) const {
    return sockets_.has_unread_port(leaf) || unnamed_adapters_on(fabric_, leaf) > unnamed_hosts;
  }

  const Fabric& fabric_;
  const Shape& shape_;
  Sockets sockets_;
  std::vector<ShortHost> found_;
};

}  // namespace

std::vector<ShortHost> find_short_hosts(const Fabric& fabric, const Shape& shape) {
  return ShortHostSearch(fabric, shape).run();
}

}  // namespace ibsh::model
