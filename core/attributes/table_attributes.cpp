#include "attributes/block_table.h"
#include "base/text.h"
#include "wire/notice.h"
#include "wire/p_key.h"

namespace ibsh::attributes {
namespace {

using namespace wire;

std::uint32_t block_number(unsigned block) { return block; }
EntryParser up_to(std::uint64_t most) {
  return [most](std::string_view text) { return parse_in_range(text, 0, most); };
}

template <class Show>
List entries_of(const BlockTable& table, std::size_t first, std::size_t count, Show show) {
  List entries;
  for (std::size_t index = first; index < first + count; ++index) entries.emplace_back(show(table[index]));
  return entries;
}

Value as_number(std::uint64_t entry) { return entry; }

/// A modifier's port field is reserved on an adapter, which answers for the port that the request entered by.
unsigned port_in_modifier(const Device& device) {
  const PortNumber port = device.entered_port();
  return device.is_switch() ? port : 0;
}

enum class Membership { none, limited, full };

Membership default_membership(const BlockTable& p_keys) {
  Membership best = Membership::none;
  for (std::size_t index = 0; index < p_keys.size(); ++index) {
    const auto key = static_cast<std::uint16_t>(p_keys[index]);
    if (partition_of(key) == default_partition)
      best = std::max(best, is_full_member(key) ? Membership::full : Membership::limited);
  }
  return best;
}

/// All MADs but SMPs travel in the default partition.
void require_still_reachable(const AttributeCall& call, Membership before, Membership after) {
  const Device& device = call.device;
  const PortNumber port = device.port();
  const bool is_external = device.is_switch() && port != 0;
  const bool is_on_our_way =
      is_external ? port == entry_port(device.info) : Guid{device.info.port_guid} == call.context.engine.port().guid;
  if (after >= before || (after == Membership::limited && !is_on_our_way)) return;
  const std::string_view keys = after == Membership::none ? "0xffff or 0x7fff" : "0xffff";
  if (is_on_our_way) {
    fail(ErrorKind::refused,
         "this host talks through {}/{}: without {} there, it could no longer read counters{}. Add -force to do it "
         "anyway",
         device.smp.label(), port, keys, after == Membership::none ? " or reach the SA" : " from limited members");
  }
  fail(ErrorKind::refused,
       "without {}, {} could no longer reach the SA or be asked for counters. Add -force to do it anyway", keys,
       is_external ? fmt::format("what is behind {}/{}", device.smp.label(), port) : device.smp.label());
}

View access_pkeys(const AttributeCall& call) {
  const Device& device = call.device;
  const unsigned port = port_in_modifier(device);
  const std::size_t size = port != 0 ? device.smp.get<SwitchInfo>().enforce_cap : device.info.partition_cap;
  BlockTable table(device.smp,
                   {PKeyBlock::id, 16, 32, size, [=](unsigned block) { return pkey_modifier(port, block); }});
  const Membership before = default_membership(table);
  apply_changes(call, table, 0, size, 0, up_to(0xffff));
  if (!call.options.is_forced) require_still_reachable(call, before, default_membership(table));
  table.write();
  return {Record{{"port", device.port()},
                 {"pkeys", entries_of(table, 0, size, [](auto key) { return fmt::format("{:#06x}", key); })}}};
}

View access_guids(const AttributeCall& call) {
  const PortInfo info = call.device.end_port_info(call.device.entered_port());
  const std::uint64_t prefix = info.subnet_prefix;
  BlockTable table(call.device.smp, {GuidBlock::id, 64, 8, info.guid_cap, block_number});
  const std::uint64_t own = call.device.info.port_guid;
  apply_changes(call, table, 0, table.size(), 0, [&](std::string_view text) {
    if (const auto guid = try_parse_guid(text); guid || trim(text) == "0") return guid.value_or(Guid{}).value;
    const auto gid = try_parse_gid(text);
    if (!gid) fail(ErrorKind::value, "{} is no GUID or GID", quote(text));
    if (gid->prefix != prefix)
      fail(ErrorKind::value, "{} is not in the port's subnet, {}", quote(text), to_string(Gid{prefix, {}}));
    return gid->guid.value;
  });
  if (!call.changes.empty() && table.size() > 0 && table[0] != own) {
    fail(ErrorKind::value, "entry 0 is the port's own GUID, {}, and cannot be changed", to_string(Guid{own}));
  }
  table.write();
  List gids;
  for (std::size_t index = 0; index < table.size(); ++index) {
    if (table[index] != 0) gids.emplace_back(to_string(Gid{prefix, Guid{table[index]}}));
  }
  return {Record{{"guids", entries_of(table, 0, table.size(), [](auto guid) { return Guid{guid}; })},
                 {"gids", std::move(gids)}}};
}

std::vector<unsigned> input_ports(const AttributeCall& call) {
  const auto& given = call.options.in_port;
  if (given && !call.device.is_switch())
    fail(ErrorKind::usage, "-in is only for switches: an adapter's port has one table");
  const unsigned last = call.device.is_switch() ? call.device.info.num_ports : 0;
  if (given)
    return {static_cast<unsigned>(within("-in", [&, text = *given] { return parse_in_range(text, 0, last); }))};
  std::vector<unsigned> ports;
  for (unsigned port = 0; port <= last; ++port) ports.push_back(port);
  return ports;
}

View access_sl2vl(const AttributeCall& call) {
  const unsigned out = port_in_modifier(call.device);
  const std::vector<unsigned> inputs = input_ports(call);
  BlockTable table(call.device.smp, {SlToVlTable::id, 4, service_levels, inputs.size() * service_levels,
                                     [&](unsigned block) { return sl2vl_modifier(inputs[block], out); }});
  for (std::size_t i = 0; i < inputs.size(); ++i)
    apply_changes(call, table, i * service_levels, service_levels, {}, up_to(highest_vl));
  table.write();

  struct Group {
    std::uint64_t packed;
    List ports;
    List vls;
  };
  std::vector<Group> groups;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    std::uint64_t packed = 0;
    for (unsigned sl = 0; sl < service_levels; ++sl) packed = packed << 4U | table[i * service_levels + sl];
    auto group = std::ranges::find(groups, packed, &Group::packed);
    if (group == groups.end())
      group = groups.insert(group, {packed, {}, entries_of(table, i * service_levels, service_levels, as_number)});
    group->ports.emplace_back(inputs[i]);
  }
  Record record{{"port", call.device.port()}, {"vls", groups.size() == 1 ? Value(groups.front().vls) : Value()}};
  if (!call.device.is_switch()) return {std::move(record)};
  const Record brief = record;
  List rows;
  for (const Group& group : groups) rows.emplace_back(Record{{"vls", group.vls}, {"in_ports", group.ports}});
  record.push_back({"inputs", rows});
  return {record, {}, groups.size() == 1 ? brief : Record{record.front(), record.back()}};
}

std::uint64_t parse_vl_and_weight(std::string_view text) {
  const auto pair = text.find(':') != std::string_view::npos ? split(text, ':') : split_list(text);
  if (pair.size() != 2)
    fail(ErrorKind::value,
         "{} is not a VL and a weight: give a list of pairs, as in {{{{0 64}} {{1 32}}}} or 0:64,1:32", quote(text));
  return within("VL", [&] { return parse_in_range(pair[0], 0, highest_vl); }) << 8U |
         within("weight", [&] { return parse_in_range(pair[1], 0, 255); });
}

View access_vl_arb(const AttributeCall& call) {
  const unsigned port = port_in_modifier(call.device);
  const auto info = call.device.smp.get<PortInfo>(call.device.port());
  const auto read = [&](unsigned first_block, std::size_t capacity) {
    constexpr std::size_t most_entries = 64;
    return BlockTable(call.device.smp, {VlArbBlock::id, 16, 32, std::min(capacity, most_entries),
                                        [=](unsigned block) { return vl_arb_modifier(port, first_block + block); }});
  };
  BlockTable low = read(first_low_vl_arb_block, info.vl_arb_low_cap);
  BlockTable high = read(first_high_vl_arb_block, info.vl_arb_high_cap);
  for (const Change& change : call.changes) {
    if (change.field != "low" && change.field != "high") fail_unknown_field(call.attribute, change);
    BlockTable& table = change.field == "low" ? low : high;
    auto entries = parse_entries(change, table.size(), parse_vl_and_weight);
    entries.resize(table.size());
    for (std::size_t index = 0; index < entries.size(); ++index) table.set(index, entries[index]);
  }
  const engine::Engine::Uninterrupted both_tables(call.context.engine);
  low.write();
  high.write();
  const auto pair = [](std::uint64_t entry) { return List{entry >> 8U & highest_vl, entry & 0xffU}; };
  return {Record{{"port", call.device.port()},
                 {"low", entries_of(low, 0, low.size(), pair)},
                 {"high", entries_of(high, 0, high.size(), pair)}}};
}

View access_lft(const AttributeCall& call) {
  require_switch(call);
  const std::size_t top = std::min(call.device.smp.get<SwitchInfo>().lin_top.value(), Lid::last_unicast);
  BlockTable table(call.device.smp, {LftBlock::id, 8, lids_per_lft_block, top + 1, block_number});
  apply_changes(call, table, 0, table.size(), {}, [&](std::string_view text) -> std::uint64_t {
    return text == "none" || try_parse_number(text) == no_route ? no_route
                                                                : parse_in_range(text, 0, call.device.info.num_ports);
  });
  table.write();
  std::map<std::uint64_t, List> lids_by_port;
  for (std::size_t lid = 1; lid <= top; ++lid) {
    if (table[lid] != no_route) lids_by_port[table[lid]].emplace_back(lid);
  }
  Record summary{{"top", top}};
  for (auto& [port, lids] : lids_by_port) summary.push_back({fmt::format("port {}", port), std::move(lids)});
  return {Record{{"top", top}, {"lft", entries_of(table, 0, table.size(), as_number)}}, {}, std::move(summary)};
}

View access_mft(const AttributeCall& call) {
  require_switch(call);
  const auto info = call.device.smp.get<SwitchInfo>();
  const unsigned last_port = call.device.info.num_ports;
  const unsigned masks = last_port / ports_per_mft_mask + 1;
  const unsigned groups = std::min<unsigned>(info.mcast_cap, Lid::permissive - Lid::first_multicast);
  const unsigned blocks = (groups + lids_per_mft_block - 1) / lids_per_mft_block;
  BlockTable table(call.device.smp,
                   {MftBlock::id, 16, lids_per_mft_block, std::size_t{masks} * blocks * lids_per_mft_block,
                    [=](unsigned block) { return mft_modifier(block % blocks, block / blocks); }});
  const auto mask_of = [&](std::uint64_t group, std::uint64_t port) {
    return port / ports_per_mft_mask * blocks * lids_per_mft_block + group;
  };
  const auto bit_of = [](std::uint64_t port) { return std::uint64_t{1} << port % ports_per_mft_mask; };

  for (const Change& change : call.changes) {
    const std::uint64_t group =
        within("MLID",
               [&] { return parse_in_range(change.field, Lid::first_multicast, Lid::first_multicast + groups - 1); }) -
        Lid::first_multicast;
    for (unsigned port = 0; port <= last_port; port += ports_per_mft_mask) table.set(mask_of(group, port), 0);
    for (const std::uint64_t port : parse_entries(change, last_port + 1, up_to(last_port))) {
      table.set(mask_of(group, port), table[mask_of(group, port)] | bit_of(port));
    }
  }
  table.write();
  List rows;
  for (unsigned group = 0; group < groups; ++group) {
    List ports;
    for (unsigned port = 0; port <= last_port; ++port) {
      if ((table[mask_of(group, port)] & bit_of(port)) != 0) ports.emplace_back(port);
    }
    if (ports.empty()) continue;
    // A top of 0 is not in use.
    if (info.mcast_top != 0 && Lid::first_multicast + group > info.mcast_top) {
      call.context.monitor.warn(fmt::format("{} does not forward {:#06x}, which is above its multicast_fdb_top",
                                            call.device.smp.label(), Lid::first_multicast + group));
    }
    rows.emplace_back(
        Record{{"mlid", fmt::format("{:#06x}", Lid::first_multicast + group)}, {"ports", std::move(ports)}});
  }
  return {Record{{"groups", std::move(rows)}}};
}

View access_raw(const AttributeCall& call) {
  const auto& id_text = call.options.id;
  if (!id_text) fail(ErrorKind::usage, "raw needs the attribute's number, as in -id 0x001c");
  const auto id = within("-id", [text = *id_text] { return parse_number<std::uint16_t>(text); });
  const auto modifier =
      within("-modifier", [&] { return parse_number<std::uint32_t>(call.options.modifier.value_or("0")); });
  if (id == PortInfo::id || id == SmInfo::id || id == Notice::id) {
    fail(ErrorKind::refused, "{} can hold keys or take links down, so it has no raw form", smp_attribute_name(id));
  }
  if (!call.changes.empty() && has_smp_layout(id)) {
    fail(ErrorKind::refused, "set {} by its name, which knows the fields that act when written back",
         smp_attribute_name(id));
  }
  BlockTable table(call.device.smp,
                   {id, 8, sizeof(SmpData), sizeof(SmpData), [=](unsigned /*block*/) { return modifier; }});
  apply_changes(call, table, 0, table.size(), {}, up_to(0xff));
  table.write();
  return {Record{{"data", entries_of(table, 0, table.size(), [](auto byte) { return fmt::format("{:#04x}", byte); })}}};
}

}  // namespace

