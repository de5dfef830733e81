#pragma once

#include "base/ids.h"
#include "image/image.h"

namespace ibsh::image {

struct Recipe {
  std::string psid;
  FirmwareVersion version;
  std::uint16_t hardware_id = 0;
  std::size_t boot_size = smallest_size;  ///< a multiple of 4

  static constexpr std::size_t smallest_size = 0x1600;
  static constexpr std::size_t largest_size = 0x1000000;
};

/// A well-formed image with noise for code, marked so that it is never sent to a real device. It is of the kind that
/// the chip is shipped with: FS3, FS4, encrypted FS4 or FS5. It is no larger than `room_for` allows.
Content make_up(const Recipe& recipe);

bool is_shipped_encrypted(std::uint16_t hardware_id);

/// The largest made-up image that a flash of this chip holds twice.
std::size_t room_for(std::uint16_t hardware_id);

/// What a flash of this size holds as it leaves the factory: such an image, and the board's own data with its GUID.
std::vector<std::pair<std::size_t, Content>> factory_flash(const Recipe& recipe, Guid guid, std::size_t flash_size);

}  // namespace ibsh::image
