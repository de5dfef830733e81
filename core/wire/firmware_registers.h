#pragma once

// The access registers that identify a device, update its firmware, and reach its flash.

#include "wire/vendor.h"

namespace ibsh::wire {

/// In MCDA and MFBA, each four bytes of the flash travel in reverse.
void reverse_dwords(std::span<std::uint8_t> bytes);

struct Mgir {
  static constexpr std::uint16_t id = 0x9020;
  static constexpr std::string_view name = "MGIR";
  static constexpr std::uint8_t secured = 1;          ///< in `security`
  static constexpr std::uint8_t signed_firmware = 2;  ///< in `security`
  static constexpr std::uint8_t encrypted = 8;        ///< in `boot_security`
  Be16 revision;
  Be16 pci_id;
  std::uint8_t reserved0;
  std::uint8_t ports;
  Bytes<4> reserved1;
  Be16 hardware_id;
  Bytes<16> reserved2;
  Be32 uptime;  ///< in seconds
  std::uint8_t security;
  Bytes<7> reserved3;
  std::uint8_t month;  ///< the firmware's date is BCD
  std::uint8_t day;
  Be16 year;
  Be32 reserved4;
  Psid psid;
  Be32 ini_version;
  std::array<Be32, 3> version;
  Bytes<7> reserved5;
  std::uint8_t boot_security;
  Bytes<72> reserved6;

  /// Such firmware takes only signed images, and keeps others from its flash.
  bool is_secured() const { return (security & secured) != 0; }
  bool is_encrypted() const { return (boot_security & encrypted) != 0; }
};
static_assert(is_layout<Mgir, 0xa0>);

/// Which registers exist, in groups of 128 from 0x9000 on.
struct Mcam {
  static constexpr std::uint16_t id = 0x907f;
  static constexpr std::string_view name = "MCAM";
  Be32 groups;
  Be32 reserved0;
  Bytes<16> registers;
  Bytes<48> reserved1;

  static std::uint32_t group_of(std::uint16_t register_id) { return (register_id - 0x9000U) / 128; }
  static BitSpan bit_of(std::uint16_t register_id) { return {127U - register_id % 128U, 1}; }
  bool lists(std::uint16_t register_id) const { return bit_of(register_id).get(registers) != 0; }
};
static_assert(is_layout<Mcam, 0x48>);

enum class ComponentState : std::uint8_t {
  idle,
  in_progress,
  applied,
  active,
  active_after_reset,
  failed,
  cancelled,
  busy
};

struct Mcqs {
  static constexpr std::uint16_t id = 0x9060;
  static constexpr std::string_view name = "MCQS";
  static constexpr std::uint16_t boot_image = 1;
  static constexpr std::uint16_t last_flag = 0x8000;
  Be16 flags;
  Be16 component;
  Be16 reserved0;
  Be16 kind;
  Be24 reserved1;
  std::uint8_t status_state;
  Be32 reserved2;

  ComponentState state() const { return static_cast<ComponentState>(status_state & 0xfU); }
};
static_assert(is_layout<Mcqs, 0x10>);

struct ComponentLimits {
  static constexpr std::uint8_t type = 0;
  Be32 types;
  Be32 size;
  Be32 largest_size;
  Be16 word_size;  ///< its log2, in the top four bits
  Be16 largest_write;
  Be32 flags;
};

struct ComponentVersion {
  static constexpr std::uint8_t type = 1;
  Be24 flags;
  std::uint8_t text_length;
  Be32 number;  ///< 8, 8 and 16 bits, which a switch's version does not fit
  Bytes<24> times;
  Bytes<92> text;
};

template <class Info>
struct Mcqi {
  static constexpr std::uint16_t id = 0x9061;
  static constexpr std::string_view name = "MCQI";
  static constexpr std::uint16_t pending_flag = 0x8000;
  Be16 flags;
  Be16 component;
  Bytes<7> reserved0;
  std::uint8_t type = Info::type;
  Be32 info_size;
  Be32 offset;
  Be16 reserved1;
  Be16 data_size = sizeof(Info);
  Info info;
};
static_assert(is_layout<Mcqi<ComponentLimits>, 0x2c> && is_layout<Mcqi<ComponentVersion>, 0x94>);

enum class Instruction : std::uint8_t {
  none = 0,
  lock = 1,
  release = 2,
  update = 3,
  verify = 4,
  activate = 6,
  cancel = 8,
  force_release = 0xa
};
enum class UpdateState : std::uint8_t { idle, locked, initialize, download, verify, apply, activate };
enum class UpdateError : std::uint8_t {
  none = 0,
  general = 1,
  digest = 2,
  not_applicable = 3,
  bad_format = 8,
  reset_pending = 9
};

std::string_view to_string(Instruction instruction);
std::string to_string(UpdateState state);
std::string to_string(UpdateError error);

/// A write gives the update state machine an instruction, and a read polls it.
struct Mcc {
  static constexpr std::uint16_t id = 0x9062;
  static constexpr std::string_view name = "MCC";
  Be16 idle_time;  ///< 12 bits: the seconds since the lock's owner last gave a command
  std::uint8_t activation_delay;
  Instruction instruction;
  Be16 reserved0;
  Be16 component;
  std::uint8_t reserved1;
  Be24 handle;
  std::uint8_t owner;
  std::uint8_t progress;
  UpdateError error;
  std::uint8_t control_state;
  Be32 image_size;
  Bytes<12> reserved2;

