#include <cmath>

#include "base/text.h"
#include "commands/fabric/finding_rows.h"
#include "commands/history/access.h"
#include "commands/history/history_commands.h"
#include "history/latest.h"
#include "history/sockets.h"
#include "history/topology.h"
#include "model/target.h"

namespace ibsh::commands {
namespace {

using namespace std::chrono_literals;
using history::Measure;
using model::PortKey;

/// What the targets of a question mean.
struct Selection {
  std::set<PortKey> nodes;
  std::set<PortKey> named_ports;
  std::vector<PortKey> ports;  ///< those, and the nodes' that have had a cable

  bool has(const PortKey& key) const { return named_ports.contains(key) || nodes.contains(history::node_of(key)); }
};

Selection select_targets(Session& session, const history::Store& store, const model::Fabric& atlas,
                         std::span<const std::string> targets) {
  Selection selection;
  std::optional<model::Fabric> addressed;
  const history::PortFinder finder(atlas);
  for (const std::string& target : targets) {
    // LIDs and port GUIDs are those of the last round.
    const bool is_address = model::look_up_all(atlas, target).front().matches.empty() &&
                            !std::holds_alternative<model::Target::Name>(model::Target::parse(target).key);
    if (is_address && !addressed)
      session.names().apply(addressed.emplace(history::topology_at(store, *store.last_round())));
    const model::Fabric& fabric = is_address ? *addressed : atlas;
    for (const model::Match& match : model::resolve_all(fabric, target)) {
      const auto at = finder.find(fabric.key({match.node, match.port.value_or(0)}));
      if (!at) continue;
      (at->port != 0 ? selection.named_ports : selection.nodes).insert(atlas.key(*at));
      for (const PortNumber number : at->port != 0 ? std::vector{at->port} : atlas.nodes[at->node].linked_ports())
        selection.ports.push_back(atlas.key({at->node, number}));
    }
  }
  return selection;
}

history::Store::EventFilter filter_for(const history::Store& store, const Selection& selection,
                                       const std::optional<std::string>& cable) {
  history::Store::EventFilter filter;
  // What happens to a switch happens to its ports.
  std::set<PortKey> owners;
  for (const PortKey& key : selection.named_ports) owners.insert(history::node_of(key));
  for (std::uint64_t id = 0; id < store.keys().size(); ++id) {
    if (selection.has(store.keys()[id]) || owners.contains(store.keys()[id])) filter.port_ids.emplace_back(id);
  }
  if (cable && !trim(*cable).empty()) filter.serials.emplace_back(printable(trim(*cable)));
  if (selection.named_ports.empty()) return filter;
  for (const auto& [key, serial] : history::load_serials(store)) {
    if (selection.named_ports.contains(key)) filter.serials.emplace_back(serial);
  }
  return filter;
}

std::string measure_text(Measure measure, double value) {
  if (measure == Measure::traffic) return fmt::format("{:.3g} Gb/s", value * 8 / 1e9);
  return fmt::format("{:.2g}{}", value, measure == Measure::wait ? " ticks/s" : "");
}

/// Empty if nothing was measured. A space is a gap in the recording, and a dot a round without this measure.
std::string sparkline(std::span<const history::Point> series, Measure measure, history::Window window) {
  constexpr std::size_t width = 40;
  constexpr std::array<std::string_view, 8> bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto slices = slices_of(series, measure, window, width);
  const auto highest = std::ranges::max(slices);
  if (!highest) return "";
  std::vector<history::Point> rounds(series.begin(), series.end());
  for (history::Point& point : rounds) point.measures[measure] = 0;
  const auto recorded = slices_of(rounds, measure, window, width);
  double lowest = *highest;
  for (const auto& slice : slices) lowest = slice > 0 ? std::min(lowest, *slice) : lowest;
  std::string line;
  for (std::size_t i = 0; i < width; ++i) {
    if (!slices[i]) {
      line += recorded[i] ? "·" : " ";
      continue;
    }
    // An error rate goes by powers of ten, and over two at least, so that its jitter stays flat.
    double share = 0;
    if (*slices[i] > 0) {
      share = measure == Measure::ber ? std::log10(*slices[i] / lowest) / std::max(std::log10(*highest / lowest), 2.0)
                                      : *slices[i] / *highest;
    }
    line += bars.at(static_cast<std::size_t>(std::lround(share * (bars.size() - 1))));
  }
  return fmt::format("{}  up to {}", line, measure_text(measure, *highest));
}

/// What a port sends, and what it receives, which is what its peer sends.
std::string sparklines(const history::Store& store, const model::Fabric& atlas, const PortKey& key,
                       history::Window window, model::Timestamp now) {
  const auto at = history::PortFinder(atlas).find(key);
  const auto peer = atlas.port(*at).peer ? std::optional(atlas.key(*atlas.port(*at).peer)) : std::nullopt;
  const auto own = series_of(store, key, window);
  const auto far = peer ? series_of(store, *peer, window) : std::vector<history::Point>();
  std::string text;
  for (const auto& [title, series, measure] :
       {std::tuple("sent", &own, Measure::traffic), std::tuple("received", &far, Measure::traffic),
        std::tuple("waiting", &own, Measure::wait), std::tuple("raw BER", &own, Measure::ber),
        std::tuple("peer's BER", &far, Measure::ber)}) {
    if (const std::string line = sparkline(*series, measure, window); !line.empty())
      text += fmt::format("\n  {:<11}{}", title, line);
  }
  if (text.empty()) return "";
  return fmt::format("\n\n{}, {} to {}{}", EventPresenter(atlas).place(key, peer),
                     history::short_time(window.since, now), history::short_time(window.until, now), text);
}

Result list_rates(const history::Store& store, const model::Fabric& atlas, const Selection& selection,
                  history::Window window) {
  constexpr std::size_t most_ports = 256;
  if (selection.ports.empty() || selection.ports.size() > most_ports)
    fail(ErrorKind::usage, "-rates needs targets with 1 to {} cabled ports; for more, query the view `rates`",
         most_ports);
  const EventPresenter presenter(atlas);
  List rows;
  for (const PortKey& key : selection.ports) {
    Record port = presenter.port_keys(key, {});
    port.resize(port.size() / 2);
    for (const history::Point& point : series_of(store, key, window)) {
      Record row{{"time", history::iso_time(point.period.until)}};
      row.insert(row.end(), port.begin(), port.end());
      row.insert(row.end(), {{"seconds", history::seconds_in(point.period.until - point.period.since)},
                             {"xmit_bytes_per_second", point.measures[Measure::traffic]},
                             {"xmit_wait_per_second", point.measures[Measure::wait]},
                             {"raw_ber", point.measures[Measure::ber]}});
      rows.emplace_back(std::move(row));
    }
  }
  return {std::move(rows)};
}

Result list_worsening(const history::Store& store, const model::Fabric& atlas, const Selection* selection,
                      history::Window window) {
  const EventPresenter presenter(atlas);
  const history::PortFinder finder(atlas);
  const auto rounded = [](double rate) { return parse_real(fmt::format("{:.1e}", std::min(rate, 1.0)), 0, 1); };
  List rows;
  List table;
  for (const history::Trend& trend : worsening_ports(store, window)) {
    const auto at = finder.find(trend.at);
    const auto peer = at && atlas.port(*at).peer ? std::optional(atlas.key(*atlas.port(*at).peer)) : std::nullopt;
    if (selection != nullptr && !selection->has(trend.at) && !(peer && selection->has(*peer))) continue;
    const Record rates{{"raw_ber_before", rounded(trend.early)}, {"raw_ber", rounded(trend.late)}};
    for (auto [list, row] : {std::pair(&rows, presenter.port_keys(trend.at, peer)),
                             std::pair(&table, Record{{"place", presenter.place(trend.at, peer)}})}) {
      row.insert(row.end(), rates.begin(), rates.end());
      list->emplace_back(std::move(row));
    }
  }
  const bool has_any = !rows.empty();
  return {.value = std::move(rows),
          .summary = has_any ? Value(std::move(table)) : Value("No recorded bit error rate has risen fivefold."),
          .has_findings = has_any};
}

/// What the list cannot show: where the recording begins and ends, and what began earlier and still lasts.
std::string history_footer(const history::Store& store, const Selection* selection, history::Window window,
                           std::size_t count, model::Timestamp now) {
  const auto clock = [&](model::Timestamp time) { return history::short_time(time, now); };
  std::string footer =
      fmt::format("{} since {}.", count == 0 ? "No events" : counted(count, "event"), clock(window.since));
  const auto lasting =
      static_cast<std::size_t>(std::ranges::count_if(store.open_events(), [&](const history::Event& event) {
        const bool is_meant = selection == nullptr || (event.at && selection->has(*event.at)) ||
                              (event.peer && selection->has(*event.peer));
        return is_meant && (!event.since || event.time < window.since);
      }));
  if (lasting > 0)
    footer += fmt::format(" {} began earlier and still {}: see `ib check`.", counted(lasting, "fault"),
                          lasting == 1 ? "lasts" : "last");
  if (const auto first = store.first_round(); first->time > window.since)
    footer += fmt::format(" The history begins at {}.", clock(first->time));
  const history::Round last = *store.last_round();
  if (window.until - last.time > std::max<history::Duration>(3 * last.interval.value_or(0min), 3min))
    footer += fmt::format(" Nothing has been recorded since {}.", clock(last.time));
  return footer;
}

}  // namespace

Result list_history(Session& session, const Arguments& arguments) {
  constexpr std::size_t most_drawn = 8;
  const auto count_text = arguments.option("count").value_or("10000");
  const std::size_t most = within("-count", [&] { return parse_in_range(count_text, 1, 10'000'000); });
  if (arguments.has("rates") && arguments.has("worsening")) fail(ErrorKind::usage, "give either -rates or -worsening");
  const auto store = require_history(session);
  const model::Timestamp now = now_in(session, store.get());
  history::Window window = window_in(arguments, now, {now - (arguments.has("worsening") ? 7 * 24h : 24h), now});
  const model::Fabric atlas = named_atlas(session, *store);
  const Selection selection = select_targets(session, *store, atlas, arguments.words);
  const Selection* chosen = arguments.words.empty() && !arguments.has("cable") ? nullptr : &selection;
  if (arguments.has("rates")) return list_rates(*store, atlas, selection, window);
  if (arguments.has("worsening")) return list_worsening(*store, atlas, chosen, window);

  // After the clock was set back, what was recorded last lies in the future.
  const history::Window reach{window.since, arguments.has("until") ? window.until : model::Timestamp::max()};
  auto events = store->events_in(
      reach, most + 1,
      chosen != nullptr ? std::optional(filter_for(*store, selection, arguments.option("cable"))) : std::nullopt);
  Result result;
  if (events.size() > most) {
    events.erase(events.begin());
    if (!arguments.has("count"))
      result.problems = {{.message = fmt::format("only the latest {} events are listed: see -count", most)}};
  }
  history::join_planes(atlas, events);
  const EventPresenter presenter(atlas);
  List rows;
  List table;
  for (const history::Event& event : events) {
    if (arguments.printed_as != Format::table) rows.emplace_back(presenter.row(event));
    table.emplace_back(presenter.table_row(event, now));
  }
  result.for_scripts = with_every_key(rows);
  result.value = std::move(rows);
  result.summary = events.empty() ? Value("") : Value(std::move(table));
  result.footer = history_footer(*store, chosen, window, events.size(), now);
  window = {std::max(window.since, store->first_round()->time), std::min(window.until, now)};
  for (const PortKey& key : selection.ports) {
    if (selection.ports.size() <= most_drawn && window.since < window.until)
      result.footer += sparklines(*store, atlas, key, window, now);
  }
  return result;
}

}  // namespace ibsh::commands
