#pragma once

// What a device that manages its own updates says of its boot image. All of this only reads.

#include "mgmt/identity.h"
#include "wire/firmware_registers.h"

namespace ibsh::firmware {

struct BootImage {
  std::uint16_t component = 0;
  wire::ComponentState state{};
  bool is_pending = false;  ///< another image will run after a restart
  std::optional<FirmwareVersion> pending_version;
};

engine::Task<bool> manages_updates(const mgmt::RegisterClient& registers, const mgmt::Identity& identity);
/// Walks the components from `first`.
engine::Task<BootImage> read_boot_image(const mgmt::RegisterClient& registers, std::uint16_t first = 0);
/// From the configuration space; where that is locked, from MGIR and without the revision.
engine::Task<wire::Chip> read_chip(engine::Engine& engine, Lid lid, const mgmt::RegisterClient& registers);

/// The version that waits for a restart, as text that is empty if none does. None if the device has no way to tell.
engine::Task<std::optional<std::string>> read_pending_version(const mgmt::RegisterClient& registers,
                                                              const mgmt::Identity& identity);
/// Whether MCAM lists this register.
engine::Task<bool> has_register(const mgmt::RegisterClient& registers, std::uint16_t id);
/// Fails with `failure`, or with the better reason if that is a secured device's refusal to have its flash `used`.
engine::Task<> fail_explaining_secured(const mgmt::RegisterClient& registers, Error failure, std::string_view used);

}  // namespace ibsh::firmware
