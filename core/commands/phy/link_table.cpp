#include "commands/phy/link_table.h"

#include "base/table_layout.h"
#include "base/text.h"
#include "checks/ber.h"
#include "model/reading.h"
#include "model/traits.h"
#include "readings/link_down.h"
#include "readings/link_state.h"
#include "readings/module.h"

namespace ibsh::commands {
namespace {

using model::PortRef;
using readings::BitErrors;
using readings::FecHistogram;
using readings::Module;

/// The rows of one end's column, in the order in which they are shown.
class EndColumn {
 public:
  std::vector<std::pair<std::string, std::string>> cells;

  /// An empty text stands for what is not known, and holds the row's place.
  void add(std::string label, std::string text) { cells.emplace_back(std::move(label), std::move(text)); }
};

bool has_a_link(const model::Port& port) { return port.peer || (port.info && has_link(*port.info)); }

template <class Table, class Test>
std::vector<std::string> names_where(const Table& table, Test test) {
  std::vector<std::string> names;
  for (const auto& each : table) {
    if (test(each.code)) names.emplace_back(each.name);
  }
  return names;
}

std::vector<std::string> widths_in(std::uint8_t mask) {
  return names_where(wire::widths, [&](wire::Width width) { return (mask & width.code) != 0; });
}

std::vector<std::string> speeds_at(const model::Fabric& fabric, PortRef at, bool is_enabled) {
  using namespace wire;
  using namespace port_info;
  const PortInfo& info = *fabric.port(at).info;
  const PortInfo end = fabric.nodes[at.node].end_port(at.port).info.value_or(info);
  const bool has_extended = (end.capability_mask & capability::extended_speeds) != 0;
  const bool has_extended2 =
      (end.capability_mask & capability::has_mask2) != 0 && (end.capability_mask2 & capability2::extended_speeds2) != 0;
  return names_where(speeds, [&](Speed speed) {
    const auto has = [&](Bits<PortInfo> supported, Bits<PortInfo> enabled) {
      return (supported.get(info) & (is_enabled ? enabled.get(info) : ~0U) & speed.code) != 0;
    };
    if (speed.field == Speed::Field::base) return has(speed_supported, speed_enabled);
    if (speed.field == Speed::Field::extended2) return has_extended2 && has(speed_ext2_supported, speed_ext2_enabled);
    return speed.field == Speed::Field::extended && has_extended && has(speed_ext_supported, speed_ext_enabled) &&
           (!is_enabled || speed_ext_enabled.get(info) != no_extended_speeds);
  });
}

/// "SDR-HDR" if none between them is lacking. PortInfo does not tell of FDR10.
std::string speeds_text(const std::vector<std::string>& names) {
  constexpr std::size_t shortest_range = 4;
  const std::vector<std::string> all =
      names_where(wire::speeds, [](wire::Speed speed) { return speed != wire::fdr10; });
  const bool is_range = names.size() >= shortest_range && !std::ranges::search(all, names).empty();
  return is_range ? fmt::format("{}-{}", names.front(), names.back()) : join(names, ",");
}

void add_rates(EndColumn& column, const model::Fabric& fabric, PortRef at) {
  const model::Port& port = fabric.port(at);
  const auto& info = port.info;
  column.add("state", info ? fmt::format("{}, {}", to_string(state_of(*info)), to_string(phys_state_of(*info))) : "");
  column.add("active", has_a_link(port) ? model::rate_text(rate_of(fabric, {at, port.peer.value_or(at)})) : "");
  const auto offer = [&](std::uint8_t widths, bool is_enabled) {
    return fmt::format("{} {}", join(widths_in(widths), ","), speeds_text(speeds_at(fabric, at, is_enabled)));
  };
  column.add("enabled", info ? offer(info->link_width_enabled, true) : "");
  column.add("supported", info ? offer(info->link_width_supported, false) : "");
}

void add_errors(EndColumn& column, const model::Fabric& fabric, PortRef at) {
  const auto* state = model::row_at<readings::LinkState>(fabric, at);
  column.add("FEC", state != nullptr && state->fec ? to_string(*state->fec) : "");
  const auto* found = model::row_at<BitErrors>(fabric, at);
  const BitErrors errors = found != nullptr ? *found : BitErrors();
  const auto text = [](std::optional<readings::Ber> ber) {
    return ber ? (ber->is_bound() ? "<" : "") + checks::short_rate(ber->rate) : "";
  };
  column.add("raw BER", text(raw_ber(errors)));
  const auto width = rank(rate_of(fabric, {at, fabric.port(at).peer.value_or(at)}).width.value_or(wire::width_4x));
  const std::size_t count = std::min(errors.lane_errors.size(), std::size_t{1} << width.value_or(2));
  std::vector<std::string> lanes;
  for (const std::uint64_t each : std::span(errors.lane_errors).first(count))
    lanes.push_back(text(readings::ber_of(each, errors.received_bits / count)));
  column.add("  by lane", join(lanes, " "));
  column.add("effective BER", text(effective_ber(errors)));
  column.add("symbol BER", text(symbol_ber(errors)));
  column.add("counted for", found != nullptr ? checks::rough_time(errors.seconds) : "");
}

void add_histogram(EndColumn& column, const FecHistogram* histogram) {
  constexpr std::size_t bins_in_a_row = 8;
  constexpr std::size_t most_bins = 24;
  for (std::size_t first = 0; first < most_bins; first += bins_in_a_row) {
    std::vector<std::string> counts;
    const std::size_t used = histogram != nullptr ? histogram->codewords.size() : 0;
    for (std::size_t bin = first; bin < std::min(first + bins_in_a_row, used); ++bin) {
      const std::uint64_t count = histogram->codewords[bin];
      std::string text = count < 1000 ? std::to_string(count) : fmt::format("{:.0e}", static_cast<double>(count));
      if (const std::size_t sign = text.find('+'); sign != std::string::npos)
        text.erase(sign, text[sign + 1] == '0' ? 2 : 1);
      counts.push_back(std::move(text));
    }
    column.add(fmt::format("FEC bins {}-{}", first, first + bins_in_a_row - 1), join(counts, " "));
  }
}

/// "41.5 (-5..75)"
std::string against_limits(std::span<const std::optional<double>> values, readings::AlarmLimits limits, int digits) {
  std::vector<std::string> words;
  for (const auto& value : values) words.push_back(value ? fmt::format("{:.{}f}", *value, digits) : "?");
  if (std::ranges::none_of(values, &std::optional<double>::has_value)) return "";
  if (limits.is_known()) words.push_back(fmt::format("({:.3g}..{:.3g})", limits.low(), limits.high()));
  return join(words, " ");
}

void add_module(EndColumn& column, const Module* found) {
  const Module plugged = found != nullptr ? *found : Module();
  std::string kind(found != nullptr && !plugged.is_plugged() ? state_of(plugged) : "");
  if (plugged.is_plugged()) {
    kind = fmt::format("{} {}", plugged.form ? to_string(*plugged.form) : to_string(*plugged.standard),
                       plugged.medium ? to_string(*plugged.medium) : "");
  }
  column.add("module", plugged.metres ? fmt::format("{}, {:g} m", kind, *plugged.metres) : kind);
  column.add("  part", plugged.part ? fmt::format("{} {}", plugged.vendor.value_or("?"), *plugged.part) : "");
  column.add("  serial", plugged.serial.value_or(""));
  column.add("  rx dBm", against_limits(plugged.rx_dbm, plugged.rx_alarms, 1));
  column.add("  tx dBm", against_limits(plugged.tx_dbm, plugged.tx_alarms, 1));
  column.add("  bias mA", against_limits(plugged.bias_ma, plugged.bias_alarms, 1));
  column.add("  degrees C", against_limits({&plugged.celsius, 1}, plugged.celsius_alarms, 1));
  column.add("  volts", against_limits({&plugged.volts, 1}, plugged.volts_alarms, 2));
}

void add_drops(EndColumn& column, const model::Fabric& fabric, PortRef at) {
  const auto* found = model::row_at<readings::LinkDown>(fabric, at);
  static const readings::LinkDown unknown{};
  const readings::LinkDown& downs = found != nullptr ? *found : unknown;
  std::string counts = downs.link_downs ? counted(*downs.link_downs, "drop") : "";
  if (downs.link_downs && downs.recoveries) counts += fmt::format(", {} recovered", *downs.recoveries);
  column.add("link", counts);
  column.add("last down", downs.reason ? to_string(*downs.reason) : "");
  const auto* state = model::row_at<readings::LinkState>(fabric, at);
  const bool has_trouble = state != nullptr && state->opcode > readings::LinkState::nothing_wrong;
  column.add("firmware says", has_trouble ? fmt::format("{}: {}", *state->opcode, state->message.value_or("")) : "");
}

/// The room for one end's cells, if both ends and the labels are to fit 80 columns.
std::size_t room_for(std::span<const std::string> headings, std::size_t end) {
  constexpr std::size_t both = 62;
  constexpr std::size_t least = 16;
  if (headings.size() == 1) return both;
  const std::size_t taken = std::clamp(display_width(headings[1 - end]), both / 2, both - least);
  return std::max(display_width(headings[end]), both - taken);
}

List as_list(const std::vector<std::string>& words) { return {words.begin(), words.end()}; }

}  // namespace

Record end_record(const model::Fabric& fabric, PortRef at) {
  const model::Port& port = fabric.port(at);
  const wire::Rate rate = has_a_link(port) ? rate_of(fabric, {at, port.peer.value_or(at)}) : wire::Rate();
  Record record{{"guid", fabric.nodes[at.node].guid},
                {"name", fabric.nodes[at.node].name},
                {"port", at.port},
                {"width", name_of(rate.width)},
                {"speed", name_of(rate.speed)}};
  if (const auto& info = port.info) {
    record.insert(record.end(), {{"state", to_string(state_of(*info))},
                                 {"phys_state", to_string(phys_state_of(*info))},
                                 {"widths_enabled", as_list(widths_in(info->link_width_enabled))},
                                 {"widths_supported", as_list(widths_in(info->link_width_supported))},
                                 {"speeds_enabled", as_list(speeds_at(fabric, at, true))},
                                 {"speeds_supported", as_list(speeds_at(fabric, at, false))}});
  }
  for (const model::Topic& topic :
       {readings::LinkState::topic, BitErrors::topic, FecHistogram::topic, readings::LinkDown::topic, Module::topic}) {
    const model::Samples* samples = samples_of(fabric, topic);
    const auto places = samples != nullptr ? samples->places_of(fabric.key(at)) : std::pair<std::size_t, std::size_t>();
    if (places.first == places.second) continue;
    Record values;
    for (const model::Field& field : samples->reading().fields) {
      const bool is_there = std::ranges::count(record, field.name, &Member::key) > 0 && topic != Module::topic;
      if (field.role != model::Field::Role::time && !is_there)
        values.push_back({std::string(field.name), field.get(samples->row(places.first))});
    }
    if (topic == Module::topic) values = Record{{"module", values}};
    record.insert(record.end(), values.begin(), values.end());
  }
  return record;
}

List link_table(const model::Fabric& fabric, std::span<const PortRef> ends) {
  std::vector<EndColumn> columns(ends.size());
  for (std::size_t end = 0; end < ends.size(); ++end) {
    add_rates(columns[end], fabric, ends[end]);
    add_errors(columns[end], fabric, ends[end]);
    add_histogram(columns[end], model::row_at<FecHistogram>(fabric, ends[end]));
    add_module(columns[end], model::row_at<Module>(fabric, ends[end]));
    add_drops(columns[end], fabric, ends[end]);
  }
  std::vector<std::string> headings;
  for (const PortRef end : ends) headings.push_back(fabric.label(end));
  // Adapters with their factory names have one label.
  if (headings.size() == 2 && headings[0] == headings[1]) headings[1] += " (peer)";
  List rows;
  for (std::size_t line = 0; line < columns.front().cells.size(); ++line) {
    const std::string& label = columns.front().cells[line].first;
    std::vector<std::vector<std::string>> pieces;
    std::size_t height = 0;
    for (std::size_t end = 0; end < ends.size(); ++end) {
      pieces.push_back(wrap_words(columns[end].cells[line].second, room_for(headings, end)));
      height = std::max(height, pieces.back().size());
    }
    const bool may_be_none = label == "firmware says" || (label.starts_with("FEC bins") && !label.ends_with("-7"));
    for (std::size_t piece = 0; piece < height; ++piece) {
      Record row{{"", piece == 0 ? label : ""}};
      for (std::size_t end = 0; end < ends.size(); ++end) {
        const Value blank = piece == 0 && !may_be_none ? Value() : Value("");
        row.push_back({headings[end], piece < pieces[end].size() ? Value(pieces[end][piece]) : blank});
      }
      rows.emplace_back(std::move(row));
    }
  }
  return rows;
}

}  // namespace ibsh::commands
