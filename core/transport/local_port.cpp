#include "transport/local_port.h"

#include <tuple>

#include "base/error.h"
#include "base/text.h"

namespace ibsh::transport {
namespace {

const LocalPort* twin_of(const std::vector<LocalPort>& ports, const LocalPort& port) {
  const auto twin = std::ranges::find_if(ports, [&](const LocalPort& other) {
    return other.is_infiniband() && other.guid == port.guid && other.has_smi != port.has_smi;
  });
  return twin == ports.end() ? nullptr : &*twin;
}

std::string listing(const std::vector<LocalPort>& ports) {
  std::vector<std::string> labels;
  labels.reserve(ports.size());
  for (const LocalPort& port : ports) {
    labels.push_back(fmt::format("{} ({}, {})", port.label(), printable(port.link_layer), to_string(port.state)));
  }
  return join(labels, ", ");
}

}  // namespace

std::string LocalPort::label() const { return fmt::format("{}/{}", printable(device), number); }

const LocalPort* smi_port_for(const std::vector<LocalPort>& ports, const LocalPort& port) {
  return port.has_smi ? &port : twin_of(ports, port);
}

const LocalPort& gsi_port_for(const std::vector<LocalPort>& ports, const LocalPort& port) {
  const LocalPort* twin = port.has_smi ? twin_of(ports, port) : nullptr;
  return *(twin != nullptr ? twin : &port);
}

LocalPort choose_port(const std::vector<LocalPort>& ports, const PortChoice& choice) {
  if (ports.empty()) {
    fail(ErrorKind::no_port,
         "no InfiniBand device was found. Check that the adapter's driver is loaded and run "
         "`modprobe ib_umad`; or try the simulated fabric with `ibsh --sim`");
  }
  const auto merit = [&](const LocalPort& port) {
    return std::tuple(port.has_link(), smi_port_for(ports, port) != nullptr, port.state == wire::PortState::active);
  };
  const LocalPort* best = nullptr;
  bool any_fits = false;
  for (const LocalPort& port : ports) {
    if (choice.device.value_or(port.device) != port.device || choice.number.value_or(port.number) != port.number)
      continue;
    any_fits = true;
    if (port.is_infiniband() && (best == nullptr || merit(port) > merit(*best))) best = &port;
  }
  if (!any_fits) fail(ErrorKind::no_port, "no local port fits -C and -P. Choose from: {}", listing(ports));
  if (best == nullptr) {
    fail(ErrorKind::no_port,
         "{} InfiniBand. Set a port's link type to InfiniBand, or use another host. Local ports: {}",
         choice.device || choice.number ? "the port that -C and -P choose does not run" : "no local port runs",
         listing(ports));
  }
  return *best;
}

void require_link(const LocalPort& port) {
  if (port.has_link()) return;
  const std::string remedy = port.phys_state == wire::PhysState::disabled
                                 ? fmt::format("Enable it with `ib port enable dr:0/{}`", port.number)
                                 : "Check its cable and the switch port";
  fail(ErrorKind::port_down,
       "the local port {} is down ({}). {}, or choose another with -C and -P (`ibsh ports` lists them)", port.label(),
       to_string(port.phys_state), remedy);
}

}  // namespace ibsh::transport
