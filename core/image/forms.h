#pragma once

// A file's image is not what a device is given. These are the forms that it takes on the way and in the flash.

#include "image/image.h"

namespace ibsh::image {

/// What a managed update sends. The magic is blank, so that half an image never boots, and so are an FS3 image's
/// entries for device data: the device fills in both.
Content download_form(const Image& image, ByteSpan file);

/// What a flash holds. The ITOC of an FS3 image lists `device_entries` in place of the file's own device data.
Content flash_form(const Image& image, ByteSpan file, std::span<const TocEntry> device_entries);

/// The entries of the table of contents that `table` starts with, as far as the bytes go.
std::vector<TocEntry> entries_of(ByteSpan table);

/// The first byte at which `held`, which was read from a flash, is not the image. Device data are not compared.
std::optional<std::size_t> first_difference(const Image& image, ByteSpan file, ByteSpan held);

/// Where a chip looks for a magic, in order, in a flash of this size.
std::vector<std::uint32_t> boot_addresses(std::size_t flash_size);

}  // namespace ibsh::image
