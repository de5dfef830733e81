#pragma once

// The files and options that the `fw` commands share.

#include "commands/command.h"
#include "firmware/backup.h"
#include "firmware/image_source.h"

namespace ibsh::commands {

constexpr Option microcode_option{"microcode", "FILE", "sector: what the device needs in order to open its flash"};
constexpr Option microcode_address_option{"microcode-address", "ADDRESS", "sector: where that goes (0)"};

/// `own`, followed by the options that describe a flash or EEPROM.
std::vector<Option> with_storage_options(std::vector<Option> own);

/// Where in which storage the options point.
struct StorageChoice {
  firmware::Geometry geometry;
  std::uint32_t address = 0;
};

/// None unless -method names a raw method. Fails on an option that is not for the method.
std::optional<StorageChoice> storage_in(const Arguments& arguments, std::optional<firmware::Method> by_default = {});
firmware::Microcode microcode_in(const Arguments& arguments);

using firmware::read_firmware_file;
image::Image image_in(firmware::ByteSpan bytes, const std::string& path);
firmware::Backup backup_in(firmware::ByteSpan bytes, const std::string& path);

}  // namespace ibsh::commands
