#include "readings/counters.h"

#include "mgmt/pma.h"
#include "readings/declare.h"

namespace ibsh::readings {
namespace {

using mgmt::CounterSet;
using wire::Counter;

model::CounterValue value_at(const Counter& counter, wire::BitSpan bits, const wire::PmaData& data) {
  const std::uint64_t raw = bits.get(data);
  const std::uint64_t unit = counter.kind == Counter::Kind::data ? wire::bytes_per_data_unit : 1;
  if (raw > all_ones(64) / unit) return {all_ones(64), true};
  return {raw * unit, raw == bits.most()};
}

void take_counters(Counters& row, CounterSet set, const wire::PmaData& data) {
  for (std::size_t i = 0; i < wire::counter_count; ++i) {
    const Counter& counter = wire::counters()[i];
    if (counter.is_offered_wide(row.capabilities)) {
      if (set == CounterSet::wide) row.values.set(i, value_at(counter, counter.wide.bits, data));
    } else if (set == CounterSet::narrow && counter.narrow && counter.is_offered_narrow(row.capabilities)) {
      row.values.set(i, value_at(counter, counter.narrow->bits, data));
    }
  }
}

/// Its requests go side by side, and the last reply completes the row.
void request_counters(Device& device, mgmt::PmaPort port, wire::PmaCapabilities capabilities) {
  struct Pending {
    Counters row;
    std::size_t replies_due = 0;
    bool has_failed = false;
  };
  auto sets = mgmt::counter_sets(capabilities);
  // Where the wide set has the errors too, the narrow one adds nothing.
  if (has_wide_errors(capabilities)) {
    sets = {CounterSet::wide};
  } else if (device.access.is_brief) {
    sets = {CounterSet::narrow};
  }
  const auto pending = std::make_shared<Pending>(Pending{{.capabilities = capabilities}, sets.size()});
  for (const CounterSet set : sets) {
    device.access.engine.submit(
        mgmt::read_counters(port, set), [&device, pending, port, set](const engine::Reply& reply) {
          if (reply.ok()) {
            take_counters(pending->row, set, reply.attribute<wire::PmaData>());
            pending->row.read_at = device.now();
          } else if (!std::exchange(pending->has_failed, true)) {
            device.add_failure(Error(reply.error_kind(), reply.describe(to_string(set))), port.port);
          }
          if (--pending->replies_due == 0 && pending->row.values.has_any()) device.add(pending->row, port.port);
        });
  }
}

engine::Task<> read_counters(Device& device) {
  std::map<Lid, std::vector<PortNumber>> agents;
  for (const PortNumber port : device.ports) {
    try {
      if (port == 255) fail(ErrorKind::value, "to a PMA, port 255 means all ports");
      agents[device.access.lid_of({device.access.id, port})].push_back(port);
    } catch (const Error& error) {
      device.add_failure(error, port);
    }
  }
  for (const auto& agent : agents) {
    if (device.access.pma) {
      for (const PortNumber port : agent.second) request_counters(device, {agent.first, port}, *device.access.pma);
      continue;
    }
    device.access.engine.submit(mgmt::read_pma_capabilities(agent.first), [&device, agent](const engine::Reply& reply) {
      // An agent that refuses ClassPortInfo may still have the plain counters.
      const bool lacks_attribute = reply.status == wire::status::unsupported_attribute;
      const auto capabilities = reply.ok() ? mgmt::pma_capabilities_in(reply) : wire::PmaCapabilities{};
      if (reply.ok() || lacks_attribute) device.access.pma = capabilities;
      for (const PortNumber port : agent.second) {
        if (reply.ok() || lacks_attribute) {
          request_counters(device, {agent.first, port}, capabilities);
        } else {
          device.add_failure(Error(reply.error_kind(), reply.describe("the PMA's ClassPortInfo")), port);
        }
      }
    });
  }
  co_return;
}

Declaration declare_counters() {
  std::vector<model::Field> fields;
  for (std::size_t i = 0; i < wire::counter_count; ++i) {
    const Counter& counter = wire::counters()[i];
    fields.push_back(
        {counter.name,
         Role::counter,
         {},
         fmt::format("{}{}", counter.spec_name, counter.kind == Counter::Kind::data ? ", in bytes" : ""),
         [i](const void* row) { return from_count(static_cast<const Counters*>(row)->values[i]); },
         [i](void* row, const Value& value) { static_cast<Counters*>(row)->values.set(i, model::to_count(value)); }});
  }
  fields.push_back(field("read_at_ms", &Counters::read_at, Role::time, "When they were read"));
  return {of<Counters>({.help = "A port's traffic and errors, in 64 bits where the device offers that",
                        .subject = Subject::linked_port,
                        .pace = Pace::each_round,
                        .fields = std::move(fields),
                        .metric_prefix = "ibsh_port"}),
          Declaration::Via::standard, read_counters};
}

const Entry counters_entry(declare_counters);

}  // namespace

CounterGrowth growth_between(const Counters& before, const Counters& after) {
  CounterGrowth all{.seconds = std::chrono::duration<double>(after.read_at - before.read_at).count()};
  for (std::size_t i = 0; i < wire::counter_count; ++i) {
    if (!before.values[i] || !after.values[i]) continue;
    const model::Growth growth = model::growth_between(*before.values[i], *after.values[i]);
    all.was_reset |= growth.was_reset;
    all.values.set(i, growth.value);
  }
  return all;
}

}  // namespace ibsh::readings
