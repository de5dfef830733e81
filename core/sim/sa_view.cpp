#include "sim/sa_view.h"

#include "model/lid_owners.h"
#include "sim/agents.h"

namespace ibsh::sim {
namespace {

using model::PortRef;
using namespace wire;

bool has_lid(const PortInfo& info, Lid lid) {
  const auto [first, last] = model::lid_range(Lid{info.base_lid}, static_cast<std::uint8_t>(port_info::lmc.get(info)));
  return first <= lid && lid <= last;
}

template <class Word>
bool gives_port_info(const SaCall& call, Word PortInfo::*member) {
  BitSpan bits = span_of(member);
  bits.offset += span_of(&PortInfoRecord::port_info).offset;
  return call.type.id == PortInfoRecord::id && (call.mask & call.type.mask_of(bits)) != 0;
}

/// The records of one end port, and on a switch of all its ports.
class DeviceRecords {
 public:
  DeviceRecords(SaCall& call, PortRef at)
      : call_(call), at_(at), device_(call.network.device(at.node)), lid_(call.network.port(at).info.base_lid) {}

  void find() {
    switch (call_.type.id) {
      case NodeRecord::id: with<NodeInfo>(0, [&](const NodeInfo& info) { offer_node(info); }); break;
      case SwitchInfoRecord::id:
        with<SwitchInfo>(0, [&](const SwitchInfo& info) { call_.offer(SwitchInfoRecord{lid_, {}, info}); });
        break;
      case SmInfoRecord::id:
        with<SmInfo>(0, [&](const SmInfo& info) { call_.offer(SmInfoRecord{lid_, {}, info}); });
        break;
      case GuidRecord::id: find_guids(); break;
      case LftRecord::id: find_lft(); break;
      case MftRecord::id: find_mft(); break;
      default: {
        const unsigned last = device_.is_switch() ? device_.node_info.num_ports : at_.port;
        for (unsigned port = at_.port; port <= last; ++port) find_of_port(static_cast<PortNumber>(port));
      }
    }
  }

 private:
  template <class Layout, class Visit>
  void with(std::uint32_t modifier, Visit visit) {
    if (const auto block = call_.ask_device(at_, Layout::id, modifier)) visit(recast<Layout>(*block));
  }

  void offer_node(NodeInfo info) {
    node_info::local_port.set(info, at_.port);
    call_.offer(NodeRecord{lid_, {}, info, device_.description.description});
  }

  void find_guids() {
    const auto blocks = static_cast<std::uint8_t>(call_.network.port(at_).info.guid_cap / 8);
    for (std::uint8_t block = 0; block < blocks; ++block)
      with<GuidBlock>(block, [&](const GuidBlock& guids) { call_.offer(GuidRecord{lid_, block, {}, {}, guids}); });
  }

  void find_lft() {
    for (std::uint16_t block = 0; block <= device_.switch_info.lin_top / lids_per_lft_block; ++block)
      with<LftBlock>(block, [&](const LftBlock& ports) { call_.offer(LftRecord{lid_, block, {}, ports}); });
  }

  /// Only the blocks that are in use.
  void find_mft() {
    for (unsigned block = 0; block < device_.switch_info.mcast_cap / lids_per_mft_block; ++block) {
      for (unsigned position = 0; position <= device_.node_info.num_ports / ports_per_mft_mask; ++position) {
        with<MftBlock>(mft_modifier(block, position), [&](const MftBlock& masks) {
          MftRecord record{lid_, {}, {}, masks};
          span_of(mft_record::position).set(writable_bytes_of(record), position);
          span_of(mft_record::block).set(writable_bytes_of(record), block);
          if (recast<SmpData>(masks) != SmpData{}) call_.offer(record);
        });
      }
    }
  }

  /// OpenSM wants equal masks, unless the modifier says otherwise of the first.
  bool has_capabilities(const PortInfo& info) const {
    const PortInfo wanted = call_.query<PortInfoRecord>().port_info;
    const auto differs = [&](auto member) { return gives_port_info(call_, member) && wanted.*member != info.*member; };
    return !differs(&PortInfo::capability_mask2) &&
           ((call_.request_modifier & match_capability_bits) != 0 || !differs(&PortInfo::capability_mask));
  }

