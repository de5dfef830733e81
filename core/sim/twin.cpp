#include "sim/twin.h"

#include <fmt/format.h>

#include "readings/adaptive_routing.h"
#include "readings/down_port.h"
#include "readings/error_details.h"
#include "readings/far_end.h"
#include "readings/firmware.h"
#include "readings/uptime.h"
#include "sim/switch_tables.h"
#include "wire/vendor.h"

namespace ibsh::sim {
namespace {

using model::NodeId;
using namespace wire;

/// A node that did not answer is there, and nothing more is known of it than the SA told.
void add_stand_ins(model::Fabric& fabric) {
  std::set<model::PortRef> ends;
  for (const model::Gap& gap : fabric.gaps) {
    const model::Port& port = fabric.port(gap.at);
    const bool is_up = gap.kind == model::Gap::Kind::silent || (port.info && has_link(*port.info));
    if (is_up && gap.at.port != 0 && !port.peer) ends.insert(gap.at);
  }
  std::set<Guid> answering;
  for (const model::Node& node : fabric.nodes) answering.insert(node.guid);
  std::map<Guid, NodeId> named;
  for (const model::PortRef at : ends) {
    const auto next = static_cast<NodeId>(fabric.nodes.size());
    readings::FarEnd far{Guid{0x0200000000000000U + std::uint64_t{2} * next}, fmt::format("silent{}", next), 1};
    const auto* told = model::row_at<readings::FarEnd>(fabric, at);
    if (told != nullptr && told->port != 0 && !answering.contains(told->guid)) far = *told;
    const NodeId id = named.try_emplace(far.guid, next).first->second;
    if (id == next) {
      fabric.nodes.push_back({.guid = far.guid,
                              .system_guid = far.guid,
                              .type = far.is_switch ? NodeType::switch_node : NodeType::ca,
                              .description = far.description,
                              .name = far.description});
    }
    model::Node& node = fabric.nodes[id];
    node.ports.resize(std::max<std::size_t>(node.ports.size(), far.port + 1U));
    node.ports[node.is_switch() ? 0 : far.port].lid = assigned_lid(far.lid);
    if (!node.ports[far.port].peer) fabric.connect(at, {id, far.port});
  }
}

/// It has no LID but the one that the SA told of.
void silence_stand_in(Device& device, const model::Node& node) {
  device.faults.silent = true;
  for (std::size_t number = 0; number < node.ports.size(); ++number)
    device.ports[number].info.base_lid = node.ports[number].lid.value_or(Lid{}).value;
}

/// The agent that has the counters that were read, at widths at which the same ones are saturated.
PmaCapabilities capabilities_for(const readings::CounterValues& values) {
  PmaCapabilities capabilities;
  bool has_narrow_traffic = false;
  for (std::size_t i = 0; i < counter_count; ++i) {
    const Counter& counter = counters()[i];
    if (!values[i]) continue;
    capabilities.mask |= counter.needs;
    if (counter.kind == Counter::Kind::error || counter.kind == Counter::Kind::wait) {
      const std::uint64_t most = counter.narrow->bits.most();
      if (values[i]->count > most || (values[i]->count == most && !values[i]->saturated))
        capabilities.mask2 |= PmaCapabilities::extended_errors;
    } else {
      has_narrow_traffic |= values[i]->saturated && values[i]->count < all_ones(64);
    }
  }
  if (!has_narrow_traffic && !capabilities.has_extended()) capabilities.mask |= PmaCapabilities::extended_without_casts;
  return capabilities;
}

void restore_counters(Device& device, const model::Fabric& fabric, NodeId id) {
  std::optional<PmaCapabilities> agent;
  for (std::size_t number = 0; number < device.ports.size(); ++number) {
    const auto* saved = model::row_at<readings::Counters>(fabric, {id, static_cast<PortNumber>(number)});
    if (saved == nullptr) continue;
    for (std::size_t i = 0; i < counter_count; ++i) {
      const std::uint64_t unit = counters()[i].kind == Counter::Kind::data ? bytes_per_data_unit : 1;
      device.ports[number].counters[i] = saved->values[i].value_or(model::CounterValue{}).count / unit;
    }
    const PmaCapabilities needed = capabilities_for(saved->values);
    const PmaCapabilities so_far = agent.value_or(needed);
    agent = {static_cast<std::uint16_t>(so_far.mask | needed.mask), so_far.mask2 | needed.mask2};
    if (!so_far.has_extended() || !needed.has_extended())
      agent->mask &= static_cast<std::uint16_t>(~PmaCapabilities::extended_without_casts);
  }
  device.pma = agent.value_or(device.pma);
}

void restore_down_ports(Device& device, const model::Fabric& fabric, NodeId id) {
  for (std::size_t number = 0; number < device.ports.size(); ++number) {
    const auto* saved = model::row_at<readings::DownPort>(fabric, {id, static_cast<PortNumber>(number)});
    if (saved == nullptr) continue;
    auto& counts = device.ports[number].counters;
    counts[counter_index("link_downed")] = saved->link_downed.count;
    counts[counter_index("xmit_packets")] = saved->xmit_packets.value_or(0);
    counts[counter_index("rcv_packets")] = saved->rcv_packets.value_or(0);
  }
}

/// Where a port has errors and no causes were saved for them, zeros would be a wrong answer.
void restore_error_details(Device& device, const model::Fabric& fabric, NodeId id) {
  for (const PortNumber number : fabric.nodes[id].linked_ports()) {
    const auto* totals = model::row_at<readings::Counters>(fabric, {id, number});
    const auto* saved = model::row_at<readings::ErrorDetails>(fabric, {id, number});
    if (saved == nullptr) {
      if (totals != nullptr && !details_behind(*totals).empty()) device.has_error_details = false;
      continue;
    }
    std::ranges::transform(saved->values, device.ports[number].details.begin(), [](const auto& value) {
      return static_cast<std::uint16_t>(std::min(value.value_or(model::CounterValue{}).count, all_ones(16)));
    });
  }
}

/// The tops reach over what was not read, or that would pass for empty.
void restore_forwarding(Device& device, const model::Forwarding& tables, bool has_failed) {
  program_lft(device, tables);
  program_mft(device, tables);
  for (const model::LidRange range : has_failed ? tables.unknown : std::vector<model::LidRange>()) {
    SwitchInfo& info = device.switch_info;
    if (range.last >= Lid::first_multicast) info.mcast_top = std::max(info.mcast_top.value(), range.last);
  }
}

/// Stores a table in as many blocks as it takes, and at least one.
template <class Layout, class Entry>
void store_table(Device& device, PortNumber port, std::uint32_t first_block, const std::vector<Entry>& entries) {
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(entries.data()), entries.size() * sizeof(Entry));
  std::size_t offset = 0;
  do {
    device.written_blocks[{Layout::id, port, first_block++}] = load<SmpData>(bytes, offset);
  } while ((offset += sizeof(SmpData)) < bytes.size());
}

void restore_tables(Device& device, PortNumber number, const model::Port& port) {
  if (port.p_keys) {
    store_table<PKeyBlock>(device, number, 0, std::vector<Be16>(port.p_keys->begin(), port.p_keys->end()));
    Be16& capacity =
        device.end_port(number) == number ? device.node_info.partition_cap : device.switch_info.enforce_cap;
    capacity = std::max(capacity.value(), static_cast<std::uint16_t>(port.p_keys->size()));
  }
  if (!port.qos) return;
  for (const model::SlMap& map : port.qos->sl2vl) {
    for (const PortNumber input : map.in_ports)
      device.written_blocks[{SlToVlTable::id, number, device.is_switch() ? input : number}] = recast<SmpData>(map.vls);
  }
  if (port.qos->low) store_table<VlArbBlock>(device, number, first_low_vl_arb_block, *port.qos->low);
  if (port.qos->high) store_table<VlArbBlock>(device, number, first_high_vl_arb_block, *port.qos->high);
}

void restore_board(Board& board, const model::Fabric& saved, NodeId id) {
  const auto* firmware = model::row_at<readings::Firmware>(saved, {id});
  board.answers_vendor_mads = firmware != nullptr;
  if (firmware == nullptr) return;
  board.psid = firmware->psid.substr(0, sizeof(GeneralInfo::psid));
  board.version = firmware->version;
  if (const auto* uptime = model::row_at<readings::Uptime>(saved, {id}))
    board.booted_at = -std::chrono::seconds(uptime->seconds);
  restore_environment(board.environment, saved, id);
}

void restore_adaptive_routing(Device& device, const model::Fabric& saved, NodeId id) {
  if (!saved.topics.contains(readings::AdaptiveRouting::topic)) return;
  device.adaptive_routing.reset();
  const auto* row = model::row_at<readings::AdaptiveRouting>(saved, {id});
  if (row == nullptr) return;
  ArInfo& info = device.adaptive_routing.emplace(ArInfo{.service_levels = row->service_levels.value_or(0)});
  ar_info::enabled.set(info, row->state == readings::AdaptiveRouting::State::on ? 1 : 0);
  ar_info::by_sl.set(info, row->service_levels ? 1 : 0);
}

void restore_port_infos(Network& network) {
  for (NodeId id = 0; id < network.topology().nodes.size(); ++id) {
    const auto& ports = network.topology().nodes[id].ports;
    for (std::size_t number = 0; number < ports.size(); ++number) {
      const model::Port& saved = ports[number];
      DevicePort& port = network.device(id).ports[number];
      // A link whose other end is unknown cannot be up here.
      if (!saved.info || (number != 0 && has_link(*saved.info) != saved.peer.has_value())) continue;
      port.info = *saved.info;
      port.mellanox.link_speed_active = saved.rate.speed == fdr10 ? fdr10.code : 0;
    }
  }
}

}  // namespace

