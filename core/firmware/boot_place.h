#pragma once

#include "firmware/storage.h"

namespace ibsh::firmware {

/// Where the image that the chip would boot starts: the first that it finds. None if there is none.
engine::Task<std::optional<std::uint32_t>> find_boot_image(Storage& storage);

}  // namespace ibsh::firmware
