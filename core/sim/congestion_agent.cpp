#include "sim/congestion_agent.h"

namespace ibsh::sim {
namespace {

using namespace wire;

constexpr std::uint8_t table_blocks = 2;

template <class Layout>
Layout attribute_in(const Mad& mad) {
  return load<Layout>(bytes_of(mad), congestion::offset_of(Layout::id));
}

template <class Layout>
std::uint16_t reply_with(Mad& mad, const Layout& attribute) {
  mad.body = {};
  store(writable_bytes_of(mad), congestion::offset_of(Layout::id), bytes_of(attribute));
  return status::ok;
}

template <class Layout>
std::uint16_t reply_to_get(const Arrival& arrival, Mad& mad, const Layout& attribute) {
  return arrival.is_set ? status::unsupported_attribute : reply_with(mad, attribute);
}

/// In units of 1.024 microseconds.
Be32 time_stamp(const Arrival& arrival) { return static_cast<std::uint32_t>(arrival.now.count() / 1024); }

void take_controlled(SwitchCongestionSetting& setting, const SwitchCongestionSetting& wanted) {
  for (std::size_t bit = 0; bit < congestion::controlled_bytes.size(); ++bit) {
    const auto [offset, size] = congestion::controlled_bytes[bit];
    if ((wanted.control_map >> bit & 1U) != 0)
      store(writable_bytes_of(setting), offset, bytes_of(wanted).subspan(offset, size));
  }
  setting.control_map = wanted.control_map;
}

}  // namespace

std::uint16_t CongestionAgents::answer_switch(State& state, const Device& device, const Arrival& arrival, Mad& mad) {
  switch (arrival.attribute_id) {
    case SwitchCongestionLog::id:
      return reply_to_get(arrival, mad,
                          SwitchCongestionLog{.log_type = congestion::switch_log, .time_stamp = time_stamp(arrival)});
    case SwitchCongestionSetting::id:
      if (arrival.is_set) take_controlled(state.of_switch, attribute_in<SwitchCongestionSetting>(mad));
      return reply_with(mad, state.of_switch);
    case PortCongestionBlock::id: {
      if (arrival.modifier > device.node_info.num_ports / congestion::ports_per_block) return status::bad_value;
      PortCongestionBlock& ports = state.port_blocks[arrival.modifier];
      const auto wanted = attribute_in<PortCongestionBlock>(mad);
      for (std::size_t i = 0; arrival.is_set && i < wanted.block.size(); ++i) {
        if (congestion::port_valid.get(wanted.block[i]) != 0) ports.block[i] = wanted.block[i];
      }
      return reply_with(mad, ports);
    }
    default: return status::unsupported_attribute;
  }
}

std::uint16_t CongestionAgents::answer_adapter(State& state, const Arrival& arrival, Mad& mad) {
  switch (arrival.attribute_id) {
    case CaCongestionLog::id:
      return reply_to_get(arrival, mad,
                          CaCongestionLog{.log_type = congestion::ca_log, .time_stamp = time_stamp(arrival)});
    case CaCongestionSetting::id:
      if (arrival.is_set) {
        auto wanted = attribute_in<CaCongestionSetting>(mad);
        for (unsigned sl = 0; sl < service_levels; ++sl) {
          if ((unsigned{wanted.control_map} >> sl & 1U) == 0) wanted.entry_list[sl] = state.of_adapter.entry_list[sl];
        }
        state.of_adapter = wanted;
      }
      return reply_with(mad, state.of_adapter);
    case ControlTableBlock::id: {
      const auto wanted = attribute_in<ControlTableBlock>(mad);
      const bool is_too_long = arrival.is_set && wanted.ccti_limit >= table_blocks * congestion::entries_per_block;
      if (arrival.modifier >= table_blocks || is_too_long) return status::bad_value;
      ControlTableBlock& block = state.table_blocks[arrival.modifier];
      if (arrival.is_set) {
        block.entry_list = wanted.entry_list;
        state.table_limit = wanted.ccti_limit;
      }
      block.ccti_limit = state.table_limit;
      return reply_with(mad, block);
    }
    default: return status::unsupported_attribute;
  }
}

bool CongestionAgents::answer(const Device& device, const Arrival& arrival, Mad& mad) {
  State& state = states_[{arrival.at.node, device.end_port(arrival.at.port)}];
  CongestionKeyInfo& key = state.key;
  const bool has_key = key.cc_key == 0 || key.cc_key == mad.key;
  if (!has_key && arrival.is_set) {
    if (key.violations < all_ones(16)) key.violations = static_cast<std::uint16_t>(key.violations + 1);
    return false;
  }
  const auto result = [&] {
    switch (arrival.attribute_id) {
      case ClassPortInfo::id: return reply_with(mad, ClassPortInfo{1, congestion::class_version});
      case CongestionTimeStamp::id: return reply_to_get(arrival, mad, CongestionTimeStamp{time_stamp(arrival)});
      case CongestionInfo::id:
        return reply_to_get(arrival, mad, device.is_switch() ? CongestionInfo{} : CongestionInfo{0, 0, table_blocks});
      case CongestionKeyInfo::id: {
        if (arrival.is_set) key = attribute_in<CongestionKeyInfo>(mad);
        CongestionKeyInfo shown = key;
        if (!has_key && congestion::key_protection.get(key) != 0) shown.cc_key = 0;
        return reply_with(mad, shown);
      }
      default:
        return device.is_switch() ? answer_switch(state, device, arrival, mad) : answer_adapter(state, arrival, mad);
    }
  };
  mad.header.status = result();
  return true;
}

}  // namespace ibsh::sim
