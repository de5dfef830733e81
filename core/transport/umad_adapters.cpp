#include "transport/umad_adapters.h"

#include <endian.h>
#include <infiniband/umad.h>

#include <cstring>

#include "transport/umad_transport.h"

namespace ibsh::transport {
namespace {

std::string link_layer_of(const umad_port_t& port) {
  // Omni-Path's driver claims InfiniBand, but speaks other MADs.
  if (std::string_view(port.ca_name).starts_with("hfi1")) return "Omni-Path";
  const std::string_view reported(port.link_layer);
  return std::string(reported == "IB" ? "InfiniBand" : reported);
}

LocalPort describe(const umad_port_t& port) {
  return {
      .device = port.ca_name,
      .number = static_cast<PortNumber>(port.portnum),
      .guid = Guid{be64toh(port.port_guid)},
      .lid = assigned_lid(static_cast<std::uint16_t>(port.base_lid)),
      .sm_lid = assigned_lid(static_cast<std::uint16_t>(port.sm_lid)),
      .state = static_cast<wire::PortState>(port.state),
      .phys_state = static_cast<wire::PhysState>(port.phys_state),
      .link_layer = link_layer_of(port),
      .has_smi = (be32toh(port.capmask) & wire::capability::sm_disabled) == 0,
      .p_keys = {port.pkeys, port.pkeys + port.pkeys_size},
      .sm_sl = static_cast<std::uint8_t>(port.sm_sl),
  };
}

}  // namespace

std::vector<LocalPort> UmadAdapters::ports() {
  umad_init();
  const std::unique_ptr<umad_device_node, void (*)(umad_device_node*)> devices(umad_get_ca_device_list(),
                                                                               umad_free_ca_device_list);
  std::vector<LocalPort> ports;
  for (const umad_device_node* device = devices.get(); device != nullptr; device = device->next) {
    umad_ca_t adapter{};
    if (umad_get_ca(device->ca_name, &adapter) < 0) continue;
    for (const umad_port_t* port : adapter.ports) {
      if (port != nullptr) ports.push_back(describe(*port));
    }
    umad_release_ca(&adapter);
  }
  std::ranges::stable_sort(
      ports, [](const LocalPort& a, const LocalPort& b) { return strverscmp(a.device.c_str(), b.device.c_str()) < 0; });
  return ports;
}

std::unique_ptr<Transport> UmadAdapters::open(const LocalPort& port) {
  const std::vector<LocalPort> all = ports();
  return open_umad_transport(port, smi_port_for(all, port), gsi_port_for(all, port));
}

}  // namespace ibsh::transport
