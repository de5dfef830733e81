#pragma once

// How an access register travels: behind two TLVs in an SMP or a vendor MAD, or bare, in numbered blocks.

#include "wire/vendor.h"

namespace ibsh::wire {

enum class RegisterMethod : std::uint8_t { read = 1, write = 2 };

enum class RegisterStatus : std::uint8_t {
  ok = 0,
  busy = 1,
  bad_version = 2,
  unknown_tlv = 3,
  unsupported_register = 4,
  unsupported_class = 5,
  unsupported_method = 6,
  bad_parameter = 7,
  resource_unavailable = 8,
  receipt_acknowledged = 9,
  too_short = 0x24,
  internal_error = 0x70,
};

std::string to_string(RegisterStatus status);

/// The MAD's method is Set even for a read.
struct RegisterTlvs {
  static constexpr std::uint16_t id = 0xff52;
  static constexpr std::uint16_t operation_tlv = 1U << 11U | 4U;
  static constexpr std::uint8_t reply_flag = 0x80;

  Be16 operation_type_length;
  std::uint8_t status;  ///< seven bits
  std::uint8_t reserved0;
  Be16 register_id;
  std::uint8_t reply_method;
  std::uint8_t register_class;
  Be64 transaction_id;
  Be16 register_type_length;
  Be16 reserved1;

  static RegisterTlvs request(std::uint16_t register_id, RegisterMethod method, std::size_t size);
  RegisterMethod method() const { return static_cast<RegisterMethod>(reply_method & ~unsigned{reply_flag}); }
  /// Of the register, in bytes.
  std::size_t size() const;
};
static_assert(is_layout<RegisterTlvs, 20>);

/// For reading only. The modifier is the register's id.
struct RegisterBlock {
  static constexpr std::uint16_t id = 0x0051;
  static constexpr std::size_t most_blocks = 16;
  /// The MAD status that stands in for the TLV's.
  static constexpr std::uint16_t unsupported_register = 20;

  Be16 number;
  Be16 reserved;
  Bytes<220> data;
};
static_assert(is_layout<RegisterBlock, 224>);

constexpr std::size_t smp_register_room = sizeof(SmpData) - sizeof(RegisterTlvs);
constexpr std::size_t vendor_register_room = sizeof(VendorData) - sizeof(RegisterTlvs);
constexpr std::size_t block_register_room = RegisterBlock::most_blocks * sizeof(RegisterBlock::data);

}  // namespace ibsh::wire
