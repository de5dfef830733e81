#include "sim/administrator.h"

namespace ibsh::sim {
namespace {

using model::PortRef;
using namespace wire;

/// Assigns or clears a port's alias GUIDs. The first GUID is the port's own.
std::uint16_t change_guids(SaCall& call) {
  if (!call.gives(&GuidRecord::lid) || !call.gives(&GuidRecord::block_num)) return sa_status::too_few_components;
  auto record = call.query<GuidRecord>();
  const auto ports = call.end_ports(Lid{record.lid});
  const auto now = ports.empty() ? std::nullopt : call.ask_device(ports.front(), GuidBlock::id, record.block_num);
  if (!now) return sa_status::no_records;
  auto block = recast<GuidBlock>(*now);
  for (unsigned i = 0; i < block.guid.size(); ++i) {
    if ((call.mask & call.type.mask_of({span_of(&GuidRecord::guid_info).offset + (64 * i), 64})) == 0) continue;
    if (i == 0 && record.block_num == 0) return sa_status::invalid;
    constexpr std::uint64_t assigned_by_sm = 0x0014050000000000;
    const std::uint64_t wanted = record.guid_info.guid[i];
    const std::uint64_t fresh = assigned_by_sm | std::uint64_t{record.lid} << 16U | ((record.block_num * 8U) + i);
    const std::uint64_t granted = wanted != 0 ? wanted : fresh;
    block.guid[i] = call.method == Method::remove ? 0 : granted;
  }
  call.ask_device(ports.front(), GuidBlock::id, record.block_num, true, recast<SmpData>(block));
  record.guid_info = block;
  call.found = {recast<SaData>(record)};
  return status::ok;
}

std::vector<std::uint8_t> make_reply(SaHeader header, std::uint16_t result, const SaCall& call) {
  const bool is_table = result == status::ok && call.method == Method::get_table;
  const std::size_t size = call.type.size();
  const std::size_t stride = (size + 7) / 8 * 8;
  const std::size_t count = result == status::ok ? call.found.size() : 0;
  std::vector<std::uint8_t> reply(is_table ? sizeof(SaHeader) + (count * stride) : mad_size);
  header.common.status = result;
  header.sm_key = 0;
  header.record_words = static_cast<std::uint16_t>(count == 0 ? 0 : stride / 8);
  if (is_table) {
    header.rmpp_version = header.rmpp_type = 1;
    header.rmpp_flags = rmpp::active | rmpp::first | (reply.size() <= mad_size ? rmpp::last : 0);
    header.segment = 1;
    const std::size_t segments = std::max<std::size_t>(1, ((count * stride) + sizeof(SaData) - 1) / sizeof(SaData));
    header.payload_length = static_cast<std::uint32_t>((count * stride) + (segments * rmpp::header_in_payload));
  }
  store(reply, 0, bytes_of(header));
  for (std::size_t i = 0; i < count; ++i) {
    const auto record = std::span(reply).subspan(sizeof(SaHeader) + (i * stride), size);
    store(record, 0, call.found[i]);
    if (!call.is_trusted) std::ranges::fill(key_in(call.type.id, record), 0);
  }
  return reply;
}

}  // namespace

std::uint16_t Administrator::change_service(SaCall& call) {
  const auto record = call.query<ServiceRecord>();
  const std::uint64_t identity = mask_of(&ServiceRecord::service_id) | mask_of(&ServiceRecord::service_gid) |
                                 mask_of(&ServiceRecord::service_pkey);
  if (call.method == Method::set && (call.mask & identity) != identity) return sa_status::too_few_components;
  const auto known = std::ranges::find_if(
      services_, [&](const ServiceRecord& each) { return call.type.matches(bytes_of(each), call.data, identity); });
  if (known == services_.end() && call.method == Method::remove) return sa_status::no_records;
  call.found = {recast<SaData>(call.method == Method::set ? record : *known)};
  if (known != services_.end()) services_.erase(known);
  if (call.method == Method::set) services_.push_back(record);
  return status::ok;
}

std::uint16_t Administrator::change_subscription(SaCall& call) {
  InformRecord record{call.gid_at(call.sender), {}, {}, call.query<InformInfo>()};
  const bool subscribes = std::exchange(record.inform_info.subscribe, 1) != 0;
  const std::size_t ended = std::erase_if(
      subscriptions_, [&](const InformRecord& each) { return std::ranges::equal(bytes_of(each), bytes_of(record)); });
  if (subscribes) subscriptions_.push_back(record);
  call.found = {call.data};
  return subscribes || ended > 0 ? status::ok : sa_status::invalid;
}

std::uint16_t Administrator::serve(SaCall& call) {
  const std::uint16_t id = call.type.id;
  if (id == MemberRecord::id) return (groups_ ? *groups_ : groups_.emplace(call)).answer(call);
  if (call.method == Method::set || call.method == Method::remove) {
    if (id == ServiceRecord::id) return change_service(call);
    if (id == GuidRecord::id) return change_guids(call);
    return id == InformInfo::id && call.method == Method::set ? change_subscription(call)
                                                              : status::unsupported_attribute;
  }
  if (id == PKeyRecord::id && !call.is_trusted) return sa_status::invalid;
  switch (id) {
    case InformInfo::id: return status::unsupported_attribute;
    case ClassPortInfo::id: call.offer(ClassPortInfo{1, sa_class_version}); break;
    case PathRecord::id: find_paths(call); break;
    case ServiceRecord::id:
      for (const ServiceRecord& record : services_) call.offer(record);
      break;
    case InformRecord::id:
      for (const InformRecord& record : subscriptions_) call.offer(record);
      break;
    default: find_device_records(call);
  }
  return status::ok;
}

std::vector<std::uint8_t> Administrator::answer(PortRef from, PortRef at, const Mad& request) {
  const auto header = recast<SaHeader>(request);
  const Method method = header.common.method;
  constexpr std::array methods{Method::get, Method::get_table, Method::set, Method::remove};
  const RecordType* type = find_record_type(header.common.attribute_id);
  const bool is_master =
      manager_.runs_at(at) && sm_info::state.get(manager_.next_info(at)) == static_cast<unsigned>(SmState::master);
  if (!is_master || type == nullptr || std::ranges::count(methods, method) == 0) return {};
  if (header.sm_key != 0 && header.sm_key != sm_key) return {};

  at.port = network_.device(at.node).end_port(at.port);
  const auto data = load<SaData>(bytes_of(request), sizeof(SaHeader));
  SaCall call{
      network_, manager_, at, from, *type, method, data, header.mask, header.sm_key == sm_key, header.common.modifier};
  std::uint16_t result = header.common.class_version == sa_class_version ? serve(call) : status::bad_version;
  if (result == status::ok && method == Method::get && call.found.size() != 1)
    result = call.found.empty() ? sa_status::no_records : sa_status::too_many_records;
  return make_reply(header, result, call);
}

}  // namespace ibsh::sim
