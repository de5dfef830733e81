#pragma once

#include "firmware/storage.h"

namespace ibsh::firmware {

/// Changes a flash or EEPROM, and believes only what it reads back. It confirms the device's GUID before each change,
/// and takes no request to stop.
class SectorWriter {
 public:
  SectorWriter(Crew& crew, Storage& storage, const mgmt::Endpoint& endpoint)
      : crew_(crew), storage_(storage), endpoint_(endpoint) {}

  /// Erases one sector and writes it. That counts as twice its size in progress.
  engine::Task<> rewrite(std::uint32_t address, ByteSpan sector);
  /// Writes at most a block without erasing, which in a flash can only clear bits.
  engine::Task<> overwrite(std::uint32_t address, ByteSpan data);

 private:
  engine::Task<> erase(std::uint32_t address, std::size_t size);
  engine::Task<> write_block(std::uint32_t address, ByteSpan data);

  Crew& crew_;
  Storage& storage_;
  const mgmt::Endpoint& endpoint_;
};

bool is_blank(ByteSpan bytes);

/// Names the first byte of `held`, read from `address`, that is not as wanted.
[[noreturn]] void fail_at_difference(std::size_t address, ByteSpan held, ByteSpan wanted, std::string_view although);

}  // namespace ibsh::firmware
