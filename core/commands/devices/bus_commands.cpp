#include "access/buses.h"
#include "base/read_file.h"
#include "base/text.h"
#include "commands/devices/device_commands.h"
#include "commands/output_file.h"
#include "commands/vendor_device.h"

namespace ibsh::commands {
namespace {

using access::Bus;
using access::Content;
using wire::Be32;

enum class BusKind { cpu, i2c, cr };
using enum BusKind;

constexpr std::size_t largest_transfer = std::size_t{64} << 20U;
constexpr std::size_t dump_line_size = 16;

/// An I2C device's address comes between the target and the address within it.
constexpr std::size_t address_word(BusKind kind) { return kind == i2c ? 2 : 1; }
/// The bytes in each number that is typed or shown.
constexpr std::size_t unit_of(BusKind kind) { return kind == i2c ? 1 : sizeof(Be32); }

std::optional<std::uint32_t> number_option(const Arguments& arguments, std::string_view name, std::uint64_t least,
                                           std::uint64_t most) {
  const auto text = arguments.option(name);
  if (!text) return std::nullopt;
  return within(fmt::format("-{}", name),
                [&] { return static_cast<std::uint32_t>(parse_in_range(*text, least, most)); });
}

std::uint32_t address_in(BusKind kind, const Arguments& arguments) {
  const auto address =
      within("the address", [&] { return parse_number<std::uint32_t>(arguments.words[address_word(kind)]); });
  if (kind == cr && address % 4 != 0) fail(ErrorKind::value, "the address {:#x} is no multiple of 4", address);
  return address;
}

Bus with_timing(Bus bus, const Arguments& arguments, std::size_t room) {
  bus.block_size = number_option(arguments, "block-size", 4, room).value_or(bus.block_size);
  within("-block-size", [&] { mgmt::require_dwords(bus.block_size, room); });
  if (const auto time = number_option(arguments, "write-time", 0, 60'000))
    bus.write_time = std::chrono::milliseconds(*time);
  return bus;
}

Bus open_bus(Session& session, BusKind kind, const Arguments& arguments, Purpose purpose, std::uint64_t end_address) {
  const Device device = locate(session, arguments.words[0], purpose);
  if (kind == cr) {
    using enum wire::MadClass;
    const std::map<std::string, wire::MadClass> ways{
        {"class10", vendor}, {"class9", vendor_cr}, {"smp", lid_routed_smp}};
    const auto way = arguments.option("via");
    const auto via = way ? std::optional(ways.at(*way)) : std::nullopt;
    return cr_bus(context_of(session), device, via, end_address, number_option(arguments, "mask", 1, all_ones(32)));
  }
  if (kind == cpu) {
    using enum mgmt::CpuWidth;
    const std::map<std::string, mgmt::CpuWidth> widths{{"32", bits32}, {"16", bits16}, {"8", bits8}};
    return with_timing(
        access::cpu_bus(endpoint_of(session, device), widths.at(arguments.option("width").value_or("32"))), arguments,
        sizeof(wire::CpuAccess::data));
  }
  const auto address = within("the I2C device", [&] { return parse_in_range(arguments.words[1], 0, all_ones(7)); });
  const mgmt::I2cDevice chip{parse_number<std::uint8_t>(arguments.option("port").value_or("1")),
                             static_cast<std::uint8_t>(address)};
  return with_timing(access::i2c_bus(endpoint_of(session, device), chip), arguments, sizeof(wire::I2cAccess::data));
}

std::string hex_address(std::size_t address) { return fmt::format("{:#010x}", address); }

Result show_data(std::uint32_t address, const Content& data, std::size_t unit) {
  List numbers;
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < data.size(); at += unit) {
    const std::string digits =
        fmt::format("{:0{}x}", unit == 1 ? data[at] : wire::load<Be32>(data, at).value(), 2 * unit);
    numbers.emplace_back("0x" + digits);
    if (at % dump_line_size == 0) lines.push_back(hex_address(address + at) + ' ');
    lines.back() += ' ' + digits;
  }
  return {.value = std::move(numbers), .summary = join(lines, "\n")};
}

template <BusKind Kind>
Result read_data(Session& session, const Arguments& arguments) {
  const std::uint32_t address = address_in(Kind, arguments);
  const std::size_t size = arguments.words.size() == address_word(Kind) + 1 ? sizeof(Be32) : within("the length", [&] {
    return parse_size(arguments.words.back(), 1, largest_transfer);
  });
  if (size % unit_of(Kind) != 0) fail(ErrorKind::value, "the length, {}, is no multiple of 4", counted(size, "byte"));
  std::optional<AtomicFile> file;
  if (const auto path = arguments.option("file")) file.emplace(replaceable(session, arguments, *path, plain_bytes));
  const Bus bus = open_bus(session, Kind, arguments, Purpose::read, address + size);
  const Content data = read_bus(session.engine(), bus, address, size);
  if (!file) return show_data(address, data, unit_of(Kind));
  file->write(data);
  file->commit();
  return {Record{{"address", hex_address(address)}, {"bytes", size}}};
}

Content data_in(BusKind kind, const Arguments& arguments) {
  const auto words = std::span(arguments.words).subspan(address_word(kind) + 1);
  const auto path = arguments.option("file");
  if (words.empty() != path.has_value()) fail(ErrorKind::usage, "give either the numbers to write or -file FILE");
  if (path) return read_bytes(*path, largest_transfer);
  Content data;
  for (const std::string& word : words) {
    for (const std::string_view text : split_list(word)) {
      const Be32 number = static_cast<std::uint32_t>(
          within("the data", [&] { return parse_in_range(text, 0, all_ones(kind == i2c ? 8 : 32)); }));
      std::ranges::copy(bytes_of(number).last(unit_of(kind)), std::back_inserter(data));
    }
  }
  return data;
}

template <BusKind Kind>
Result write_data(Session& session, const Arguments& arguments) {
  session.require_writable();
  const std::uint32_t address = address_in(Kind, arguments);
  const Content data = data_in(Kind, arguments);
  const bool verifies = arguments.has("verify");
  const Bus bus = open_bus(session, Kind, arguments, Purpose::change, address + data.size());
  write_bus(context_of(session), bus, address, data, verifies);
  return {Record{
      {"address", hex_address(address)}, {"bytes", data.size()}, {"outcome", verifies ? "verified" : "acknowledged"}}};
}

}  // namespace

std::vector<Command> bus_commands() {
  using Count = Parameter::Count;
  const Parameter target{"TARGET", Parameter::Kind::target};
  const Parameter length{"BYTES", Parameter::Kind::text, Count::optional};
  const Parameter dwords{"DWORD", Parameter::Kind::text, Count::any};
  constexpr Option save{"file", "FILE", "save the bytes there"};
  constexpr Option load{"file", "FILE", "write this file's bytes"};
  constexpr Option verify{"verify", "", "read each block back"};
  constexpr Option width{"width", "32|16|8", "the bus's width in bits (32)"};
  constexpr Option cpu_block{"block-size", "BYTES", "how much one MAD moves (64)"};
  constexpr Option port{"port", "1|2", "the I2C bus (1)"};
  constexpr Option i2c_block{"block-size", "BYTES", "how much one MAD moves; it must divide an EEPROM's page (16)"};
  constexpr Option via{"via", "class10|class9|smp", "use only this kind of MAD, not the first that works"};
  constexpr Option mask{"mask", "BITS", "only these bits of each dword"};
  constexpr std::string_view reading = "It returns a list of dwords; without BYTES, of one.";
  constexpr std::string_view writing =
      "No block is sent twice. After a failure, the message says what became of each byte.";
  std::vector<Command> commands{
      {"cpu read",
       {target, {"ADDRESS"}, length},
       {width, cpu_block, save, replace_option},
       "Read from a switch's CPU bus",
       reading,
       "ib cpu read leaf1 0x100 32",
       read_data<cpu>},
      {"cpu write",
       {target, {"ADDRESS"}, dwords},
       {width, cpu_block, load, verify},
       "Write to a switch's CPU bus",
       writing,
       "ib cpu write leaf1 0x100 0x11223344 0x55667788 -verify",
       write_data<cpu>},
      {"i2c read",
       {target, {"DEVICE"}, {"ADDRESS"}, length},
       {port, i2c_block, save, replace_option},
       "Read from a device on a switch's I2C bus",
       "DEVICE is its 7-bit address. It returns a list of bytes; without BYTES, of four. The device is asked for a "
       "multiple of four.",
       "ib i2c read leaf4 0x56 0 32",
       read_data<i2c>},
      {"i2c write",
       {target, {"DEVICE"}, {"ADDRESS"}, {"BYTE", Parameter::Kind::text, Count::any}},
       {port, i2c_block, {"write-time", "MS", "how long to wait after each block (200)"}, load, verify},
       "Write a multiple of four bytes to an I2C device",
       writing,
       "ib i2c write leaf4 0x56 0x100 0xde 0xad 0xbe 0xef -verify",
       write_data<i2c>},
      {"cr read",
       {target, {"ADDRESS"}, length},
       {via, mask, save, replace_option},
       "Read a chip's configuration space",
       reading,
       "ib cr read leaf1 0xf0014",
       read_data<cr>},
      {"cr write",
       {target, {"ADDRESS"}, dwords},
       {via, mask, load, verify},
       "Write to a chip's configuration space",
       writing,
       "ib cr write leaf1 0x100 0x1200 -mask 0xff00",
       write_data<cr>},
  };
  for (const auto part : {pin_commands, register_commands}) std::ranges::move(part(), std::back_inserter(commands));
  return commands;
}

}  // namespace ibsh::commands
