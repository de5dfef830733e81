#include "readings/firmware.h"

#include "model/traits.h"
#include "readings/declare.h"

namespace ibsh::readings {
namespace {

engine::Task<> read_firmware(Device& device) {
  const mgmt::Identity& identity = device.access.identity;
  device.add(Firmware{identity.psid, identity.version, identity.pci_id});
  co_return;
}

std::optional<std::pair<std::string, std::string>> firmware_change(const Firmware& was, const Firmware& is) {
  if (was.psid == is.psid && was.version == is.version) return std::nullopt;
  const auto text = [&](const Firmware& firmware) {
    return to_string(firmware.version) + (was.psid != is.psid ? fmt::format(" ({})", firmware.psid) : "");
  };
  return std::pair(text(was), text(is));
}

Declaration declare_firmware() {
  return {of<Firmware>({.help = "The firmware that a device runs",
                        .pace = Pace::after_change,
                        .fields = {field("psid", &Firmware::psid, Role::identity, "The kind of board"),
                                   field("version", &Firmware::version, Role::identity, "The version that runs"),
                                   field("pci_id", &Firmware::pci_id, Role::detail, "The chip's PCI device id")},
                        .change = change("firmware_changed", "firmware version", firmware_change)}),
          Declaration::Via::general_info, read_firmware};
}

const Entry firmware_entry(declare_firmware);

}  // namespace

VersionsByPsid versions_in(const model::Fabric& fabric) {
  VersionsByPsid boards;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    const auto* firmware = model::row_at<Firmware>(fabric, {id});
    if (firmware != nullptr && !firmware->psid.empty() && !is_aggregation_node(fabric.nodes[id]))
      boards[firmware->psid][firmware->version].push_back(id);
  }
  return boards;
}

}  // namespace ibsh::readings
