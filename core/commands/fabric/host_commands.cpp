#include "base/text.h"
#include "commands/command.h"
#include "host/sysfs.h"

namespace ibsh::commands {
namespace {

/// The simulated adapter has no sysfs, so it tells only what its driver would.
host::Host simulated_host(Session& session) {
  host::Host host;
  for (const transport::LocalPort& local : session.local_ports()) {
    if (host.devices.empty() || host.devices.back().name != local.device) host.devices.push_back({local.device});
    host.devices.back().ports.push_back({.number = local.number,
                                         .state = local.state,
                                         .phys_state = local.phys_state,
                                         .link_layer = local.link_layer,
                                         .lid = local.lid});
  }
  return host;
}

Record port_row(const host::Device& device, const host::Port* port) {
  Record row{{"device", device.name},
             {"guid", device.guid},
             {"board_id", device.board_id},
             {"firmware", device.firmware},
             {"type", device.type}};
  if (port == nullptr) return row;
  row.insert(row.end(), {{"port", port->number},
                         {"state", name_of(port->state)},
                         {"phys_state", name_of(port->phys_state)},
                         {"rate", port->gigabits_per_second},
                         {"width", name_of(port->rate.width)},
                         {"speed", name_of(port->rate.speed)},
                         {"link_layer", port->link_layer},
                         {"lid", port->lid}});
  for (std::size_t group = 0; group < host::counter_groups.size(); ++group) {
    Record counters;
    for (const auto& [name, count] : port->counters[group]) counters.push_back({name, count});
    row.push_back({std::string(host::counter_groups[group]), std::move(counters)});
  }
  return row;
}

Record host_table_row(const Value& row) {
  Record brief;
  for (const char* key :
       {"device", "port", "state", "phys_state", "rate", "link_layer", "type", "firmware", "board_id"}) {
    const Value* cell = row.find(key);
    brief.push_back({key, cell != nullptr ? *cell : Value()});
  }
  return brief;
}

Result port_rows(const host::Host& host) {
  List rows;
  for (const host::Device& device : host.devices) {
    if (device.ports.empty()) rows.emplace_back(port_row(device, nullptr));
    for (const host::Port& port : device.ports) rows.emplace_back(port_row(device, &port));
  }
  List table;
  std::ranges::transform(rows, std::back_inserter(table), host_table_row);
  return {.value = std::move(rows), .summary = Value(std::move(table))};
}

Result counter_rows(const host::Host& host) {
  List rows;
  for (const host::Device& device : host.devices) {
    for (const host::Port& port : device.ports) {
      for (std::size_t group = 0; group < host::counter_groups.size(); ++group) {
        for (const auto& [name, count] : port.counters[group]) {
          rows.emplace_back(Record{{"device", device.name},
                                   {"port", port.number},
                                   {"group", host::counter_groups[group]},
                                   {"counter", name},
                                   {"value", count}});
        }
      }
    }
  }
  return {std::move(rows)};
}

Result show_host(Session& session, const Arguments& arguments) {
  const auto root = arguments.option("root");
  const host::Host host =
      session.is_simulated() && !root ? simulated_host(session) : host::read_sysfs(root.value_or("/"));
  Result result = arguments.has("counters") ? counter_rows(host) : port_rows(host);
  for (const std::string& failure : host.failures) result.problems.push_back({.message = failure});
  return result;
}

}  // namespace

std::vector<Command> host_commands() {
  return {{"host",
           {},
           {{"root", "DIR", "read a copy of /sys or /sys/class/infiniband"},
            {"counters", "", "return a row for each counter instead"}},
           "Show this host's adapters, ports and counters, from sysfs",
           "It sends no MAD and needs no root. The rate is in Gb/s. Counters have the kernel's names and units, so "
           "port_xmit_data and port_rcv_data count four bytes each. A table leaves them out unless -counters is given.",
           "ib host",
           show_host}};
}

}  // namespace ibsh::commands
