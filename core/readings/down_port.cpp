#include "readings/down_port.h"

#include "mgmt/pma.h"
#include "readings/declare.h"

namespace ibsh::readings {
namespace {

/// The row stands without these, so a refusal is no failure.
void add_with_last_traffic(Device& device, mgmt::PmaPort port, const DownPort& plain) {
  device.access.engine.submit(mgmt::read_counters(port, mgmt::CounterSet::wide),
                              [&device, port, row = plain](const engine::Reply& reply) mutable {
                                if (reply.ok()) {
                                  const auto counters = reply.attribute<wire::PortCountersExtended>();
                                  row.xmit_packets = counters.xmit_packets.value();
                                  row.rcv_packets = counters.rcv_packets.value();
                                }
                                device.add(row, port.port);
                              });
}

/// Every PMA has PortCounters, so a port that never had a link costs one MAD.
engine::Task<> read_down_ports(Device& device) {
  const Lid lid = device.access.lid_of({device.access.id, 0});
  for (const PortNumber number : device.ports) {
    if (number == 255) continue;  // to a PMA, that means all ports
    const mgmt::PmaPort port{lid, number};
    device.access.engine.submit(
        mgmt::read_counters(port, mgmt::CounterSet::narrow), [&device, port](const engine::Reply& reply) {
          // A switch may refuse a port that it does not have, such as the second half of one that is not split.
          if (reply.status == wire::status::bad_value) return;
          if (!reply.ok())
            return device.add_failure(Error(reply.error_kind(), reply.describe("PortCounters")), port.port);
          const std::uint8_t count = reply.attribute<wire::PortCounters>().link_downed;
          const DownPort row{.link_downed = {count, count == all_ones(8)}, .read_at = device.now()};
          if (row.was_up()) return add_with_last_traffic(device, port, row);
          device.add(row, port.port);
        });
  }
  co_return;
}

Declaration declare_down_port() {
  return {of<DownPort>(
              {.help = "How often a switch port that has no link has lost one",
               .subject = Subject::down_port,
               .devices = Devices::switches,
               .pace = Pace::each_round,
               .fields = {field("link_downed", &DownPort::link_downed, Role::counter, "LinkDownedCounter"),
                          field("xmit_packets", &DownPort::xmit_packets, Role::detail, "Sent while it had a link"),
                          field("rcv_packets", &DownPort::rcv_packets, Role::detail, "Received while it had a link"),
                          field("read_at_ms", &DownPort::read_at, Role::time, "When it was read")}}),
          Declaration::Via::standard, read_down_ports};
}

const Entry down_port_entry(declare_down_port);

}  // namespace
}  // namespace ibsh::readings
