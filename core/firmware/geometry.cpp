#include <bit>

#include "firmware/storage.h"
#include "wire/firmware_registers.h"

namespace ibsh::firmware {

std::string_view to_string(Method method) {
  switch (method) {
    case Method::sector: return "sector";
    case Method::i2c: return "i2c";
    case Method::mfba: break;
  }
  return "mfba";
}

Geometry Geometry::usual_for(Method method) {
  switch (method) {
    case Method::sector: return {.method = method, .sector_size = 0x10000, .bank_size = 0x80000, .block_size = 64};
    // These are the figures of ibis's own test on InfiniScale III.
    case Method::i2c:
      return {.method = method,
              .sector_size = 16,
              .block_size = 16,
              .eeprom = {1, 0x56},
              .write_time = std::chrono::milliseconds(200)};
    case Method::mfba: break;
  }
  return {.method = method, .sector_size = wire::Mfbe::sector_size, .block_size = sizeof(wire::Mfba::data)};
}

void Geometry::check() const {
  constexpr std::uint32_t largest_block = 128;
  constexpr std::uint32_t largest_sector = 0x100000;
  const auto require_size = [](std::string_view name, std::uint32_t size, std::uint32_t least, std::uint32_t most) {
    if (!std::has_single_bit(size) || size < least || size > most)
      fail(ErrorKind::value, "the {} size is {}, but must be a power of two from {} to {}", name, size, least, most);
  };
  require_size("block", block_size, 4, largest_block);
  require_size(method == Method::i2c ? "page" : "sector", sector_size, block_size, largest_sector);
  if (method == Method::sector) require_size("bank", bank_size, sector_size, 1U << 31U);
  if (method == Method::i2c && eeprom.port != 1 && eeprom.port != 2)
    fail(ErrorKind::value, "the I2C ports are 1 and 2, not {}", eeprom.port);
}

std::string Geometry::describe() const {
  if (method == Method::mfba) return "the flash";
  if (method == Method::sector) return fmt::format("the flash (sectors of {}, banks of {})", sector_size, bank_size);
  return fmt::format("the EEPROM {:#x} on I2C port {} (pages of {})", eeprom.address, eeprom.port, sector_size);
}

}  // namespace ibsh::firmware
