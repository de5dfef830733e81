// The congestion control attributes that switches and adapters both have.

#include "attributes/congestion_call.h"

namespace ibsh::attributes {
namespace {

using namespace wire;

View access_info(const AttributeCall& call) {
  return show_fields(call, bytes_of(CongestionAgent(call).get<CongestionInfo>()));
}

View access_time_stamp(const AttributeCall& call) {
  return show_fields(call, bytes_of(CongestionAgent(call).get<CongestionTimeStamp>()));
}

View access_key(const AttributeCall& call) {
  const CongestionAgent agent(call);
  auto info = agent.get<CongestionKeyInfo>();
  if (call.changes.empty()) return show_fields(call, bytes_of(info));
  make_changes(call, writable_bytes_of(info));
  const auto read_back = agent.set(info);
  require_applied(call, bytes_of(info), bytes_of(read_back));
  return show_fields(call, bytes_of(read_back));
}

Record switch_log(const SwitchCongestionLog& log) {
  List events;
  for (const SwitchLogEvent& event : log.entry_list) {
    if (event.slid == 0 && event.dlid == 0 && event.time_stamp == 0) continue;
    events.emplace_back(Record{{"slid", event.slid.value()},
                               {"dlid", event.dlid.value()},
                               {"sl", congestion::event_sl.get(event)},
                               {"time_stamp", event.time_stamp.value()}});
  }
  return {{"flags", log.cong_flags},
          {"event_count", log.event_counter.value()},
          {"time_stamp", log.time_stamp.value()},
          {"ports", ports_in(log.port_map)},
          {"events", std::move(events)}};
}

Record adapter_log(const CaCongestionLog& log) {
  using namespace congestion::ca_event;
  List sls;
  for (unsigned level = 0; level < service_levels; ++level) {
    if ((unsigned{log.event_map} >> level & 1U) != 0) sls.emplace_back(level);
  }
  List events;
  for (const CaLogEvent& event : log.log_event) {
    const auto bytes = bytes_of(event);
    if (std::ranges::all_of(bytes, [](std::uint8_t byte) { return byte == 0; })) continue;
    events.emplace_back(Record{{"local_lid", local_lid.get(bytes)},
                               {"local_qp", local_qp.get(bytes)},
                               {"remote_lid", remote_lid.get(bytes)},
                               {"remote_qp", remote_qp.get(bytes)},
                               {"sl", sl.get(bytes)},
                               {"service_type", service_type.get(bytes)},
                               {"time_stamp", event.time_stamp.value()}});
  }
  return {{"flags", log.cong_flags},
          {"event_count", log.event_counter.value()},
          {"time_stamp", log.time_stamp.value()},
          {"sls", std::move(sls)},
          {"events", std::move(events)}};
}

View access_log(const AttributeCall& call) {
  const auto log = CongestionAgent(call).get<SwitchCongestionLog>();
  if (log.log_type == congestion::switch_log) return {switch_log(log)};
  if (log.log_type == congestion::ca_log) return {adapter_log(recast<CaCongestionLog>(log))};
  fail(ErrorKind::io, "{} gave a congestion log of the unknown type {}", call.device.smp.label(), log.log_type);
}

}  // namespace

CongestionAgent::CongestionAgent(const AttributeCall& call) : call_(call) {
  // Each port of an adapter has settings of its own.
  call.device.entered_port();
  lid_ = call.context.endpoint_of(call.device).lid;
}

void CongestionAgent::exchange(Method method, std::uint16_t id, std::uint32_t modifier,
                               std::span<std::uint8_t> value) const {
  const engine::Reply reply = call_.context.engine.call(mgmt::congestion_request(lid_, method, id, modifier, value));
  if (reply.ok()) {
    store(value, 0, std::span(reply.bytes).subspan(congestion::offset_of(id)));
    return;
  }
  const bool is_set = method == Method::set;
  const std::string what = fmt::format("{}{}", is_set ? "a change of " : "", call_.attribute.name);
  const char* const hint = is_set ? ", so whether it took effect is unknown (a wrong --cc-key looks like this too)"
                                  : "; it may lack congestion control, or want --cc-key";
  fail(reply.error_kind(), "{}: {}{}", call_.device.smp.label(), reply.describe(what), reply.is_in_doubt() ? hint : "");
}

std::optional<std::string> take_change(AttributeCall& call, std::string_view field) {
  const auto change = std::ranges::find(call.changes, field, &Change::field);
  if (change == call.changes.end()) return std::nullopt;
  std::string value = change->value;
  call.changes.erase(change);
  return value;
}

std::vector<Attribute> congestion_attributes() {
  using Info = CongestionKeyInfo;
  std::vector<Attribute> all{
      {"congestioninfo",
       {"ci"},
       "what a device's congestion control can do",
       "control_table_cap counts blocks of 64 entries.",
       "ib get congestioninfo host2",
       access_info,
       {},
       {{"capabilities", congestion::capabilities, codec::hex()},
        field("control_table_cap", &CongestionInfo::ctrl_table_cap)}},
      {"congestionkeyinfo",
       {"ck"},
       "the key that guards congestion settings",
       "Once cc_key is set, changes need `ibsh --cc-key`.",
       "ib get congestionkeyinfo leaf1",
       access_key,
       {},
       {field("cc_key", &Info::cc_key, codec::key(), Field::Access::secret),
        writable("protect", congestion::key_protection, codec::flag()), writable("lease_period", &Info::lease_period),
        writable("violations", &Info::violations)}},
      {"congestionlog",
       {"cl"},
       "a device's latest congestion events",
       "A device counts events from the last time that anyone read its log. Time stamps count 1.024 microseconds.",
       "ib get congestionlog leaf1",
       access_log},
      {"timestamp",
       {"ti"},
       "the clock of the congestion log",
       "",
       "ib get timestamp leaf1",
       access_time_stamp,
       {},
       {field("time_stamp", &CongestionTimeStamp::value)}},
  };
  for (const auto family : {switch_congestion_attributes, adapter_congestion_attributes})
    std::ranges::move(family(), std::back_inserter(all));
  return all;
}

}  // namespace ibsh::attributes