  UpdateState state() const { return static_cast<UpdateState>(control_state & 0xfU); }
  unsigned idle_seconds() const { return idle_time & 0xfffU; }
};
static_assert(is_layout<Mcc, 0x20>);

struct Mcda {
  static constexpr std::uint16_t id = 0x9063;
  static constexpr std::string_view name = "MCDA";
  std::uint8_t reserved0;
  Be24 handle;
  Be32 offset;
  Be16 reserved1;
  Be16 size;
  Be32 reserved2;
  Bytes<128> data;

  /// All that mstflint puts in one in-band, and so all that a device is known to take there.
  static constexpr std::size_t proven_size = 28;
};
static_assert(is_layout<Mcda, 0x90>);

/// A write withdraws the image that waits for a restart, and a read tells how that went.
struct Mirc {
  static constexpr std::uint16_t id = 0x9162;
  static constexpr std::string_view name = "MIRC";
  enum class Status : std::uint8_t { done = 0, busy = 1, nothing_pending = 7 };
  Be24 reserved0;
  Status status;
  Be32 reserved1;
};
static_assert(is_layout<Mirc, 8>);

std::string to_string(Mirc::Status status);

/// Whether the device has locked this host out.
struct Mlock {
  static constexpr std::uint16_t id = 0x402d;
  static constexpr std::string_view name = "MLOCK";
  Be24 reserved0;
  std::uint8_t state;
  Bytes<12> reserved1;

  bool is_locked() const { return state == 1 || state == 2; }
};
static_assert(is_layout<Mlock, 0x10>);

/// What a device must list in MCAM to be left an update. 0x9064 is MQIS, which mstflint asks for too.
constexpr std::array<std::uint16_t, 6> update_registers{Mcqs::id, 0x9061, Mcc::id, Mcda::id, 0x9064, Mgir::id};

/// In the first dword of MFPA, MFBA and MFBE: addresses have 32 bits, not 24.
constexpr std::uint32_t wide_addresses = 1U << 31U;

struct Mfpa {
  static constexpr std::uint16_t id = 0x9010;
  static constexpr std::string_view name = "MFPA";
  Be32 flags;
  Bytes<12> reserved0;
  Be32 flash_count;
  std::uint8_t reserved1;
  std::uint8_t capacity;  ///< these three are the JEDEC id
  std::uint8_t memory_type;
  std::uint8_t maker;
  std::uint8_t largest_block;
  std::uint8_t alignment;
  Be16 erase_code;  ///< 2 for 4 KiB, 6 for 64 KiB, or else the log2 of the bytes
  Be32 capabilities;
};
static_assert(is_layout<Mfpa, 0x20>);

struct Mfba {
  static constexpr std::uint16_t id = 0x9011;
  static constexpr std::string_view name = "MFBA";
  Be32 flags;
  Be32 size;
  Be32 address;
  Bytes<128> data;
};
static_assert(is_layout<Mfba, 0x8c>);

struct Mfbe {
  static constexpr std::uint16_t id = 0x9012;
  static constexpr std::string_view name = "MFBE";
  static constexpr std::uint32_t sector_size = 0x1000;
  static constexpr std::uint32_t bulk_flag = 1U << 29U;
  static constexpr std::uint32_t bulk_size = 0x10000;
  Be32 flags;
  Be32 reserved;
  Be32 address;
};
static_assert(is_layout<Mfbe, 0x0c>);

/// The hardware ids of the chips whose firmware needs a treatment of its own.
namespace chip {
constexpr std::uint16_t switch_ib = 0x247;
constexpr std::uint16_t switch_ib2 = 0x24b;
constexpr std::uint16_t quantum = 0x24d;
constexpr std::uint16_t quantum2 = 0x257;
constexpr std::uint16_t quantum3 = 0x25b;
constexpr std::uint16_t connectx4 = 0x209;
constexpr std::uint16_t connectx7 = 0x218;
constexpr std::uint16_t connectx8 = 0x21e;
}  // namespace chip

/// The dword of a switch's configuration space that tells a soft reset where in the flash to boot from.
struct BootPointer {
  std::uint32_t address = 0;
  unsigned shift = 0;

  /// None for a chip that is told in another way.
  static std::optional<BootPointer> of(std::uint16_t hardware_id);
};

}  // namespace ibsh::wire
