#pragma once

#include "base/firmware_version.h"
#include "model/samples.h"

namespace ibsh::readings {

struct Firmware {
  static constexpr model::Topic topic{"firmware"};
  std::string psid;  ///< printable
  FirmwareVersion version;
  std::optional<std::uint16_t> pci_id;
};

/// For each PSID, the nodes that run each version, in the order of `nodes_in_order`. Only devices of one PSID run the
/// same image.
using VersionsByPsid = std::map<std::string, std::map<FirmwareVersion, std::vector<model::NodeId>>>;
VersionsByPsid versions_in(const model::Fabric& fabric);

}  // namespace ibsh::readings
