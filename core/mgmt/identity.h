#pragma once

#include "mgmt/registers.h"

namespace ibsh::mgmt {

/// What a device's GeneralInfo says of it.
struct Identity {
  std::string psid;  ///< printable
  FirmwareVersion version;
  std::uint16_t pci_id = 0;
  std::uint32_t capabilities = 0;
  std::chrono::seconds uptime{};
};

Identity identity_in(const wire::GeneralInfo& info);
/// Fails unless the device answers.
engine::Task<Identity> read_identity(engine::Engine& engine, Lid lid);

/// The registers of the device at `path` and `lid`, by every transport that it offers.
RegisterClient registers_of(engine::Engine& engine, const SmpPath& path, Lid lid, const Identity& identity);

}  // namespace ibsh::mgmt
