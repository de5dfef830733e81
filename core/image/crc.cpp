#include "image/layout.h"

namespace ibsh::image {

// ISA-L and zlib have neither of these polynomials.

std::uint16_t section_crc(ByteSpan bytes) {
  static constexpr auto table = [] {
    std::array<std::uint16_t, 256> remainders{};
    for (unsigned top = 0; top < remainders.size(); ++top) {
      unsigned crc = top << 8U;
      for (int bit = 0; bit < 8; ++bit) crc = crc << 1U ^ ((crc & 0x8000U) != 0 ? 0x100bU : 0);
      remainders[top] = static_cast<std::uint16_t>(crc);
    }
    return remainders;
  }();
  unsigned crc = 0xffff;
  const auto shift_in = [&crc](std::uint8_t byte) { crc = ((crc << 8U | byte) & 0xffffU) ^ table[crc >> 8U]; };
  for (const std::uint8_t byte : bytes) shift_in(byte);
  shift_in(0);
  shift_in(0);
  return static_cast<std::uint16_t>(~crc);
}

std::uint16_t pointer_crc(std::uint32_t pointer) {
  unsigned crc = 0;
  for (const std::uint8_t byte : wire::recast<Bytes<6>>(Be32(pointer))) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1U ^ ((crc & 1U) != 0 ? 0xd008U : 0);
  }
  return static_cast<std::uint16_t>(crc << 8U | crc >> 8U);
}

}  // namespace ibsh::image
