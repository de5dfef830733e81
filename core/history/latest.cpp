#include "history/latest.h"

#include "base/gzip.h"
#include "base/render.h"
#include "base/text.h"
#include "collect/route_finder.h"
#include "history/json_rows.h"
#include "history/states.h"
#include "history/topology.h"
#include "readings/catalog.h"
#include "readings/counters.h"

namespace ibsh::history {
namespace {

void save_lines(const Store& store, std::string_view name, const std::string& lines) {
  store.database().change("INSERT OR REPLACE INTO latest VALUES (?, ?, ?)", name, lines.size(),
                          deflated(bytes_in(lines)));
}

/// Visits the array on each line. False if there is nothing of this name.
bool visit_lines(const Store& store, std::string_view name, const std::function<void(const List&)>& visit) {
  constexpr std::size_t most_inflation = 1100;
  Statement row = store.database().query("SELECT size, data FROM latest WHERE name = ?", name);
  if (!row.next()) return false;
  const auto bytes = within(store.name(), [&] {
    return inflated(row.blob(1),
                    std::min(static_cast<std::size_t>(row.integer(0)), row.blob(1).size() * most_inflation));
  });
  for (const std::string_view line : split({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, '\n')) {
    if (!line.empty()) visit(list_in(store.database(), line));
  }
  return true;
}

const PortKey& key_at_start(const Store& store, const List& line, std::size_t least_size) {
  return store.key_of(line.size() < least_size ? -1 : number_in<PortId>(line[0]).value_or(-1));
}

void save_table(Store& store, std::string_view name, const model::Samples& samples) {
  std::string lines = render_json_line(layout_of(samples.reading())) + '\n';
  for (std::size_t place = 0; place < samples.keys().size(); ++place) {
    lines += fmt::format("[{},{}]\n", store.id_of(samples.keys()[place]),
                         render_json_line(rows_between(samples, place, place + 1).front()));
  }
  save_lines(store, name, lines);
}

std::shared_ptr<model::Samples> load_table(const Store& store, std::string_view name, const model::Reading& reading) {
  auto samples = reading.make_samples(reading);
  std::optional<RowReader> reader;
  const bool is_there = visit_lines(store, name, [&](const List& line) {
    if (!reader) {
      reader.emplace(store.database(), reading, line);
      return;
    }
    const PortKey& key = key_at_start(store, line, 2);
    reader->add(*samples, key, std::span(line).subspan(1));
  });
  samples->seal();
  return is_there ? samples : nullptr;
}

void load_progress(const Store& store, State& state) {
  visit_lines(store, "devices", [&](const List& line) {
    readings::Memory& memory = state.memories[key_at_start(store, line, 6)];
    if (const auto mask = number_in<std::uint16_t>(line[1]))
      memory.pma = {*mask, number_in<std::uint32_t>(line[2]).value_or(0)};
    if (const auto pci_id = number_in<std::uint16_t>(line[3]))
      memory.identity = {.pci_id = *pci_id, .capabilities = number_in<std::uint32_t>(line[4]).value_or(0)};
    memory.lacks_vendor_mads = number_in<unsigned>(line[5]) == 1;
  });
  visit_lines(store, "turns", [&](const List& line) {
    if (line.size() < 4 || line[0].as<std::string>() == nullptr) store.database().fail_damaged("a turn has no name");
    state.turns[*line[0].as<std::string>()] = {number_in<std::size_t>(line[1]).value_or(0),
                                               std::max(number_in<double>(line[2]).value_or(0) / 100, 1.0),
                                               number_in<unsigned>(line[3]).value_or(0)};
  });
}

}  // namespace

void save_latest(Store& store, const State& before, const State& state) {
  for (const auto& [topic, samples] : state.fabric.readings) {
    if (samples->reading().pace == model::Reading::Pace::each_round) save_table(store, topic.name(), *samples);
  }
  if (state.traffic) save_table(store, "traffic", *state.traffic);
  std::string lines;
  for (const auto& [key, memory] : state.memories) {
    List line(6);
    line[0] = static_cast<std::uint64_t>(store.id_of(key));
    if (memory.pma) std::tie(line[1], line[2]) = std::pair(memory.pma->mask, memory.pma->mask2);
    if (memory.identity) std::tie(line[3], line[4]) = std::pair(memory.identity->pci_id, memory.identity->capabilities);
    line[5] = memory.lacks_vendor_mads ? 1U : 0U;
    lines += render_json_line(line) + '\n';
  }
  save_lines(store, "devices", std::exchange(lines, {}));
  for (const auto& [name, turn] : state.turns)
    lines += render_json_line(List{name, turn.next, static_cast<unsigned>(turn.cost * 100), turn.rounds_waited}) + '\n';
  save_lines(store, "turns", std::exchange(lines, {}));
  if (state.serials == before.serials) return;
  for (const auto& [key, serial] : state.serials)
    lines += render_json_line(List{static_cast<std::uint64_t>(store.id_of(key)), serial}) + '\n';
  save_lines(store, "serials", lines);
}

std::shared_ptr<model::Samples> latest_reading(const Store& store, const model::Reading& reading) {
  return load_table(store, reading.topic.name(), reading);
}

Serials load_serials(const Store& store) {
  Serials serials;
  visit_lines(store, "serials", [&](const List& line) {
    const PortKey& key = key_at_start(store, line, 2);
    if (const auto* serial = line[1].as<std::string>()) serials[key] = printable(*serial);
  });
  return serials;
}

State load_state(const Store& store) {
  State state{store.last_round()};
  if (!state.round) return state;
  model::Fabric& fabric = state.fabric = topology_at(store, *state.round);
  fabric.nodes[fabric.origin.node].route.emplace();
  collect::RouteFinder(fabric).reroute();
  for (const model::Reading* reading : readings::catalog()) {
    auto samples = latest_reading(store, *reading);
    if (!samples) samples = reading_at(store, *reading, state.round->id);
    if (!samples) continue;
    fabric.topics.insert(reading->topic);
    fabric.readings[reading->topic] = std::move(samples);
  }
  state.traffic = load_table(store, "traffic", readings::reading_named(readings::Counters::topic.name()));
  state.cables = cables_at(store, state.round->id);
  state.serials = load_serials(store);
  state.open = store.open_events();
  load_progress(store, state);
  return state;
}

}  // namespace ibsh::history
