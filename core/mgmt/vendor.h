#pragma once

// The requests of class 0x0A. Those that take a size or data fail, before anything is sent, unless it is a multiple of
// four bytes that fits in one MAD.

#include "engine/request.h"
#include "wire/vendor.h"

namespace ibsh::mgmt {

using ByteSpan = std::span<const std::uint8_t>;

enum class Effect {
  none,
  repeatable,  ///< it changes the device, and twice is the same as once
  once,
};

engine::Request vendor_request(Lid lid, wire::Method method, std::uint16_t attribute_id, std::uint32_t modifier,
                               Effect effect, const wire::VendorData& data = {});
void require_dwords(std::size_t size, std::size_t room);

engine::Request read_general_info(Lid lid);
engine::Request reset_device(Lid lid, std::uint8_t delay_seconds);
/// One dword of the configuration space; the address has 24 bits.
engine::Request read_cr_dword(Lid lid, std::uint32_t address);
engine::Request write_cr_dword(Lid lid, std::uint32_t address, std::uint32_t value);

struct I2cDevice {
  std::uint8_t port = 1;  ///< 1 or 2
  std::uint8_t address = 0;
};

engine::Request read_i2c(Lid lid, I2cDevice device, std::uint32_t address, std::size_t size);
engine::Request write_i2c(Lid lid, I2cDevice device, std::uint32_t address, ByteSpan data);

/// Carries one piece of microcode, which may be empty. The last piece opens the flash.
engine::Request open_flash(Lid lid, bool is_last, std::uint32_t address, ByteSpan microcode);
engine::Request close_flash(Lid lid, bool is_forced);
engine::Request set_flash_bank(Lid lid, std::uint32_t address);
engine::Request read_flash(Lid lid, std::uint32_t address, std::size_t size);
engine::Request write_flash(Lid lid, std::uint32_t address, ByteSpan data);
engine::Request erase_flash(Lid lid, std::uint32_t address);

}  // namespace ibsh::mgmt
