#include "access/transfer.h"

#include "base/text.h"

namespace ibsh::access {
namespace {

using engine::Reply;
using mgmt::ByteSpan;

void require_room(std::uint32_t address, std::size_t size) {
  if (address + size > all_ones(32) + 1)
    fail(ErrorKind::value, "{} from {:#x} would run past the last address, 0xffffffff", counted(size, "byte"), address);
}

Content masked(const Bus& bus, ByteSpan data) {
  const wire::Be32 mask = bus.mask;
  Content result(data.begin(), data.end());
  for (std::size_t i = 0; i < result.size(); ++i) result[i] &= wire::bytes_of(mask)[i % 4];
  return result;
}

Content read_block(engine::Engine& engine, const Bus& bus, std::uint32_t address, std::size_t size) {
  const Reply reply = engine.call(bus.read(address, size));
  if (!reply.ok())
    throw Error(reply.error_kind(), reply.describe(fmt::format("the read of {} at {:#x}", bus.name, address)));
  Content data = bus.data_in(reply);
  data.resize(size);
  return masked(bus, data);
}

std::vector<ByteSpan> blocks_of(const Bus& bus, std::uint32_t address, ByteSpan data) {
  if (data.empty() || data.size() % 4 != 0)
    fail(ErrorKind::value, "the data has {}, but a MAD carries multiples of 4", counted(data.size(), "byte"));
  require_room(address, data.size());
  std::vector<ByteSpan> blocks;
  for (std::size_t done = 0; done < data.size(); done += blocks.back().size()) {
    const std::size_t room = bus.block_size - (bus.has_pages ? (address + done) % bus.block_size : 0);
    blocks.push_back(data.subspan(done, std::min(room, data.size() - done)));
    if (blocks.back().size() % 4 != 0)
      fail(ErrorKind::value, "a write that crosses a block of {} bytes must start at a multiple of 4", bus.block_size);
  }
  return blocks;
}

/// `fate` always tells what is known of the block, whatever ends the work.
void write_block(engine::Engine& engine, const Bus& bus, std::uint32_t address, ByteSpan block, bool verifies,
                 std::string_view& fate) {
  const engine::Request request = bus.write(address, block);
  const std::string what = fmt::format("the write to {} at {:#x}", bus.name, address);
  fate = "may or may not have been written";
  const Reply reply = engine.call(request);
  if (!reply.is_in_doubt()) fate = reply.ok() ? "were acknowledged" : "were not taken";
  if (!reply.ok() && !(verifies && reply.is_in_doubt())) throw Error(reply.error_kind(), reply.describe(what));
  if (bus.write_time.count() > 0) {
    engine.after(bus.write_time, [] {});
    engine.run("");
  }
  if (!verifies || read_block(engine, bus, address, block.size()) == masked(bus, block)) return;
  fate = "read back differently";
  throw Error(reply.ok() ? ErrorKind::not_applied : reply.error_kind(), reply.describe(what));
}

}  // namespace

Content read_bus(engine::Engine& engine, const Bus& bus, std::uint32_t address, std::size_t size) {
  const std::size_t rounded = (size + 3) / 4 * 4;
  require_room(address, rounded);
  Content data;
  while (data.size() < rounded) {
    const Content block = within(bus.device_name, [&] {
      return read_block(engine, bus, static_cast<std::uint32_t>(address + data.size()),
                        std::min(bus.block_size, rounded - data.size()));
    });
    data.insert(data.end(), block.begin(), block.end());
  }
  data.resize(size);
  return data;
}

void write_bus(const Context& context, const Bus& bus, std::uint32_t address, ByteSpan data, bool verifies) {
  // An SM takes longer than this to give a LID to another port and route it there.
  constexpr std::chrono::milliseconds trust_in_address{100};
  engine::Engine& engine = context.engine;
  const engine::Engine::Uninterrupted whole(engine);
  transport::Time confirmed_at = engine.now();
  bool has_warned = false;
  std::size_t done = 0;
  for (const ByteSpan block : blocks_of(bus, address, data)) {
    std::string_view fate = "were not sent";
    if (context.monitor.is_stop_requested() && !std::exchange(has_warned, true))
      context.monitor.warn(
          fmt::format("{}: the write is finished first, since half of it may do harm", bus.device_name));
    try {
      if (engine.now() > confirmed_at + trust_in_address) {
        mgmt::SmpClient(engine, bus.way, "the check of its GUID").require_node(bus.guid);
        confirmed_at = engine.now();
      }
      write_block(engine, bus, static_cast<std::uint32_t>(address + done), block, verifies, fate);
    } catch (const Error& error) {
      std::string account = fmt::format("The {} bytes at {:#x} {}", block.size(), address + done, fate);
      if (done > 0)
        account += fmt::format("; the {} before them were {}", done, verifies ? "verified" : "acknowledged");
      if (const std::size_t rest = data.size() - done - block.size(); rest > 0)
        account += fmt::format("; the {} after them were not sent", rest);
      fail(error.kind(), "{}: {}. {}", bus.device_name, error.what(), account);
    }
    done += block.size();
  }
}

Reply ask_device(engine::Engine& engine, std::string_view device_name, const engine::Request& request,
                 std::string_view what) {
  Reply reply = engine.call(request);
  if (reply.ok()) return reply;
  fail(reply.error_kind(), "{}: {}{}", device_name, reply.describe(what),
       request.changes_device && reply.is_in_doubt() ? ", so the outcome is unknown" : "");
}

}  // namespace ibsh::access
