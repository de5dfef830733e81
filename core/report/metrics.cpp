#include "report/metrics.h"

#include <fmt/format.h>

#include <algorithm>

#include "checks/family.h"
#include "readings/firmware.h"
#include "readings/sensors.h"
#include "report/exposition.h"
#include "report/reading_metrics.h"
#include "report/wording.h"

namespace ibsh::report {
namespace {

using model::Fabric;
using model::Node;

template <class State>
Value code_of(const std::optional<State>& state) {
  return state ? Value(static_cast<unsigned>(*state)) : Value();
}

constexpr std::string_view state_help = "The port's state: 1 Down, 2 Init, 3 Armed, 4 Active.";

void add_port(Exposition& out, const Fabric& fabric, model::PortRef at, const std::string& node_labels) {
  const model::Port& port = fabric.port(at);
  const std::string labels = Exposition::joined(node_labels, {{"port", at.port}});
  const wire::Rate rate = port.peer ? rate_of(fabric, {at, *port.peer}) : port.rate;
  Record facts{{"width", name_of(rate.width)}, {"speed", name_of(rate.speed)}};
  if (port.peer) {
    const Node& peer = fabric.nodes[port.peer->node];
    facts.insert(facts.end(), {{"peer_guid", peer.guid}, {"peer_name", peer.name}, {"peer_port", port.peer->port}});
  }
  out.add("ibsh_port_info", "A linked port, its rate and its other end.", Exposition::joined(labels, facts), 1U);
  out.add("ibsh_port_capacity_bytes_per_second", "What the link can carry each way.", labels, bytes_per_second(rate));
  if (port.info) out.add("ibsh_port_state", state_help, labels, static_cast<unsigned>(wire::state_of(*port.info)));
}

void add_node(Exposition& out, const Fabric& fabric, model::NodeId id, unsigned copy,
              std::span<const ReadingMetrics> all_readings) {
  const Node& node = fabric.nodes[id];
  // Two samples with the same labels would make a collector drop the file.
  const std::string labels =
      Exposition::labels({{"guid", node.guid}, {"name", node.name}, {"twin", copy > 1 ? Value(copy) : Value()}});
  Record facts{{"type", to_string(node.type)}};
  if (const auto* firmware = model::row_at<readings::Firmware>(fabric, {id}))
    facts.insert(facts.end(), {{"psid", firmware->psid}, {"firmware", to_string(firmware->version)}});
  out.add("ibsh_node_info", "A node, its kind and its firmware.", Exposition::joined(labels, facts), 1U);
  out.add("ibsh_node_temperature_celsius", "The node's hottest sensor.", labels, readings::hottest(fabric, id));
  for (const PortNumber number : node.linked_ports()) add_port(out, fabric, {id, number}, labels);
  for (std::size_t number = 0; number < node.ports.size(); ++number) {
    const model::PortRef at{id, static_cast<PortNumber>(number)};
    const std::string with_port = Exposition::joined(labels, {{"port", at.port}});
    for (const ReadingMetrics& each : all_readings) each.add(out, fabric.key(at), number == 0 ? labels : with_port);
    if (const auto& manager = fabric.port(at).manager) {
      out.add("ibsh_sm_state", "An SM's state: 0 not active, 1 discovering, 2 standby, 3 master.", with_port,
              static_cast<unsigned>(manager->state));
      out.add("ibsh_sm_priority", "An SM's priority.", with_port, manager->priority);
    }
  }
}

/// Zero for a code that was judged, so that an alert can tell a mended fault from one that was not looked for.
void add_findings(Exposition& out, const Fabric& fabric) {
  std::map<std::string, std::size_t> counts;
  for (const std::string& code : checks::codes_judged_in(fabric)) counts[code] = 0;
  for (const checks::Finding& finding : checks::run_checks(fabric)) {
    if (finding.severity != checks::Severity::info) ++counts[finding.code];
  }
  for (const auto& [code, count] : counts)
    out.add("ibsh_findings", "The errors and warnings of `ib check`.", Exposition::labels({{"code", code}}), count);
  if (fabric.topics.contains(model::Topic::managers))
    out.add("ibsh_sm_masters", "How many SMs answer as master.", "", checks::masters(fabric).size());
}

/// Older drivers keep the 64-bit form in a folder of its own.
Value data_bytes(const host::Port& port, std::string_view direction) {
  for (const std::string_view suffix : {"_64", ""}) {
    for (const host::Counters& group : port.counters) {
      const auto found = group.find(fmt::format("port_{}_data{}", direction, suffix));
      if (found != group.end() && found->second && *found->second <= UINT64_MAX / wire::bytes_per_data_unit)
        return *found->second * wire::bytes_per_data_unit;
    }
  }
  return {};
}

void add_host_port(Exposition& out, const host::Device& device, const host::Port& port) {
  const std::string labels = Exposition::labels({{"device", device.name}, {"port", port.number}});
  out.add("ibsh_host_port_info", "A local port, its link layer and its rate.",
          Exposition::joined(labels, {{"link_layer", port.link_layer},
                                      {"width", name_of(port.rate.width)},
                                      {"speed", name_of(port.rate.speed)}}),
          1U);
  out.add("ibsh_host_port_state", state_help, labels, code_of(port.state));
  out.add("ibsh_host_port_physical_state", "The port's physical state: 2 Polling, 3 Disabled, 5 LinkUp.", labels,
          code_of(port.phys_state));
  if (port.gigabits_per_second)
    out.add("ibsh_host_port_rate_bytes_per_second", "The rate that the kernel states.", labels,
            *port.gigabits_per_second * 1e9 / 8);
  out.add("ibsh_host_port_xmit_bytes_total", "Data sent.", labels, data_bytes(port, "xmit"));
  out.add("ibsh_host_port_rcv_bytes_total", "Data received.", labels, data_bytes(port, "rcv"));
  for (std::size_t group = 0; group < host::counter_groups.size(); ++group) {
    for (const auto& [name, count] : port.counters[group]) {
      // That file is a setting: for how long the kernel caches the others.
      if (name == "lifespan") continue;
      out.add("ibsh_host_port_events_total", "Each counter in sysfs, by the kernel's name and in its unit.",
              Exposition::joined(labels, {{"group", host::counter_groups[group]}, {"counter", name}}), count);
    }
  }
}

}  // namespace

std::string fabric_metrics(const Fabric* fabric) {
  Exposition out;
  out.add("ibsh_fabric_up", "Whether the fabric could be swept.", "", fabric != nullptr ? 1U : 0U);
  if (fabric == nullptr) return out.text();
  out.add("ibsh_fabric_problems", "How many things could not be read.", "",
          fabric->gaps.size() + fabric->unread.size());
  out.add("ibsh_fabric_links", "The cables found.", "", fabric->links().size());
  if (fabric->taken_at) {
    out.add("ibsh_fabric_read_timestamp_seconds", "When the fabric was read.", "",
            std::chrono::duration<double>(fabric->taken_at->time_since_epoch()).count());
  }
  for (const wire::NodeType type : {wire::NodeType::switch_node, wire::NodeType::ca, wire::NodeType::router}) {
    out.add("ibsh_fabric_nodes", "The nodes found.", Exposition::labels({{"type", to_string(type)}}),
            static_cast<std::size_t>(std::ranges::count(fabric->nodes, type, &Node::type)));
  }
  const auto copies = copy_numbers(*fabric);
  std::vector<ReadingMetrics> all_readings;
  all_readings.reserve(fabric->readings.size());
  for (const auto& entry : fabric->readings) all_readings.emplace_back(*entry.second);
  for (const model::NodeId id : fabric->nodes_in_order()) add_node(out, *fabric, id, copies[id], all_readings);
  add_findings(out, *fabric);
  return out.text();
}

std::string host_metrics(const host::Host* host) {
  Exposition out;
  out.add("ibsh_host_up", "Whether this host's adapters were found in sysfs.", "", host != nullptr ? 1U : 0U);
  if (host == nullptr) return out.text();
  out.add("ibsh_host_problems", "How many files in sysfs could not be read.", "", host->failures.size());
  for (const host::Device& device : host->devices) {
    out.add("ibsh_host_device_info", "A local adapter and its firmware.",
            Exposition::labels({{"device", device.name},
                                {"guid", device.guid},
                                {"board_id", device.board_id},
                                {"firmware", device.firmware},
                                {"type", device.type}}),
            1U);
    for (const host::Port& port : device.ports) add_host_port(out, device, port);
  }
  return out.text();
}

}  // namespace ibsh::report
