#pragma once

// Mellanox's attributes of class 0x0A. Each starts after the vendor key, at byte 32.

#include "base/firmware_version.h"
#include "wire/mad.h"

namespace ibsh::wire {

using VendorData = Bytes<224>;

/// One attribute reaches the CPU bus, both I2C ports and the GPIO pins; the modifier says which.
constexpr std::uint16_t external_port_id = 0x0013;
enum class ExternalPort : std::uint32_t { cpu = 1, i2c1 = 2, i2c2 = 3, gpio = 4 };

struct CpuAccess {
  Be32 width_size;
  Be32 address;
  Bytes<216> data;
};
static_assert(is_layout<CpuAccess, 224>);

namespace cpu_access {
constexpr Bits<CpuAccess, Be32> width{&CpuAccess::width_size, 28, 4};  ///< 0, 1 or 2 for 32, 16 or 8 bits
constexpr Bits<CpuAccess, Be32> size{&CpuAccess::width_size, 0, 28};
}  // namespace cpu_access

struct I2cAccess {
  Be32 size;
  Be32 device;
  Be32 address;
  Bytes<212> data;
};
static_assert(is_layout<I2cAccess, 224>);

/// Only the place of `mask_low` is confirmed.
struct Gpio {
  Be32 mask_low;
  Be32 mask_high;
  Be32 data_low;
  Be32 data_high;
};
static_assert(is_layout<Gpio, 16>);

struct Mirror {
  static constexpr std::uint16_t id = 0x0018;
  Be32 from;
  Be32 to;
};
static_assert(is_layout<Mirror, 8>);

/// It has no data; the modifier is a delay in seconds.
constexpr std::uint16_t software_reset_id = 0x0012;

enum class FlashCommand : std::uint16_t { open = 0x0a, close, set_bank, read, write, erase };

struct FlashAccess {
  Be32 size;
  Be32 address;
  Bytes<216> data;
};
static_assert(is_layout<FlashAccess, 224>);

using Psid = Bytes<16>;

struct GeneralInfo {
  static constexpr std::uint16_t id = 0x0017;
  static constexpr std::uint32_t has_register_access = 1U << 20U;
  static constexpr std::uint32_t can_reset_managed = 1U << 25U;

  Be16 hw_revision;
  Be16 pci_id;
  Bytes<24> reserved0;
  Be32 uptime;  ///< in seconds
  std::uint8_t reserved1;
  Bytes<3> short_version;
  Be32 build_id;
  std::uint8_t month;  ///< the date and the time are BCD
  std::uint8_t day;
  Be16 year;
  Be16 reserved2;
  Be16 hour_minute;
  Psid psid;
  Be32 ini_version;
  std::array<Be32, 3> full_version;
  Bytes<17> reserved3;
  Bytes<3> software_version;
  Bytes<28> reserved4;
  Be32 capability_mask;
};
static_assert(is_layout<GeneralInfo, 132>);

/// From the three dwords, or on chips that are too old to have them, from the three bytes.
FirmwareVersion version_of(const GeneralInfo& info);

/// The configuration space: an attribute of classes 0x09 and 0x0A, and an SMP.
namespace cr_space {
constexpr std::uint16_t id = 0x0050;
constexpr std::uint16_t smp_id = 0xff50;
constexpr std::uint32_t chip_address = 0xf0014;
/// What every address of a locked device reads.
constexpr std::uint32_t locked = 0xbad0cafe;

enum class Mode : std::uint8_t { consecutive = 0, records = 2 };

struct Modifier {
  std::uint32_t address = 0;  ///< 24 bits
  Mode mode = Mode::consecutive;
  std::uint8_t count = 1;  ///< of dwords or records

  std::uint32_t pack() const;
  static Modifier unpack(std::uint32_t word);
};
}  // namespace cr_space

/// A chip's hardware id and revision, as the configuration space and firmware images give them.
struct Chip {
  std::uint16_t hardware_id = 0;
  std::optional<std::uint8_t> revision;

  static Chip unpack(std::uint32_t word);
};

struct ChipModel {
  std::string_view name;
  std::uint16_t hardware_id = 0;
  std::uint16_t pci_id = 0;
  bool manages_updates = false;  ///< false where mstflint never leaves an update to the firmware
};

std::span<const ChipModel> chip_models();
/// Null for a chip that is not known here.
const ChipModel* find_chip_model(std::uint16_t ChipModel::*key, std::uint16_t value);
/// "Quantum (0x24d)"
std::string to_string(const Chip& chip);

}  // namespace ibsh::wire
