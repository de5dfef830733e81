#pragma once

// The private LFT map, records of the configuration space, and a baseboard's vital product data.

#include "wire/vendor.h"

namespace ibsh::wire {

/// An SMP. What its fields mean is not known.
struct PrivateLftMap {
  static constexpr std::uint16_t id = 0xff10;
  static constexpr std::uint32_t upper_ports = 0x10000;
  struct Entry {
    std::uint8_t ib_port;
    std::uint8_t shared_plft_port;
    std::uint8_t reserved;
    std::uint8_t size;
  };
  std::array<Entry, 13> entries;
};
static_assert(is_layout<PrivateLftMap, 52>);

namespace cr_space {
struct Record {
  Be32 address;
  Be32 data;
  Be32 mask;
};
static_assert(is_layout<Record, 12>);

/// Where a MAD of this class has its dwords or records, and how many bytes of them.
constexpr std::size_t data_start(MadClass mad_class) { return is_smp(mad_class) ? 72 : 32; }
constexpr std::size_t room(MadClass mad_class) { return is_smp(mad_class) ? 56 : sizeof(VendorData); }
}  // namespace cr_space

/// Class 0x05.
struct Vpd {
  static constexpr std::uint16_t write_id = 0x0020;
  static constexpr std::uint16_t read_id = 0x0021;
  static constexpr std::uint8_t source_device = 0xfe;
  static constexpr std::uint8_t module_selector = 0xa0;
  static constexpr std::uint8_t chassis_selector = 0xa8;

  Be16 sequence;
  std::uint8_t source;
  std::uint8_t parameter_count;  ///< in bytes: the next three fields, and the data
  std::uint8_t selector;
  Be16 count;
  Be16 offset;
  Bytes<183> data;
};
static_assert(is_layout<Vpd, 192>);

struct VpdRange {
  std::uint8_t selector = 0;
  std::uint16_t count = 0;
  std::uint16_t offset = 0;
};

namespace vpd {
constexpr VpdRange firmware_version{Vpd::module_selector, 3, 0x20};
constexpr VpdRange serial_number{Vpd::module_selector, 32, 0x3e};
constexpr VpdRange vendor_specific{Vpd::module_selector, 4, 0x3e};
constexpr VpdRange module_sensors{Vpd::module_selector, 68, 0x177};
constexpr VpdRange chassis_sensors{Vpd::chassis_selector, 96, 0x9e};
}  // namespace vpd

}  // namespace ibsh::wire
