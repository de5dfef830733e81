#pragma once

// Reading a device's flash or EEPROM, to save it or to compare it with a file.

#include "firmware/backup.h"
#include "firmware/image_source.h"

namespace ibsh::firmware {

struct Stretch {
  Geometry geometry;
  Microcode microcode;
  std::uint32_t address = 0;
  std::optional<std::size_t> size;  ///< none for the rest of the flash
};

engine::Task<Backup> read_backup(Crew& crew, const mgmt::Endpoint& endpoint, const Stretch& stretch);

/// The image that the flash in a backup would boot. None unless the backup holds it whole, and it is not encrypted.
std::optional<ImageFile> image_in(const Backup& backup, std::string_view name);

struct Verdict {
  bool matches = false;
  bool is_by_version = false;  ///< the bytes could not be compared
  std::string detail;
};

engine::Task<Verdict> compare_bytes(Crew& crew, const mgmt::Endpoint& endpoint, const Stretch& stretch,
                                    ByteSpan expected);
/// With the image that the device would boot next: by bytes, or where its flash is closed, by what its firmware says.
engine::Task<Verdict> compare_image(Crew& crew, const mgmt::Endpoint& endpoint, const ImageFile& file);

}  // namespace ibsh::firmware
