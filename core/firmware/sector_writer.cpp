#include "firmware/sector_writer.h"

namespace ibsh::firmware {
namespace {

using engine::Task;

constexpr unsigned most_rewrites = 3;

}  // namespace

bool is_blank(ByteSpan bytes) {
  return std::ranges::all_of(bytes, [](std::uint8_t byte) { return byte == 0xff; });
}

void fail_at_difference(std::size_t address, ByteSpan held, ByteSpan wanted, std::string_view although) {
  const auto [found, expected] = std::ranges::mismatch(held, wanted);
  fail(ErrorKind::not_applied, "{:#x} reads back as {:#04x}, not {:#04x}, although {}",
       address + static_cast<std::size_t>(found - held.begin()), *found, *expected, although);
}

Task<> SectorWriter::rewrite(std::uint32_t address, ByteSpan sector) {
  Content held;
  for (unsigned tries = 0; tries < most_rewrites; ++tries) {
    co_await confirm_endpoint(crew_.engine(), endpoint_);
    co_await erase(address, sector.size());
    for (std::size_t at = 0; at < sector.size(); at += storage_.block_size()) {
      const ByteSpan block = sector.subspan(at, storage_.block_size());
      crew_.advance(block.size());
      if (storage_.needs_erasing() && is_blank(block)) continue;
      co_await write_block(static_cast<std::uint32_t>(address + at), block);
    }
    held = co_await read_range(crew_, storage_, address, sector.size(), false);
    if (std::ranges::equal(held, sector)) co_return;
  }
  fail_at_difference(address, held, sector, fmt::format("it acknowledged that sector {} times", most_rewrites));
}

Task<> SectorWriter::overwrite(std::uint32_t address, ByteSpan data) {
  Content held;
  for (unsigned tries = 0; tries < most_rewrites; ++tries) {
    co_await confirm_endpoint(crew_.engine(), endpoint_);
    co_await write_block(address, data);
    held = co_await storage_.read(address, data.size());
    if (std::ranges::equal(held, data)) co_return;
  }
  fail_at_difference(address, held, data, fmt::format("it acknowledged that write {} times", most_rewrites));
}

Task<> SectorWriter::erase(std::uint32_t address, std::size_t size) {
  for (unsigned sends = 0; sends < most_sends; ++sends) {
    const Ack ack = co_await storage_.erase(address);
    if (ack == Ack::given) co_return;
    const Content held = co_await read_range(crew_, storage_, address, size, false);
    if (is_blank(held)) co_return;
  }
  fail(ErrorKind::timeout, "the erase at {:#x} was sent {} times, and never arrived", address, most_sends);
}

Task<> SectorWriter::write_block(std::uint32_t address, ByteSpan data) {
  for (unsigned sends = 0; sends < most_sends; ++sends) {
    const Ack ack = co_await storage_.write(address, data);
    if (ack == Ack::given) co_return;
    const Content held = co_await storage_.read(address, data.size());
    if (std::ranges::equal(held, data)) co_return;
  }
  fail(ErrorKind::timeout, "the write at {:#x} was sent {} times, and never arrived", address, most_sends);
}

}  // namespace ibsh::firmware
