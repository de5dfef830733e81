#pragma once

// Moving any number of bytes to or from one of a device's buses, a MAD at a time.

#include "access/device.h"
#include "mgmt/vendor.h"

namespace ibsh::access {

using Content = std::vector<std::uint8_t>;

struct Bus {
  std::string device_name;
  std::string_view name;  ///< "the CPU bus"
  std::size_t block_size = 0;
  std::function<engine::Request(std::uint32_t address, std::size_t size)> read;
  std::function<engine::Request(std::uint32_t address, mgmt::ByteSpan data)> write;
  /// What a good reply to `read` brought; it may be longer than was asked for.
  std::function<Content(const engine::Reply&)> data_in;
  /// An EEPROM wraps a write round at the end of its page, and is deaf while it stores one.
  bool has_pages = false;
  std::chrono::milliseconds write_time{};
  /// The bits of each dword that count.
  std::uint32_t mask = ~0U;
  /// How the requests reach the device.
  mgmt::SmpPath way;
  Guid guid;
};

/// Reads whole dwords, and returns the first `size` bytes.
Content read_bus(engine::Engine& engine, const Bus& bus, std::uint32_t address, std::size_t size);

/// Writes in order, sends nothing twice, and stops at the first failure, whose message says how far it got. If it
/// `verifies`, it reads each block back, which also settles a lost reply. Half a write may leave a device unable to
/// start, so a request to stop waits for the end.
void write_bus(const Context& context, const Bus& bus, std::uint32_t address, mgmt::ByteSpan data, bool verifies);

/// Fails, naming the device and `what`, unless the reply is good. A change without one has an unknown outcome.
engine::Reply ask_device(engine::Engine& engine, std::string_view device_name, const engine::Request& request,
                         std::string_view what);

}  // namespace ibsh::access
