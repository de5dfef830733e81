#include "collect/counters.h"

#include <map>

#include "model/lid_owners.h"

namespace ibsh::collect {
namespace {

using engine::Reply;
using mgmt::CounterSet;
using model::CounterValue;
using wire::Counter;
using wire::PmaCapabilities;

std::vector<CounterSet> sets_of(PmaCapabilities capabilities) {
  if (capabilities.has_extended()) return {CounterSet::narrow, CounterSet::wide};
  return {CounterSet::narrow};
}

CounterValue value_at(const Counter& counter, wire::BitSpan bits, const wire::PmaData& data) {
  const std::uint64_t raw = bits.get(data);
  const std::uint64_t unit = counter.kind == Counter::Kind::data ? wire::bytes_per_data_unit : 1;
  if (raw > all_ones(64) / unit) return {all_ones(64), true};
  return {raw * unit, raw == bits.most()};
}

void note_failure(CounterReading& reading, const Reply& reply, std::string_view subject) {
  if (!reading.failure) reading.failure = Error(reply.error_kind(), reply.describe(subject));
}

void take(CounterReading& reading, PmaCapabilities capabilities, CounterSet set, const Reply& reply) {
  if (!reply.ok()) {
    note_failure(reading, reply, to_string(set));
    return;
  }
  const auto data = reply.attribute<wire::PmaData>();
  for (std::size_t i = 0; i < wire::counter_count; ++i) {
    const Counter& counter = wire::counters()[i];
    if (counter.is_offered_wide(capabilities)) {
      if (set == CounterSet::wide) reading.values[i] = value_at(counter, counter.wide.bits, data);
    } else if (set == CounterSet::narrow && counter.narrow && counter.is_offered_narrow(capabilities)) {
      reading.values[i] = value_at(counter, counter.narrow->bits, data);
    }
  }
}

void read_port(engine::Engine& engine, CounterReading& reading, PmaCapabilities capabilities) {
  reading.capabilities = capabilities;
  for (const CounterSet set : sets_of(capabilities)) {
    engine.submit(mgmt::read_counters(reading.port, set), [&engine, &reading, capabilities, set](const Reply& reply) {
      take(reading, capabilities, set, reply);
      if (reply.ok()) reading.answered_at = engine.now();
    });
  }
}

}  // namespace

CounterReading plan_reading(std::optional<Lid> lid, PortNumber port, bool is_lid_shared) {
  CounterReading reading{.port = {lid.value_or(Lid{}), port}};
  if (!lid)
    reading.failure = Error(ErrorKind::target, "no LID is known for it, and counters need one: is an SM running?");
  if (lid && is_lid_shared)
    reading.failure = Error(ErrorKind::ambiguous, fmt::format("another port has its LID {} too", lid->value));
  return reading;
}

void read_counters(engine::Engine& engine, std::span<CounterReading> readings) {
  std::map<Lid, std::vector<CounterReading*>> agents;
  for (CounterReading& reading : readings) {
    if (reading.port.port == 255) reading.failure = Error(ErrorKind::value, "to a PMA, port 255 means all ports");
    if (!reading.failure) agents[reading.port.lid].push_back(&reading);
  }
  for (const auto& agent : agents) {
    engine.submit(mgmt::read_pma_capabilities(agent.first), [&engine, &agent](const Reply& reply) {
      // An agent that refuses ClassPortInfo may still have the plain counters.
      const bool lacks_attribute = reply.status == wire::status::unsupported_attribute;
      for (CounterReading* reading : agent.second) {
        if (reply.ok() || lacks_attribute) {
          read_port(engine, *reading, reply.ok() ? mgmt::pma_capabilities_in(reply) : PmaCapabilities{});
        } else {
          note_failure(*reading, reply, "the PMA's ClassPortInfo");
        }
      }
    });
  }
  engine.run("reading counters");
}

void read_all_counters(engine::Engine& engine, model::Fabric& fabric, model::Timestamp now,
                       const std::function<bool(model::PortRef)>& is_wanted) {
  const model::LidOwners owners(fabric);
  std::vector<model::PortRef> ports;
  std::vector<CounterReading> readings;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    for (const PortNumber number : fabric.nodes[id].linked_ports()) {
      if (is_wanted && !is_wanted({id, number})) continue;
      const auto lid = fabric.nodes[id].end_port(number).lid;
      ports.push_back({id, number});
      readings.push_back(plan_reading(lid, number, lid && owners.of(*lid).size() > 1));
      if (!readings.back().failure && !fabric.is_routable({id, number}))
        readings.back().failure =
            Error(ErrorKind::port_down, "counters need an Active link at this host and at that node");
    }
  }
  const transport::Time start = engine.now();
  read_counters(engine, readings);

  fabric.topics.insert(model::Topic::counters);
  std::erase_if(fabric.unread, [](const model::Unread& unread) { return unread.topic == model::Topic::counters; });
  for (std::size_t i = 0; i < ports.size(); ++i) {
    const CounterReading& reading = readings[i];
    if (reading.failure) fabric.unread.push_back({ports[i], model::Topic::counters, reading.failure->what()});
    auto& counters = fabric.port(ports[i]).counters;
    counters.reset();
    if (std::ranges::none_of(reading.values, [](const auto& value) { return value.has_value(); })) continue;
    const auto delay = std::chrono::round<std::chrono::milliseconds>(reading.answered_at - start);
    counters = std::make_shared<model::Counters>(model::Counters{reading.values, now + delay});
  }
}

void clear_counters(engine::Engine& engine, std::span<CounterReading> readings) {
  for (CounterReading& reading : readings) {
    if (reading.failure || !reading.capabilities) continue;
    const PmaCapabilities capabilities = *reading.capabilities;
    for (const CounterSet set : sets_of(capabilities)) {
      engine.submit(mgmt::clear_counters(reading.port, set, mgmt::select_all(set, capabilities)),
                    [&reading, set](const Reply& reply) {
                      if (!reply.ok()) note_failure(reading, reply, fmt::format("clearing {}", to_string(set)));
                    });
    }
  }
  engine.run("clearing counters");
}

}  // namespace ibsh::collect
