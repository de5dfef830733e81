#pragma once

#include "sim/environment.h"
#include "sim/memory.h"
#include "sim/peripherals.h"
#include "transport/transport.h"
#include "wire/firmware_registers.h"

namespace ibsh::sim {

/// A fault that waits for its turn.
struct Trigger {
  std::size_t spared = 0;  ///< how many more occasions pass first
  bool is_lasting = false;
};

/// Counts one occasion, and says whether the fault strikes on it.
bool strikes(std::optional<Trigger>& trigger);

/// The update state machine, which a restart returns to idle.
struct Update {
  wire::UpdateState state = wire::UpdateState::idle;
  wire::UpdateError error = wire::UpdateError::none;
  std::uint32_t handle = 0;
  transport::Time last_command{};
  transport::Time busy_until{};
  std::size_t size = 0;
  std::size_t received = 0;
  std::uint64_t digest = 0;
  std::optional<FirmwareVersion> verified;
};

/// How one firmware differs from another in an update.
struct UpdateTraits {
  bool is_secured = false;  ///< its flash registers are closed
  bool refuses_while_pending = false;
  std::size_t largest_block = sizeof(wire::Mcda::data);     ///< in-band, whatever MCQI says
  transport::Duration step_time = std::chrono::seconds(2);  ///< to check an image, and to activate it
};

/// A device's firmware, and what vendor MADs reach.
struct Board {
  /// How its firmware is rewritten.
  enum class Generation {
    legacy,     ///< through ibis's flash and I2C MADs; it has no access registers
    raw_flash,  ///< through MFBA and MFBE
    managed,    ///< also through the update state machine
  };
  static constexpr std::uint8_t eeprom_address = 0x56;

  /// As the chip with this PCI id leaves the factory.
  explicit Board(std::uint16_t pci_id = 0, bool is_switch = false);

  bool answers_vendor_mads = true;
  Guid guid;
  std::string psid;
  FirmwareVersion version;  ///< the one that runs
  std::uint16_t hardware_id = 0;
  Generation generation = Generation::managed;
  transport::Time booted_at = -std::chrono::days(30);

  std::size_t running_slot = 0;  ///< the address of the image that runs
  /// Where a soft reset boots from. A loss of power clears it, and the chip then searches the flash.
  std::optional<std::size_t> boot_pointer = 0;
  std::optional<FirmwareVersion> pending_version;
  transport::Duration reply_delay{};  ///< the work that the current request takes before it is answered
  Update update;
  std::uint32_t locks_taken = 0;
  UpdateTraits traits;
  wire::Mirc::Status withdrawal{};

  std::size_t legacy_sector_size = 0x10000;
  std::size_t legacy_bank_size = 0x80000;
  bool is_flash_open = false;
  std::uint32_t bank = 0;
  Memory eeprom{Memory::Kind::eeprom, 0x10000};
  transport::Time eeprom_busy_until{};
  std::optional<Trigger> forgotten_write;

  Peripherals peripherals;
  Environment environment;

  /// From its first use it holds a made-up image of the running version, and the board's own data.
  Memory& flash();
  /// Where a chip that is powered on finds the first magic.
  std::optional<std::size_t> first_magic();
  /// The version of the image that starts there, if it is sound but for its first dword.
  std::optional<FirmwareVersion> version_at(std::size_t slot);
  /// Unless the write is one to forget.
  void write(Memory& memory, std::size_t address, std::span<const std::uint8_t> data);
  std::uint32_t uptime(transport::Time now) const;
  void restart(transport::Time now);

 private:
  std::optional<Memory> flash_;
};

}  // namespace ibsh::sim
