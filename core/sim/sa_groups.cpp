#include "sim/sa_groups.h"

namespace ibsh::sim {
namespace {

using model::PortRef;
using namespace wire;

constexpr std::uint64_t ipoib_prefix = 0xff12401bffff0000;
constexpr unsigned link_local = 2;
constexpr unsigned full_member = 1;
constexpr unsigned receiving = 3;

MemberRecord as_member(MemberRecord record, const WireGid& port, unsigned join_state) {
  record.port_gid = port;
  member::join_state.set(record, join_state);
  return record;
}

}  // namespace

MulticastGroups::MulticastGroups(const SaCall& call) {
  add_ipoib_group(Lid{Lid::first_multicast}).is_permanent = true;
  for (const auto& [mlid, ports] : call.manager.groups()) {
    for (const PortRef at : ports) add_ipoib_group(Lid{mlid}).join_states[at] = full_member;
  }
}

/// With what OpenSM gives the broadcast group, which is the first.
MulticastGroups::Group& MulticastGroups::add_ipoib_group(Lid mlid) {
  const std::uint64_t number = mlid.value - Lid::first_multicast;
  MemberRecord record{.mgid = {ipoib_prefix, number == 0 ? all_ones(32) : number},
                      .qkey = 0xb1b,
                      .mlid = mlid.value,
                      .mtu = selected::exactly(4),
                      .pkey = default_p_key,
                      .rate = selected::exactly(3),
                      .pkt_life = selected::exactly(18)};
  member::scope.set(record, link_local);
  return groups_.try_emplace(mlid, Group{record}).first->second;
}

/// Has the SM route the group to those of its members that receive.
void MulticastGroups::route(const SaCall& call, const Group& group) {
  std::vector<PortRef> ports;
  for (const auto& [at, state] : group.join_states) {
    if ((state & receiving) != 0) ports.push_back(at);
  }
  call.manager.set_members(group.record.mlid, std::move(ports));
}

/// As in OpenSM, only a trusted request sees a record for each member, and then none for an empty group.
void MulticastGroups::find(SaCall& call) const {
  const bool names_port = call.gives(&MemberRecord::port_gid);
  const Gid named = gid_of(call.query<MemberRecord>().port_gid);
  for (const auto& [mlid, group] : groups_) {
    if (!call.is_trusted && !names_port) {
      call.offer(group.record);
      continue;
    }
    for (const auto& [at, state] : group.join_states) {
      if (names_port && gid_of(call.gid_at(at)) != named) continue;
      if (!call.reaches(at)) continue;
      call.offer(call.is_trusted ? as_member(group.record, call.gid_at(at), state) : group.record);
    }
  }
}

std::uint16_t MulticastGroups::create(const SaCall& call, Group*& group) {
  auto record = call.query<MemberRecord>();
  const std::uint64_t needed = mask_of(&MemberRecord::qkey) | mask_of(&MemberRecord::pkey) |
                               mask_of(&MemberRecord::tclass) | call.type.mask_of(span_of(member::sl)) |
                               call.type.mask_of(span_of(member::flow_label));
  if ((call.mask & needed) != needed) return sa_status::too_few_components;
  const bool has_mgid = gid_of(record.mgid) != Gid{};
  if ((member::join_state.get(record) & full_member) == 0 || (has_mgid && record.mgid.prefix >> 56U != 0xff))
    return sa_status::invalid;
  Lid mlid{Lid::first_multicast};
  while (groups_.contains(mlid)) ++mlid.value;
  if (mlid.value == Lid::permissive) return sa_status::no_resources;
  group = &add_ipoib_group(mlid);
  MemberRecord& made = group->record;
  if (has_mgid) made.mgid = record.mgid;
  made.qkey = record.qkey;
  made.pkey = record.pkey;
  made.tclass = record.tclass;
  made.sl_flow_hop = record.sl_flow_hop;
  for (const auto byte : {&MemberRecord::mtu, &MemberRecord::rate}) {
    if (call.gives(byte)) made.*byte = selected::exactly(selected::value_in(record.*byte));
  }
  return status::ok;
}

std::uint16_t MulticastGroups::change(SaCall& call) {
  const auto request = call.query<MemberRecord>();
  const unsigned wanted = member::join_state.get(request);
  const auto ports = call.end_ports(std::nullopt, gid_of(request.port_gid));
  if (!call.gives(&MemberRecord::port_gid) || ports.empty() || wanted == 0) return sa_status::invalid;
  const PortRef at = ports.front();
  const auto known = std::ranges::find_if(
      groups_, [&](const auto& entry) { return gid_of(entry.second.record.mgid) == gid_of(request.mgid); });
  Group* group = known == groups_.end() ? nullptr : &known->second;
  if (call.method == Method::set) {
    if (const std::uint16_t result = group == nullptr ? create(call, group) : status::ok; result != status::ok)
      return result;
    call.found = {recast<SaData>(as_member(group->record, request.port_gid, group->join_states[at] |= wanted))};
    route(call, *group);
    return status::ok;
  }
  if (group == nullptr || !group->join_states.contains(at) || (group->join_states[at] & wanted) == 0)
    return sa_status::invalid;
  const unsigned left = group->join_states[at] &= ~wanted;
  call.found = {recast<SaData>(as_member(group->record, request.port_gid, left))};
  if (left == 0) group->join_states.erase(at);
  route(call, *group);
  if (group->join_states.empty() && !group->is_permanent) groups_.erase(known);
  return status::ok;
}

std::uint16_t MulticastGroups::answer(SaCall& call) {
  if (call.method == Method::set || call.method == Method::remove) return change(call);
  find(call);
  return status::ok;
}

}  // namespace ibsh::sim