std::vector<Attribute> table_attributes() {
  return {
      {"pkeys",
       {"pkey", "pkeytable"},
       "a port's whole P_Key table",
       "Set one entry with INDEX VALUE, or the table with `pkeys LIST`; entries after the list become 0.",
       "ib set pkeys host3 1 0x8001",
       access_pkeys,
       {"pkeys"}},
      {"guids",
       {"guidinfo", "gids"},
       "a port's GUIDs, and the GIDs that they make",
       "Set one entry with INDEX VALUE, or the table with `guids LIST`. A value is a GUID, 0, or a GID in either "
       "spelling.",
       "ib set guids host3 1 fe80::2:c903:aa:1",
       access_guids,
       {"guids"}},
      {"sl2vl",
       {"sl2vltable"},
       "the VL for each of the 16 SLs at an output port",
       "A switch has a table for each input port: `inputs` groups the equal ones, and `vls` is known if all are equal. "
       "Set with SL VL, or `vls LIST`; without -in, that changes every input port's table.",
       "ib set sl2vl leaf1/5 -in 1 vls {0 1 2 3 0 1 2 3 0 1 2 3 0 1 2 3}",
       access_sl2vl,
       {"vls"}},
      {"vlarb",
       {"vlarbitration"},
       "a port's VL arbitration, as pairs of VL and weight",
       "Entries after a short list become {0 0}.",
       "ib set vlarb leaf1/5 low {{0 64} {1 32}}",
       access_vl_arb,
       {"low", "high"}},
      {"lft",
       {},
       "a switch's unicast routes",
       "`lft` has the out port for each LID up to `top`, and 255 for none; a table shows the LIDs by port. Set one "
       "route with LID PORT.",
       "ib get lft leaf1",
       access_lft,
       {"lft"}},
      {"mft",
       {},
       "a switch's multicast routes",
       "Only groups that have ports are listed. Set a group's with MLID PORTS.",
       "ib set mft leaf1 0xc001 {1 2 5}",
       access_mft,
       {"MLID"}},
      {"raw",
       {},
       "any other attribute, by -id and -modifier, as 64 bytes",
       "Set one byte with INDEX VALUE, or all with `data LIST`.",
       "ib get raw leaf1 -id 0x0031",
       access_raw,
       {"data"}},
  };
}

}  // namespace ibsh::attributes
