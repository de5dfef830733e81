// How an adapter slows down when its packets are marked.

#include "attributes/block_table.h"
#include "attributes/congestion_call.h"
#include "base/text.h"

namespace ibsh::attributes {
namespace {

using namespace wire;
using congestion::entries_per_block;

/// An enhanced port 0 sends as an adapter does.
void require_sender(const AttributeCall& call) {
  if (call.device.is_switch() && switch_info::enhanced_port0.get(call.device.smp.get<SwitchInfo>()) == 0)
    fail(ErrorKind::target, "{} is a switch, so it has no {}", call.device.smp.label(), call.attribute.name);
}

const Codec& port_controls() {
  static const Codec codec = codec::one_of({{"qp", 0}, {"sl", 1}}, 2);
  return codec;
}

/// A bit for each SL.
unsigned parse_sls(std::string_view text) {
  if (equal_ignoring_case(text, "all")) return all_ones(service_levels);
  unsigned mask = 0;
  for (const std::string_view word : split_list(text)) mask |= 1U << parse_in_range(word, 0, service_levels - 1);
  if (mask == 0) fail(ErrorKind::value, "give all, or at least one SL");
  return mask;
}

CaCongestionSetting change_setting(const CongestionAgent& agent, AttributeCall call, CaCongestionSetting wanted) {
  const auto control = take_change(call, "port_control");
  if (control) {
    const auto bit = within("port_control", [&] { return port_controls().parse(*control, {}); });
    wanted.port_control = static_cast<std::uint16_t>((wanted.port_control & ~1U) | bit);
  }
  const auto chosen = take_change(call, "sl");
  CaCongestionEntry trial{};
  make_changes(call, writable_bytes_of(trial));
  if (chosen.has_value() == call.changes.empty())
    fail(ErrorKind::usage, "give both the SLs and what to change in them, as in: sl {{0 1}} ccti_timer 150");
  const unsigned sls = chosen ? within("sl", [&] { return parse_sls(*chosen); }) : 0;
  const auto each_chosen = [sls](const auto& visit) {
    for (unsigned sl = 0; sl < service_levels; ++sl) {
      if ((sls >> sl & 1U) != 0) visit(sl);
    }
  };
  each_chosen([&](unsigned sl) { make_changes(call, writable_bytes_of(wanted.entry_list[sl])); });
  wanted.control_map = static_cast<std::uint16_t>(wanted.control_map | sls);
  const auto read_back = agent.set(wanted);
  each_chosen(
      [&](unsigned sl) { require_applied(call, bytes_of(wanted.entry_list[sl]), bytes_of(read_back.entry_list[sl])); });
  if (control && read_back.port_control != wanted.port_control)
    fail(ErrorKind::not_applied, "{} acknowledged the change, but port_control reads otherwise",
         call.device.smp.label());
  return read_back;
}

View access_setting(const AttributeCall& call) {
  require_sender(call);
  const CongestionAgent agent(call);
  auto setting = agent.get<CaCongestionSetting>();
  if (!call.changes.empty()) setting = change_setting(agent, call, setting);
  List rows;
  for (unsigned sl = 0; sl < service_levels; ++sl)
    rows.push_back(show_fields(call, bytes_of(setting.entry_list[sl]), {{"sl", sl}}).value);
  return {Record{{"port_control", port_controls().show(setting.port_control & 1U, {})},
                 {"control_map", fmt::format("{:#06x}", setting.control_map.value())},
                 {"sls", std::move(rows)}}};
}

std::uint64_t parse_delay(std::string_view text) {
  const auto parts = split(text, ':');
  if (parts.size() != 2) fail(ErrorKind::value, "{} is not SHIFT:MULTIPLIER", quote(text));
  ControlTableEntry entry{};
  span_of(congestion::shift).set(writable_bytes_of(entry), parse_in_range(parts[0], 0, congestion::shift.mask()));
  span_of(congestion::multiplier)
      .set(writable_bytes_of(entry), parse_in_range(parts[1], 0, congestion::multiplier.mask()));
  return entry.shift_multiplier;
}

void write_table(const CongestionAgent& agent, const AttributeCall& call, const std::vector<std::uint64_t>& entries) {
  const engine::Engine::Uninterrupted whole_table(call.context.engine);
  for (std::size_t first = 0; first < entries.size(); first += entries_per_block) {
    const std::size_t count = std::min<std::size_t>(entries_per_block, entries.size() - first);
    ControlTableBlock block{static_cast<std::uint16_t>(entries.size() - 1)};
    for (std::size_t i = 0; i < count; ++i) block.entry_list[i] = {static_cast<std::uint16_t>(entries[first + i])};
    within(fmt::format("at entry {} of {}", first, entries.size()), [&] {
      const auto read_back = agent.set(block, static_cast<std::uint32_t>(first / entries_per_block));
      const auto used = [count](const ControlTableBlock& table) {
        return bytes_of(table.entry_list).first(count * sizeof(ControlTableEntry));
      };
      if (read_back.ccti_limit != block.ccti_limit || !std::ranges::equal(used(read_back), used(block)))
        fail(ErrorKind::not_applied, "{} acknowledged the change, but reads otherwise", call.device.smp.label());
    });
  }
}

View access_table(const AttributeCall& call) {
  require_sender(call);
  const CongestionAgent agent(call);
  const std::size_t capacity = std::size_t{agent.get<CongestionInfo>().ctrl_table_cap} * entries_per_block;
  if (capacity == 0) fail(ErrorKind::target, "{} has no congestion control table", call.device.smp.label());
  for (const Change& change : call.changes) {
    if (change.field != "entries") fail_unknown_field(call.attribute, change);
  }
  if (!call.changes.empty()) {
    const auto entries = parse_entries(call.changes.front(), capacity, parse_delay);
    if (entries.empty()) fail(ErrorKind::value, "entries: the table needs at least one");
    write_table(agent, call, entries);
  }
  List entries;
  for (std::size_t size = capacity; entries.size() < size;) {
    const auto block = agent.get<ControlTableBlock>(static_cast<std::uint32_t>(entries.size() / entries_per_block));
    size = std::min<std::size_t>(capacity, block.ccti_limit + 1U);
    for (std::size_t i = 0; i < entries_per_block && entries.size() < size; ++i) {
      const ControlTableEntry entry = block.entry_list[i];
      entries.emplace_back(fmt::format("{}:{}", congestion::shift.get(entry), congestion::multiplier.get(entry)));
    }
  }
  return {Record{{"capacity", capacity}, {"entries", std::move(entries)}}};
}

}  // namespace

std::vector<Attribute> adapter_congestion_attributes() {
  using Entry = CaCongestionEntry;
  return {
      {"cacongestionsetting",
       {"cs"},
       "how an adapter slows down, for each SL",
       "`sl` says which SLs the other fields are changed for: a list, or `all`. port_control is `qp` or `sl`.",
       "ib set cacongestionsetting host2 sl {0 1} ccti_timer 150",
       access_setting,
       {"port_control", "sl"},
       {writable("ccti_timer", &Entry::ccti_timer), writable("ccti_increase", &Entry::ccti_increase),
        writable("trigger_threshold", &Entry::trigger_threshold), writable("ccti_min", &Entry::ccti_min)}},
      {"congestioncontroltable",
       {"ct"},
       "an adapter's delays between packets",
       "`entries` is the whole table up to its limit, each entry SHIFT:MULTIPLIER as in opensm.conf.",
       "ib set congestioncontroltable host2 entries {0:0 0:8 1:12}",
       access_table,
       {"entries"}},
  };
}

}  // namespace ibsh::attributes
