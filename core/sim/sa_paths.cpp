#include "model/forwarding.h"
#include "sim/sa_view.h"
#include "wire/p_key.h"

namespace ibsh::sim {
namespace {

using model::PortRef;
using namespace wire;

constexpr unsigned packet_life = 18;

double gbps_of(const PortInfo& info, const PortInfo& capabilities) {
  const double slowest = *nominal_gbps({widths.front().code, sdr});
  return nominal_gbps({Width{info.link_width_active}, active_speed(info, capabilities)}).value_or(slowest);
}

/// The code of the highest rate that is not above `gbps`.
unsigned rate_code(double gbps) {
  const auto* best =
      std::ranges::max_element(rates_in_gbps, {}, [gbps](double rate) { return rate <= gbps ? rate : 0; });
  return static_cast<unsigned>(best - rates_in_gbps.begin());
}

/// The path as the switches' tables have it, at the rate and MTU of its weakest link.
std::optional<PathRecord> path_between(const SaCall& call, PortRef from, PortRef to) {
  const Network& network = call.network;
  const PortInfo& source = network.port(from).info;
  const Lid destination{network.port(to).info.base_lid};
  if (!network.forward(from, destination, false)) return std::nullopt;
  double gbps = gbps_of(source, source);
  unsigned mtu = port_info::mtu_cap.get(source);
  for (PortRef at = from; from != to;) {
    const Device& device = network.device(at.node);
    if (device.is_switch()) at.port = device.lft[destination.value];
    const auto next = network.across(at);
    if (!next) break;
    const PortInfo& exit = network.port(at).info;
    const double own = gbps_of(exit, device.ports[device.end_port(at.port)].info);
    gbps = at.node == from.node ? own : std::min(gbps, own);
    mtu = std::min(mtu, port_info::neighbor_mtu.get(exit));
    at = *next;
    if (!network.device(at.node).is_switch()) break;
  }
  PathRecord record{.service_id = call.gives(&PathRecord::service_id) ? call.query<PathRecord>().service_id : Be64(0),
                    .dgid = call.gid_at(to),
                    .sgid = call.gid_at(from),
                    .dlid = destination.value,
                    .slid = source.base_lid,
                    .pkey = default_p_key,
                    .mtu = selected::exactly(mtu),
                    .rate = selected::exactly(rate_code(gbps)),
                    .pkt_life = selected::exactly(from == to ? 0 : packet_life)};
  path::reversible.set(record, 1);
  const model::Fabric& saved = network.topology();
  const model::Node& home = saved.nodes[saved.port(from).peer.value_or(from).node];
  record.qos_class_sl = static_cast<std::uint16_t>(tables_of(home).level_of(destination.value).value_or(0));
  return record;
}

}  // namespace

void find_paths(SaCall& call) {
  const auto query = call.query<PathRecord>();
  if (call.gives(&PathRecord::pkey) && partition_of(query.pkey) != default_partition) return;
  const auto ends = [&](Be16 PathRecord::*lid, WireGid PathRecord::*gid) {
    return call.end_ports(call.gives(lid) ? std::optional(Lid{query.*lid}) : std::nullopt,
                          call.gives(gid) ? std::optional(gid_of(query.*gid)) : std::nullopt);
  };
  const auto destinations = ends(&PathRecord::dlid, &PathRecord::dgid);
  for (const PortRef from : ends(&PathRecord::slid, &PathRecord::sgid)) {
    for (const PortRef to : destinations) {
      if (const auto record = path_between(call, from, to)) call.offer(*record);
      // A Get is content with any one path.
      if (call.method == Method::get && !call.found.empty()) return;
    }
  }
}

}  // namespace ibsh::sim
