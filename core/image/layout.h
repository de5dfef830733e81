#pragma once

// The parts of an FS3, FS4 or FS5 firmware image. A part is "sealed" if its last dword holds the CRC of those before
// it.

#include "wire/vendor.h"

namespace ibsh::image {

using wire::Be16;
using wire::Be24;
using wire::Be32;
using wire::Bytes;
using ByteSpan = std::span<const std::uint8_t>;

std::uint16_t section_crc(ByteSpan bytes);
std::uint16_t pointer_crc(std::uint32_t pointer);

using Signature = std::array<Be32, 4>;
constexpr Signature fs4_magic{0x4d544657, 0xabcdef00, 0xfade1234, 0x5678dead};  ///< FS5 has it too
constexpr Signature fs3_magic{0x4d544657, 0x8cdfd000, 0xdead9270, 0x4154beef};  ///< FS2 has it too
constexpr Signature itoc_signature{0x49544f43, 0x04081516, 0x2342cafa, 0xbacafe00};
constexpr Signature dtoc_signature{0x44544f43, 0x04081516, 0x2342cafa, 0xbacafe00};
constexpr Signature device_info_signature{0x6d446576, 0x496e666f, 0x2342cafa, 0xbacafe00};

constexpr std::size_t sector_size = 0x1000;
constexpr std::size_t fs4_version_at = 0x10;
constexpr std::size_t fs3_version_at = 0x24;
constexpr std::size_t fs3_boot2_at = 0x38;
/// Where the first images for Quantum-2 keep the size that later ones have in IMAGE_INFO.
constexpr std::size_t early_burn_size_at = 0x1000000;

/// The header of a signed component of an FS5 image.
struct ComponentHeader {
  static constexpr std::size_t size = 0x2000;
  static constexpr std::uint32_t magic = 0x4e564441;  ///< NVDA
};

struct Pointer {
  static constexpr std::uint32_t unused = 0xffffffff;
  Be32 address;
  Be32 crc;
};

struct Fs4Pointers {
  static constexpr std::size_t at = 0x18;
  enum Index : std::uint8_t { boot_record = 0, boot2 = 1, itoc = 2, tools_area = 3, image_info = 10, hashes = 15 };
  std::array<Pointer, 16> all;
};

struct ToolsArea {
  Be32 reserved0;
  Be16 log2_slot_size;
  Be16 version;
  Bytes<56> reserved1;
};
static_assert(wire::is_layout<ToolsArea, 0x40>);

/// Sealed, as is the table's header, which has the same size.
struct TocEntry {
  static constexpr std::uint8_t image_info = 0x10;
  static constexpr std::uint8_t signature = 0xa0;
  static constexpr std::uint8_t public_keys = 0xa1;
  static constexpr std::uint8_t manufacturing_info = 0xe0;
  static constexpr std::uint8_t device_info = 0xe1;
  static constexpr std::uint8_t end = 0xff;
  static constexpr std::uint8_t fs3_device_data = 2;        ///< in `flags`
  static constexpr std::uint32_t fs3_relative = 1U << 31U;  ///< in `address`
  static constexpr std::uint8_t may_be_encrypted = 0x40;    ///< in `loading`

  std::uint8_t type;
  Be24 size;
  std::uint8_t loading;
  Bytes<15> reserved0;
  Be32 address;
  std::uint8_t reserved1;
  std::uint8_t flags;
  Be16 section_crc;
  Be32 seal;

  std::size_t offset() const { return address & 0x7ffffffcU; }
  std::size_t length() const { return size & ~3U; }
  bool is_sealed() const {
    return (seal & 0xffffU) == image::section_crc(wire::bytes_of(*this).first(sizeof(*this) - 4));
  }
  bool is_fs3_device_data() const { return (flags & fs3_device_data) != 0; }
};
static_assert(wire::is_layout<TocEntry, 0x20>);

struct ImageInfo {
  static constexpr std::uint32_t encrypted_before_signing = 1U << 3U;
  static constexpr std::uint32_t managed_update = 1U << 8U;

  Be32 flags;  ///< the top byte is this layout's own major version
  Be16 major;
  Be16 reserved0;
  Be16 minor;
  Be16 sub_minor;
  Be32 reserved1;
  Be16 year;  ///< the date is BCD
  std::uint8_t month;
  std::uint8_t day;
  Bytes<8> reserved2;
  Be16 pci_id;
  Bytes<6> reserved3;
  wire::Psid psid;
  Be32 vsd_vendor;
  Bytes<208> vendor_text;
  Bytes<10> reserved4;
  std::uint8_t dtoc_offset;  ///< n above 0: the DTOC ends the first 1/(2n) of the file
  Bytes<5> reserved5;
  std::array<Be32, 4> chips;
  Be32 reserved6;
  Be32 burn_size;
  Bytes<720> reserved7;

  FirmwareVersion version() const { return {major, minor, sub_minor}; }
};
static_assert(wire::is_layout<ImageInfo, 0x400> && offsetof(ImageInfo, dtoc_offset) == 0x112 &&
              offsetof(ImageInfo, burn_size) == 0x12c);

/// The vendor text of an image that holds no code.
constexpr std::string_view made_up_mark = "made up by ibsh for its simulator";

}  // namespace ibsh::image
