#include "sim/agents.h"

namespace ibsh::sim {
namespace {

using namespace wire;

/// The block that a request addresses.
struct Slot {
  PortNumber port = 0;
  std::uint32_t place = 0;
  SmpData power_on{};
  std::size_t writable_from = 0;
  std::size_t writable_to = sizeof(SmpData);
};

/// An adapter's tables are those of the port that the request came through.
std::optional<PortNumber> table_port(const Device& device, const Arrival& arrival, unsigned number) {
  return addressed_port(device, arrival, device.is_switch() ? number : 0);
}

std::optional<Slot> guid_slot(const Device& device, const Arrival& arrival) {
  const PortNumber port = device.end_port(arrival.at.port);
  GuidBlock block{};
  if (arrival.modifier >= device.ports[port].info.guid_cap / block.guid.size()) return std::nullopt;
  if (arrival.modifier != 0) return Slot{port, arrival.modifier};
  block.guid[0] = device.ports[port].guid.value;
  return Slot{port, 0, recast<SmpData>(block), sizeof(Be64)};
}

std::optional<Slot> pkey_slot(const Device& device, const Arrival& arrival) {
  const auto port = table_port(device, arrival, arrival.modifier >> 16U);
  if (!port) return std::nullopt;
  PKeyBlock block{};
  const std::uint32_t place = arrival.modifier & 0xffffU;
  const std::size_t capacity =
      device.end_port(*port) == *port ? device.node_info.partition_cap : device.switch_info.enforce_cap;
  const std::size_t first = place * block.pkey_entry.size();
  if (first >= capacity) return std::nullopt;
  if (place == 0) block.pkey_entry[0] = default_p_key;
  return Slot{*port, place, recast<SmpData>(block), 0, std::min(sizeof(block), (capacity - first) * sizeof(Be16))};
}

std::optional<Slot> sl2vl_slot(const Device& device, const Arrival& arrival) {
  const auto in = table_port(device, arrival, arrival.modifier >> 8U);
  const auto out = table_port(device, arrival, arrival.modifier & 0xffU);
  if (!in || !out) return std::nullopt;
  Slot slot{*out, *in, {}, 0, sizeof(SlToVlTable::raw_vl_by_sl)};
  for (unsigned sl = 0; sl < service_levels; ++sl) vl_of_sl(sl).set(slot.power_on, sl % 8);
  return slot;
}

std::optional<Slot> vl_arb_slot(const Device& device, const Arrival& arrival) {
  const auto port = table_port(device, arrival, arrival.modifier & 0xffffU);
  const std::uint32_t place = arrival.modifier >> 16U;
  const bool is_low = place == first_low_vl_arb_block;
  if (!port || (!is_low && place != first_high_vl_arb_block)) return std::nullopt;
  const PortInfo& info = device.ports[*port].info;
  const std::uint8_t capacity = is_low ? info.vl_arb_low_cap : info.vl_arb_high_cap;
  VlArbBlock block{};
  // OpenSM's default: VL 0 has high priority, and the others share the low.
  for (std::uint8_t vl = 0; vl < capacity; ++vl)
    block.vl_entry[vl] = {vl, static_cast<std::uint8_t>((vl == 0) == is_low ? 0 : 4)};
  return Slot{*port, place, recast<SmpData>(block), 0, capacity * sizeof(VlArbEntry)};
}

std::optional<Slot> mft_slot(const Device& device, const Arrival& arrival) {
  const std::uint32_t position = arrival.modifier >> 28U;
  const std::uint32_t block = arrival.modifier - mft_modifier(0, position);
  if (block >= device.switch_info.mcast_cap / lids_per_mft_block || !device.has_port(position * ports_per_mft_mask))
    return std::nullopt;
  return Slot{0, arrival.modifier};
}

}  // namespace

std::uint16_t answer_table(Device& device, const Arrival& arrival, SmpData& data) {
  std::optional<Slot> slot;
  switch (arrival.attribute_id) {
    case GuidBlock::id: slot = guid_slot(device, arrival); break;
    case PKeyBlock::id: slot = pkey_slot(device, arrival); break;
    case SlToVlTable::id: slot = sl2vl_slot(device, arrival); break;
    case VlArbBlock::id: slot = vl_arb_slot(device, arrival); break;
    case LedInfo::id: slot = Slot{.writable_to = sizeof(LedInfo::led_mask)}; break;
    case MftBlock::id:
      if (!device.is_switch()) return status::unsupported_attribute;
      slot = mft_slot(device, arrival);
      break;
    case PortInfoExtended::id:
      if (const auto port = addressed_port(device, arrival, arrival.modifier)) {
        slot = Slot{*port, 0, {}, offsetof(PortInfoExtended, fdr_fec_enabled), offsetof(PortInfoExtended, reserved)};
      }
      break;
    default: return status::unsupported_attribute;
  }
  if (!slot) return status::bad_value;
  const Device::BlockId id{arrival.attribute_id, slot->port, slot->place};
  const auto written = device.written_blocks.find(id);
  SmpData block = written != device.written_blocks.end() ? written->second : slot->power_on;
  if (arrival.is_set) {
    std::copy_n(&data[slot->writable_from], slot->writable_to - slot->writable_from, &block[slot->writable_from]);
    device.written_blocks[id] = block;
  }
  data = block;
  return status::ok;
}

}  // namespace ibsh::sim
