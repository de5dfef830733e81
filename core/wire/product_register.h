#pragma once

#include "wire/layout.h"

namespace ibsh::wire {

/// What a switch's label says, as text.
struct Msgi {
  static constexpr std::uint16_t id = 0x9021;
  static constexpr std::string_view name = "MSGI";
  Bytes<24> serial;
  Bytes<8> reserved0;
  Bytes<20> part;
  Bytes<4> reserved1;
  Bytes<4> revision;
  Bytes<4> reserved2;
  Bytes<64> product;
};
static_assert(is_layout<Msgi, 0x80>);

}  // namespace ibsh::wire
