#include "mgmt/pma.h"

#include "wire/pma_details.h"

namespace ibsh::mgmt {
namespace {

using namespace wire;

template <class Layout>
engine::Request pma_request(Lid lid, Method method, const Layout& attribute, std::uint16_t id = Layout::id) {
  const PmaMad mad{request_header(MadClass::pma, method, id, 0), {}, recast<PmaData>(attribute)};
  return {
      .to = {lid, 1},
      .mad = recast<Mad>(mad),
      .changes_device = method == Method::set,
      .repeatable = true,
      .least_reply_size = offsetof(PmaMad, data) + sizeof(Layout),
  };
}

template <class Layout>
Layout selecting(PortNumber port, std::uint32_t selection) {
  Layout counters{};
  counters.port_select = port;
  counters.counter_select = static_cast<std::uint16_t>(selection);
  counters.counter_select2 = static_cast<decltype(counters.counter_select2)>(selection >> 16U);
  return counters;
}

engine::Request counters_request(Method method, PmaPort port, CounterSet set, std::uint32_t selection) {
  if (set == CounterSet::narrow) return pma_request(port.lid, method, selecting<PortCounters>(port.port, selection));
  return pma_request(port.lid, method, selecting<PortCountersExtended>(port.port, selection));
}

}  // namespace

std::string_view to_string(CounterSet set) {
  return set == CounterSet::narrow ? "PortCounters" : "PortCountersExtended";
}

std::vector<CounterSet> counter_sets(wire::PmaCapabilities capabilities) {
  if (capabilities.has_extended()) return {CounterSet::narrow, CounterSet::wide};
  return {CounterSet::narrow};
}

engine::Request read_pma_capabilities(Lid lid) { return pma_request(lid, Method::get, ClassPortInfo{}); }

PmaCapabilities pma_capabilities_in(const engine::Reply& reply) {
  const auto info = reply.attribute<ClassPortInfo>();
  return {info.capability_mask, class_port_info::capability_mask2.get(info)};
}

engine::Request read_counters(PmaPort port, CounterSet set, std::uint32_t selection) {
  return counters_request(Method::get, port, set, selection);
}

engine::Request clear_counters(PmaPort port, CounterSet set, std::uint32_t selection) {
  return counters_request(Method::set, port, set, selection);
}

engine::Request read_details(PmaPort port, std::uint16_t attribute_id) {
  return pma_request(port.lid, Method::get, PortDetails{.port_select = port.port}, attribute_id);
}

engine::Request clear_details(PmaPort port, std::uint16_t attribute_id) {
  const auto count = std::ranges::count(detail_counters, attribute_id, &DetailCounter::attribute_id);
  const auto all = static_cast<std::uint16_t>(all_ones(static_cast<unsigned>(count)));
  return pma_request(port.lid, Method::set, PortDetails{.port_select = port.port, .counter_select = all}, attribute_id);
}

std::uint32_t select_all(CounterSet set, PmaCapabilities capabilities) {
  std::uint32_t selection = 0;
  for (const Counter& counter : counters()) {
    if (set == CounterSet::wide && counter.is_offered_wide(capabilities)) selection |= 1U << counter.wide.select_bit;
    if (set == CounterSet::narrow && counter.narrow && counter.is_offered_narrow(capabilities)) {
      selection |= 1U << counter.narrow->select_bit;
    }
  }
  return selection;
}

}  // namespace ibsh::mgmt
