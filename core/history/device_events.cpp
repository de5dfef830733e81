#include "base/text.h"
#include "checks/family.h"
#include "history/journal.h"
#include "history/retraining.h"
#include "model/names.h"
#include "model/reading.h"
#include "readings/module.h"
#include "readings/uptime.h"

namespace ibsh::history {
namespace {

using model::Fabric;
using model::PortRef;
using Kind = Event::Kind;

/// For a device that tells no uptime: all its counters fell, and a neighbour saw the link go.
bool seems_restarted(const Comparison& rounds, model::NodeId id) {
  const Fabric& fabric = rounds.after.fabric;
  bool has_link_fallen = false;
  for (const PortNumber number : fabric.nodes[id].linked_ports()) {
    if (!retraining_at(rounds.before.fabric, fabric, fabric.key({id, number}), false).was_reset) return false;
    const auto& peer = fabric.port({id, number}).peer;
    has_link_fallen |= peer && retraining_at(rounds.before.fabric, fabric, fabric.key(*peer), false).drops > 0;
  }
  return has_link_fallen;
}

void note_managers(const Comparison& rounds, Journal& journal) {
  const auto masters_in = [](const Fabric& fabric) {
    std::map<PortKey, std::string> masters;
    for (const PortRef at : checks::masters(fabric)) masters[fabric.key(at)] = model::short_name(fabric.nodes[at.node]);
    return masters;
  };
  const auto words_for = [](const std::map<PortKey, std::string>& masters) {
    std::vector<std::string> names;
    names.reserve(masters.size());
    for (const auto& master : masters) names.push_back(master.second);
    return names.empty() ? "none" : join(names, " and ");
  };
  const auto was = masters_in(rounds.before.fabric);
  const auto is = masters_in(rounds.after.fabric);
  if (std::ranges::equal(was, is, [](const auto& a, const auto& b) { return a.first == b.first; })) return;
  journal.add({Kind::sm_change,
               (is.empty() ? was : is).begin()->first,
               {},
               fmt::format("the master SM was {}, and is {} now", words_for(was), words_for(is))});
}

std::string serial_in(const readings::Module* row) { return row != nullptr ? row->serial.value_or("") : ""; }

void note_modules(const Comparison& rounds, Journal& journal) {
  const Fabric& fabric = rounds.after.fabric;
  const model::Samples* old = samples_of(rounds.before.fabric, readings::Module::topic);
  const model::Samples* fresh = samples_of(fabric, readings::Module::topic);
  if (old == nullptr || fresh == old) return;
  const PortFinder finder(fabric);
  std::set<PortKey> told;
  for (const model::Link& link : fabric.links()) {
    for (const PortRef at : {link.a, link.b}) {
      const PortKey key = fabric.key(at);
      const std::string serial = serial_in(row_with<readings::Module>(fresh, key));
      const auto last = rounds.after.serials.find(key);
      if (serial.empty() || (last != rounds.after.serials.end() && last->second == serial)) continue;
      const std::string old_serial = last != rounds.after.serials.end() ? last->second : "";
      const auto source = std::ranges::find(rounds.before.serials, serial, &Serials::value_type::second);
      const bool has_moved = source != rounds.before.serials.end() &&
                             source->first != fabric.key(*fabric.port(at).peer) &&
                             (!old_serial.empty() || !rounds.before.cables.contains(key));
      if ((old_serial.empty() && !has_moved) || !told.insert(fabric.key(link.a)).second) continue;
      Event event = event_at(has_moved ? Kind::cable_moved : Kind::cable_swapped, fabric, at, "");
      event.message = old_serial.empty() ? fmt::format("{} is plugged in", serial)
                                         : fmt::format("{} has taken the place of {}", serial, old_serial);
      if (const auto from = has_moved ? finder.find(source->first) : std::nullopt)
        event.message += "; it was in " + model::panel_name(fabric.nodes[from->node], from->port);
      journal.add(std::move(event));
    }
  }
}

void note_changed_readings(const Comparison& rounds, Journal& journal) {
  for (const auto& [topic, samples] : rounds.after.fabric.readings) {
    const auto& change = samples->reading().change;
    const model::Samples* old = samples_of(rounds.before.fabric, topic);
    if (!change || old == samples.get() || topic == readings::Module::topic) continue;
    for (std::size_t place = 0; place < samples->keys().size(); ++place) {
      const PortKey& key = samples->keys()[place];
      const auto [first, last] = samples->places_of(key);
      const void* was = last - first == 1 ? row_with<void>(old, key) : nullptr;
      const auto words = was != nullptr ? change->describe(was, samples->row(place)) : std::nullopt;
      if (!words) continue;
      journal.add({Kind::reading_changed,
                   key,
                   {},
                   fmt::format("the {} was {}, and is {} now", change->noun, words->first, words->second),
                   0,
                   std::string(change->name)});
    }
  }
}

}  // namespace

std::set<PortKey> note_restarts(const Comparison& rounds, Journal& journal) {
  const Fabric& fabric = rounds.after.fabric;
  std::set<PortKey> restarted;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    const model::Node& node = fabric.nodes[id];
    const PortKey key = fabric.key({id});
    const auto time = restart_of(rounds.before.fabric, fabric, key, rounds.is_timed);
    if (!time && (row_with<readings::Uptime>(fabric, key) != nullptr || !seems_restarted(rounds, id))) continue;
    restarted.insert(key);
    const std::vector<PortNumber> linked = node.linked_ports();
    Event event =
        event_at(Kind::restart, fabric, {id, node.is_switch() || linked.empty() ? PortNumber{0} : linked.front()},
                 fmt::format("the {} {}", node.is_switch() ? "switch" : "adapter",
                             time ? "restarted" : "seems to have restarted: its counters began anew"));
    event.time = time.value_or(Timestamp());
    // It may have been away for several rounds.
    if (!linked.empty())
      event.since = retraining_at(rounds.before.fabric, fabric, fabric.key({id, linked.front()}), false).since;
    journal.add(std::move(event));
  }
  return restarted;
}

void note_devices(const Comparison& rounds, Journal& journal) {
  if (!rounds.is_first()) {
    note_managers(rounds, journal);
    note_modules(rounds, journal);
    note_changed_readings(rounds, journal);
  }
  const model::Samples* modules = samples_of(rounds.after.fabric, readings::Module::topic);
  for (std::size_t place = 0; modules != nullptr && place < modules->keys().size(); ++place) {
    const auto& serial = static_cast<const readings::Module*>(modules->row(place))->serial;
    if (serial && !serial->empty()) rounds.after.serials[modules->keys()[place]] = *serial;
  }
}

}  // namespace ibsh::history