std::unique_ptr<Simulator> make_twin(model::Fabric fabric) {
  const std::size_t real_nodes = fabric.nodes.size();
  std::vector<Unknowns> unknowns = Unknowns::in(fabric);
  add_stand_ins(fabric);
  auto simulator = std::make_unique<Simulator>(std::move(fabric));
  // The SM has swept once by now, so the switches have routes. What else it did is overwritten.
  Network& network = simulator->network();
  const model::Fabric& saved = network.topology();
  restore_port_infos(network);
  const model::Coverage multicast(saved, model::Topic::multicast);
  for (NodeId id = 0; id < saved.nodes.size(); ++id) {
    const model::Node& node = saved.nodes[id];
    Device& device = network.device(id);
    if (id >= real_nodes) {
      silence_stand_in(device, node);
      continue;
    }
    device.unknowns = std::move(unknowns[id]);
    device.node_info.partition_cap = node.p_key_capacity.value_or(device.node_info.partition_cap);
    restore_counters(device, saved, id);
    restore_down_ports(device, saved, id);
    restore_adaptive_routing(device, saved, id);
    restore_error_details(device, saved, id);
    if (node.forwarding) restore_forwarding(device, *node.forwarding, multicast.failure_at({id, 0}) != nullptr);
    if (saved.topics.contains(readings::Firmware::topic)) restore_board(device.board, saved, id);
    for (std::size_t number = 0; number < node.ports.size(); ++number)
      restore_tables(device, static_cast<PortNumber>(number), node.ports[number]);
  }
  for (const model::Loss& loss : saved.losses) {
    if (loss.is_whole_node)
      network.device(loss.at.node).faults.drop_percent =
          static_cast<unsigned>(std::uint64_t{100} * loss.lost / loss.sent);
  }
  simulator->manager().take_places_from(saved);
  return simulator;
}

}  // namespace ibsh::sim
