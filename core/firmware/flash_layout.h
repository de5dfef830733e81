#pragma once

// What lies where in a flash, from its headers and tables alone. All of this only reads.

#include "firmware/storage.h"
#include "image/image.h"

namespace ibsh::firmware {

/// An image that is not encrypted, in a flash.
struct FlashImage {
  image::Extent place;
  image::Format format = image::Format::fs4;
  FirmwareVersion version;
  unsigned log2_slot_size = 0;
  std::vector<image::TocEntry> device_entries;  ///< FS3 only
};

struct Magics {
  /// Where images start, lowest first. A chip that is powered on boots the first.
  std::vector<std::uint32_t> whole;
  /// Where an image has been retired, by zeros over its first dword.
  std::vector<std::uint32_t> retired;
};

engine::Task<Magics> find_magics(Storage& flash);
/// The image that starts there, even if it is retired. Fails if its tables are damaged or encrypted.
engine::Task<FlashImage> read_flash_image(Storage& flash, std::uint32_t start);
/// Where the board keeps its GUIDs and the rest of its own data.
engine::Task<std::vector<image::Extent>> find_device_data(Storage& flash, const FlashImage& image);

/// Of the image that a start would boot. None if the flash may not be read, or holds nothing that can be.
engine::Task<std::optional<FirmwareVersion>> read_next_version(const mgmt::RegisterClient& registers);

/// Gives a retired image's first bytes their magic back.
void mend_magic(Content& start);

}  // namespace ibsh::firmware
