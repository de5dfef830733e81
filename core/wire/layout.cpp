#include "wire/layout.h"

namespace ibsh::wire {

std::uint64_t BitSpan::get(std::span<const std::uint8_t> bytes) const {
  std::uint64_t value = 0;
  if (offset % 8 == 0 && width % 8 == 0) {
    for (const std::uint8_t byte : bytes.subspan(offset / 8, width / 8)) value = value << 8U | byte;
    return value;
  }
  for (unsigned bit = offset; bit < offset + width; ++bit) {
    value = value << 1U | (unsigned{bytes[bit / 8]} >> (7 - bit % 8) & 1U);
  }
  return value;
}

void BitSpan::set(std::span<std::uint8_t> bytes, std::uint64_t value) const {
  assert(value <= most());
  for (unsigned bit = offset + width; bit-- > offset; value >>= 1U) {
    const unsigned mask = 0x80U >> bit % 8;
    bytes[bit / 8] = static_cast<std::uint8_t>((value & 1U) != 0 ? bytes[bit / 8] | mask : bytes[bit / 8] & ~mask);
  }
}

}  // namespace ibsh::wire
