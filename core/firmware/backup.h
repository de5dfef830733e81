#pragma once

#include "base/atomic_file.h"
#include "firmware/storage.h"

namespace ibsh::firmware {

/// No flash that these methods reach is larger.
constexpr std::size_t largest_storage = 0x10000000;

/// A stretch of one device's flash or EEPROM, and how to put it back.
struct Backup {
  Guid guid;
  std::string psid;  ///< empty if the device did not tell
  FirmwareVersion version;
  std::chrono::sys_seconds time;
  Geometry geometry;
  std::uint32_t address = 0;
  Content content;
  bool is_simulated = false;
};

bool is_backup(ByteSpan file);
/// Fails, naming the fault, unless the file is a whole and undamaged backup.
Backup parse_backup(ByteSpan file);
void save_backup(const Backup& backup, AtomicFile& file);
/// Saves it under a name of its GUID and time that no file in the folder has, and returns the path.
std::string save_new_backup(const Backup& backup, const std::string& folder);
bool has_backups_of(Guid guid, const std::string& folder);

}  // namespace ibsh::firmware
