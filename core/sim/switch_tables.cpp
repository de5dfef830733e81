#include "sim/switch_tables.h"

namespace ibsh::sim {

using namespace wire;

void program_lft(Device& device, const model::Forwarding& tables) {
  if (tables.knows_all(model::unicast_lids)) {
    device.lft = tables.lft;
  } else {
    device.lft.resize(std::max(device.lft.size(), tables.lft.size()), no_route);
    for (std::size_t place = 0; place < device.lft.size(); ++place) {
      const auto lid = static_cast<std::uint16_t>(place);
      if (tables.knows(lid)) device.lft[lid] = tables.out_port(lid);
    }
  }
  device.switch_info.lin_top = static_cast<std::uint16_t>(std::max<std::size_t>(device.lft.size(), 1) - 1);
}

void program_mft(Device& device, const model::Forwarding& tables) {
  SwitchInfo& info = device.switch_info;
  if (tables.knows_all(model::multicast_lids)) {
    std::erase_if(device.written_blocks, [](const auto& block) { return std::get<0>(block.first) == MftBlock::id; });
    info.mcast_top = Lid::last_unicast;
  }
  for (const model::MftEntry& entry : tables.mft) {
    const unsigned place = entry.mlid - Lid::first_multicast;
    const unsigned number = place / lids_per_mft_block;
    info.mcast_top = std::max(info.mcast_top.value(), entry.mlid);
    info.mcast_cap = std::max(info.mcast_cap.value(), static_cast<std::uint16_t>((number + 1) * lids_per_mft_block));
    for (const PortNumber port : entry.ports) {
      SmpData& data = device.written_blocks[{MftBlock::id, 0, mft_modifier(number, port / ports_per_mft_mask)}];
      auto block = recast<MftBlock>(data);
      Be16& mask = block.mft[place % lids_per_mft_block];
      mask = static_cast<std::uint16_t>(mask | 1U << (port % ports_per_mft_mask));
      data = recast<SmpData>(block);
    }
  }
}

}  // namespace ibsh::sim