  void find_of_port(PortNumber port) {
    const PortInfo& info = device_.ports[port].info;
    const std::uint16_t id = call_.type.id;
    if (id == PortInfoRecord::id && has_capabilities(info) && !device_.unknowns.covers_smp(PortInfo::id, port, port))
      call_.offer(PortInfoRecord{lid_, port, {}, info});
    if (id == LinkRecord::id) find_link(port);
    if (id == PKeyRecord::id) find_p_keys(port);
    if (id == SlToVlRecord::id && has_link(info)) find_sl2vl(port);
    if (id == VlArbRecord::id && has_link(info)) find_arbitration(port);
  }

  void find_link(PortNumber port) {
    const auto peer = call_.network.across({at_.node, port});
    if (!peer) return;
    const Device& other = call_.network.device(peer->node);
    const PortInfo& end = other.ports[other.end_port(peer->port)].info;
    if (!assigned_lid(end.base_lid)) return;
    if (!call_.gives(&LinkRecord::to_lid) || has_lid(end, Lid{call_.query<LinkRecord>().to_lid}))
      call_.offer(LinkRecord{lid_, port, peer->port, end.base_lid});
  }

  void find_p_keys(PortNumber port) {
    for (std::uint16_t block = 0; const auto keys = call_.ask_device(at_, PKeyBlock::id, pkey_modifier(port, block));
         ++block) {
      call_.offer(PKeyRecord{lid_, block, port, {}, {}, recast<PKeyBlock>(*keys)});
    }
  }

  void find_sl2vl(PortNumber out) {
    for (unsigned in = 0; in <= (device_.is_switch() ? device_.node_info.num_ports : 0U); ++in) {
      with<SlToVlTable>(sl2vl_modifier(in, out), [&](const SlToVlTable& table) {
        call_.offer(SlToVlRecord{lid_, static_cast<PortNumber>(in), out, {}, table});
      });
    }
  }

  void find_arbitration(PortNumber port) {
    for (std::uint8_t block = first_low_vl_arb_block; block <= first_high_vl_arb_block + 1; ++block) {
      with<VlArbBlock>(vl_arb_modifier(port, block), [&](const VlArbBlock& table) {
        call_.offer(VlArbRecord{lid_, port, block, {}, table});
      });
    }
  }

  SaCall& call_;
  PortRef at_;
  const Device& device_;
  Be16 lid_;
};

}  // namespace

WireGid SaCall::gid_at(PortRef end_port) const {
  return {network.port(end_port).info.subnet_prefix, network.port(end_port).guid.value};
}

bool SaCall::reaches(PortRef end_port) const {
  return network.forward(home, Lid{network.port(end_port).info.base_lid}, true).has_value();
}

std::vector<PortRef> SaCall::end_ports(std::optional<Lid> lid, std::optional<Gid> gid) const {
  std::vector<PortRef> ports;
  for (model::NodeId id = 0; id < network.topology().nodes.size(); ++id) {
    const Device& device = network.device(id);
    for (std::size_t number = 0; number < (device.is_switch() ? 1 : device.ports.size()); ++number) {
      const PortRef at{id, static_cast<PortNumber>(number)};
      const PortInfo& info = network.port(at).info;
      if (!assigned_lid(info.base_lid) || (lid && !has_lid(info, *lid)) || (gid && gid_of(gid_at(at)) != gid)) continue;
      if (reaches(at)) ports.push_back(at);
    }
  }
  return ports;
}

std::optional<SmpData> SaCall::ask_device(PortRef at, std::uint16_t attribute_id, std::uint32_t modifier, bool is_set,
                                          SmpData block) const {
  const auto result =
      answer_smp(network, manager, {at, is_set, attribute_id, modifier}, network.port(at).info.m_key, block);
  return result == status::ok ? std::optional(block) : std::nullopt;
}

void find_device_records(SaCall& call) {
  // Each of these records starts with a LID. OpenSM goes by it also if only a port's base LID is given.
  const bool has_key = (call.mask & 1U) != 0 || gives_port_info(call, &PortInfo::base_lid);
  const auto lid = has_key ? std::optional(Lid{recast<Be16>(call.data)}) : std::nullopt;
  for (const PortRef at : call.end_ports(lid)) DeviceRecords(call, at).find();
}

}  // namespace ibsh::sim
