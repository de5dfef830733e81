#include "sim/agents.h"

namespace ibsh::sim {
namespace {

using namespace wire;

template <class Layout>
std::uint16_t answer_counters(Device& device, const Arrival& arrival, PmaData& data) {
  constexpr bool is_wide = Layout::id == PortCountersExtended::id;
  if (is_wide && !device.pma.has_extended()) return status::unsupported_attribute;
  const auto request = recast<Layout>(data);
  if (!device.has_port(request.port_select)) return status::bad_value;
  const std::uint32_t selection = std::uint32_t{request.counter_select2} << 16U | request.counter_select;

  Layout reply{};
  reply.port_select = request.port_select;
  reply.counter_select = request.counter_select;
  reply.counter_select2 = request.counter_select2;
  for (std::size_t i = 0; i < counter_count; ++i) {
    const Counter& counter = counters()[i];
    if (!(is_wide ? counter.is_offered_wide(device.pma) : counter.is_offered_narrow(device.pma))) continue;
    const Counter::Place place = is_wide ? counter.wide : counter.narrow.value_or(counter.wide);
    std::uint64_t& count = device.ports[request.port_select].counters[i];
    if (arrival.is_set && (selection >> place.select_bit & 1U) != 0) count = 0;
    if (count != 0) place.bits.set(writable_bytes_of(reply), std::min(count, place.bits.most()));
  }
  data = recast<PmaData>(reply);
  return status::ok;
}

std::uint16_t answer_details(Device& device, const Arrival& arrival, PmaData& data) {
  auto details = recast<PortDetails>(data);
  if (!device.has_port(details.port_select)) return status::bad_value;
  details.counts = {};
  for (std::size_t i = 0; i < detail_counters.size(); ++i) {
    const DetailCounter& counter = detail_counters[i];
    if (counter.attribute_id != arrival.attribute_id) continue;
    std::uint16_t& count = device.ports[details.port_select].details[i];
    if (arrival.is_set && (unsigned{details.counter_select} >> counter.place & 1U) != 0) count = 0;
    details.counts[counter.place] = count;
  }
  data = recast<PmaData>(details);
  return status::ok;
}

}  // namespace

std::uint16_t answer_pma(Device& device, const Arrival& arrival, PmaData& data) {
  if (arrival.attribute_id == PortCounters::id) return answer_counters<PortCounters>(device, arrival, data);
  if (arrival.attribute_id == PortCountersExtended::id)
    return answer_counters<PortCountersExtended>(device, arrival, data);
  if (arrival.attribute_id == PortDetails::rcv_errors_id || arrival.attribute_id == PortDetails::xmit_discards_id)
    return device.has_error_details ? answer_details(device, arrival, data) : status::unsupported_attribute;
  if (arrival.attribute_id != ClassPortInfo::id || arrival.is_set) return status::unsupported_attribute;
  ClassPortInfo info{};
  info.base_version = info.class_version = 1;
  info.capability_mask = device.pma.mask;
  class_port_info::capability_mask2.set(info, device.pma.mask2);
  data = recast<PmaData>(info);
  return status::ok;
}

}  // namespace ibsh::sim
