#pragma once

#include <vector>

#include "image/layout.h"

namespace ibsh::image {

struct Recipe {
  std::string psid;
  FirmwareVersion version;
  std::uint16_t hardware_id = 0;
  std::size_t boot_size = smallest_size;  ///< a multiple of 4

  static constexpr std::size_t smallest_size = 0x1600;
  static constexpr std::size_t largest_size = 0x1000000;
};

/// A well-formed FS4 image with noise for code, marked so that it is never sent to a real device.
std::vector<std::uint8_t> make_up(const Recipe& recipe);

}  // namespace ibsh::image
