#include "access/link_guard.h"
#include "access/transfer.h"
#include "attributes/field_block.h"
#include "base/text.h"

namespace ibsh::attributes {
namespace {

using namespace wire;

View access_description(const AttributeCall& call) {
  auto current = call.device.smp.get<NodeDescription>();
  std::optional<std::string> wanted;
  for (const Change& change : call.changes) {
    if (change.field != "description") fail_unknown_field(call.attribute, change);
    wanted = change.value;
  }
  if (wanted) current = call.device.smp.set(0, NodeDescription{make_description(*wanted)});
  const std::string text = text_of(current.description);
  if (wanted && text != *wanted) {
    fail(ErrorKind::not_applied, "{} acknowledged the change, but its description reads {}", call.device.smp.label(),
         quote(text));
  }
  return {Record{{"description", printable(text)}}};
}

View access_node_info(const AttributeCall& call) { return show_fields(call, recast<SmpData>(call.device.info)); }
View access_led(const AttributeCall& call) { return access_fields<LedInfo>(call); }

View access_general_info(const AttributeCall& call) {
  const mgmt::Endpoint device = call.context.endpoint_of(call.device);
  const auto info =
      access::ask_device(call.context.engine, device.name, mgmt::read_general_info(device.lid), "GeneralInfo")
          .attribute<GeneralInfo>();
  const auto hex = [](std::uint32_t number) { return fmt::format("{:#x}", number); };
  const ChipModel* model = find_chip_model(&ChipModel::pci_id, info.pci_id);
  const std::string date = fmt::format("{:04x}-{:02x}-{:02x} {:02x}:{:02x}", info.year.value(), info.month, info.day,
                                       info.hour_minute / 0x100, info.hour_minute % 0x100);
  const auto [major, minor, sub_minor] = info.software_version;
  const bool has_software = major != 0 || minor != 0 || sub_minor != 0;
  return {Record{{"version", to_string(version_of(info))},
                 {"psid", printable(text_in(info.psid))},
                 {"model", model != nullptr ? model->name : Value()},
                 {"pci_id", hex(info.pci_id)},
                 {"revision", hex(info.hw_revision)},
                 {"uptime", info.uptime.value()},
                 {"build_id", hex(info.build_id)},
                 {"date", info.year != 0 ? date : Value()},
                 {"ini_version", info.ini_version.value()},
                 {"software_version", has_software ? fmt::format("{}.{}.{}", major, minor, sub_minor) : Value()},
                 {"capabilities", hex(info.capability_mask)}}};
}

View access_switch_info(const AttributeCall& call) {
  require_switch(call);
  return access_fields<SwitchInfo>(call, 0, {}, without_changes);
}

/// An SM's fields are not written: a Set carries an order in its modifier, and describes the SM that gives it.
View access_sm_info(const AttributeCall& call) {
  auto info = call.device.smp.get<SmInfo>();
  if (call.changes.empty()) return show_fields(call, recast<SmpData>(info));
  const Codec orders =
      codec::one_of({{"handover", 1}, {"acknowledge", 2}, {"disable", 3}, {"standby", 4}, {"discover", 5}}, 5);
  std::uint64_t order = 0;
  for (const Change& change : call.changes) {
    if (change.field == "control") {
      order = within(change.field, [&] { return orders.parse(change.value, {}); });
    } else if (change.field == "sm_key") {
      info.sm_key = parse_key(change.value);
    } else {
      fail_unknown_field(call.attribute, change);
    }
  }
  if (order == 0)
    fail(ErrorKind::usage, "an SM takes only orders: add control and one of {}", join(orders.words, ", "));
  const bool is_master = static_cast<SmState>(sm_info::state.get(info)) == SmState::master;
  const bool stops_it = order == orders.parse("disable", {}) || order == orders.parse("standby", {});
  if (is_master && stops_it && !call.options.is_forced) require_standby_sm(call.context, call.device);
  SmInfo sender{.guid = call.context.engine.port().guid.value, .sm_key = info.sm_key};
  // Only a standby acknowledges a handover; every other order is a master's.
  const SmState role = order == orders.parse("acknowledge", {}) ? SmState::standby : SmState::master;
  sm_info::state.set(sender, static_cast<unsigned>(role));
  call.device.smp.set(static_cast<std::uint32_t>(order), sender);
  // An SM replies first and obeys afterwards.
  return {show_fields(call, recast<SmpData>(call.device.smp.get<SmInfo>())).value};
}

std::vector<Field> node_info_fields() {
  const Codec types = codec::one_of(
      {{to_string(NodeType::ca), 1}, {to_string(NodeType::switch_node), 2}, {to_string(NodeType::router), 3}});
  return {
      field("type", &NodeInfo::node_type, types),
      field("ports", &NodeInfo::num_ports),
      field("guid", &NodeInfo::node_guid, codec::hex()),
      field("port_guid", &NodeInfo::port_guid, codec::hex()),
      field("system_guid", &NodeInfo::sys_guid, codec::hex()),
      field("local_port", node_info::local_port),
      field("vendor_id", node_info::vendor_id, codec::hex()),
      field("device_id", &NodeInfo::device_id, codec::hex()),
      field("revision", &NodeInfo::revision, codec::hex()),
      field("partition_cap", &NodeInfo::partition_cap),
      field("base_version", &NodeInfo::base_version),
      field("class_version", &NodeInfo::class_version),
  };
}

std::vector<Field> switch_info_fields() {
  using namespace switch_info;
  return {
      field("linear_fdb_cap", &SwitchInfo::lin_cap),
      field("random_fdb_cap", &SwitchInfo::rand_cap),
      field("multicast_fdb_cap", &SwitchInfo::mcast_cap),
      writable("linear_fdb_top", &SwitchInfo::lin_top, codec::number(0, Lid::last_unicast)),
      writable("multicast_fdb_top", &SwitchInfo::mcast_top),
      writable("default_port", &SwitchInfo::def_port),
      writable("default_multicast_primary_port", &SwitchInfo::def_mcast_pri_port),
      writable("default_multicast_other_port", &SwitchInfo::def_mcast_not_port),
      writable("life_time", life_time),
      field("state_change", state_change, {codec::flag().show, codec::one_of({{"clear", 1}}, 1).parse, {"clear"}},
            Field::Access::order),
      field("optimized_sl2vl", optimized_sl2vl),
      field("lids_per_port", &SwitchInfo::lids_per_port),
      field("partition_enforcement_cap", &SwitchInfo::enforce_cap),
      field("inbound_enforcement_cap", inbound_enforcement_cap, codec::flag()),
      field("outbound_enforcement_cap", outbound_enforcement_cap, codec::flag()),
      field("filter_raw_inbound_cap", filter_raw_inbound_cap, codec::flag()),
      field("filter_raw_outbound_cap", filter_raw_outbound_cap, codec::flag()),
      field("enhanced_port0", enhanced_port0, codec::flag()),
  };
}

std::vector<Field> sm_info_fields() {
  CodeNames states;
  for (const SmState state : {SmState::not_active, SmState::discovering, SmState::standby, SmState::master}) {
    states.push_back({to_string(state), static_cast<std::uint64_t>(state)});
  }
  return {
      field("guid", &SmInfo::guid, codec::hex()),
      field("state", sm_info::state, codec::one_of(states)),
      field("priority", sm_info::priority),
      field("activity_count", &SmInfo::act_count),
      field("sm_key", &SmInfo::sm_key, codec::key(), Field::Access::secret),
  };
}

}  // namespace

std::vector<Attribute> node_attributes() {
  return {
      {"nodedesc",
       {"nodedescription", "nd"},
       "a node's description",
       "Many devices do not let it be set.",
       "ib get nodedesc leaf1",
       access_description,
       {"description"}},
      {"nodeinfo",
       {"ni"},
       "a node's type, GUIDs and model",
       "",
       "ib get nodeinfo leaf1",
       access_node_info,
       {},
       node_info_fields()},
      {"generalinfo",
       {},
       "a Mellanox or NVIDIA device's firmware version, PSID and uptime",
       "It is a vendor MAD, so the device needs a LID.",
       "ib get generalinfo leaf1",
       access_general_info},
      {"switchinfo",
       {"si"},
       "a switch's table sizes and packet lifetime",
       "state_change tells the SM that a link has changed; `state_change clear` clears it.",
       "ib get switchinfo leaf1",
       access_switch_info,
       {},
       switch_info_fields()},
      {"sminfo",
       {},
       "the state of the SM on a port",
       "`control` sends it an order: handover, acknowledge, disable, standby or discover. Most SMs also want their "
       "sm_key.",
       "ib get sminfo host1",
       access_sm_info,
       {"control"},
       sm_info_fields()},
      {"ledinfo",
       {"led"},
       "a node's identification LED",
       "",
       "ib set ledinfo leaf1 led on",
       access_led,
       {},
       {writable("led", led_info::on, codec::flag())}},
  };
}

}  // namespace ibsh::attributes
