#pragma once

#include "firmware/backup.h"

namespace ibsh::firmware {

/// Bytes for a flash or EEPROM, where the device checks nothing.
struct RawBurn {
  Content content;
  std::uint32_t address = 0;  ///< the start of a sector
  Geometry geometry;
  Microcode microcode;
  std::string backup_folder;
  bool is_simulated = false;
};

/// It saves what the sectors hold, writes those that differ, and reads everything back. The rest of the last sector is
/// kept. `burn` must outlive it.
std::unique_ptr<Job> make_raw_job(const RawBurn& burn, mgmt::Endpoint endpoint, const mgmt::Identity& identity);

/// A backup of `content`, dated now.
Backup make_backup(const mgmt::Endpoint& endpoint, const mgmt::Identity& identity, const Geometry& geometry,
                   std::uint32_t address, Content content);

}  // namespace ibsh::firmware
