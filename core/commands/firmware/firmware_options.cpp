#include "commands/firmware/firmware_options.h"

#include "base/text.h"

namespace ibsh::commands {
namespace {

using firmware::Geometry;
using firmware::largest_storage;
using firmware::Method;

std::uint32_t size_in(std::string_view text) {
  return static_cast<std::uint32_t>(parse_size(text, 0, largest_storage));
}

struct StorageOption {
  Option option;
  std::vector<Method> methods;
  void (*apply)(StorageChoice&, std::string_view) = [](StorageChoice&, std::string_view) {};
};

const std::vector<StorageOption>& storage_options() {
  using enum Method;
  static const std::vector<StorageOption> options{
      {{"address", "ADDRESS", "where the bytes start in the flash or EEPROM (0)"},
       {sector, i2c, mfba},
       [](StorageChoice& choice, std::string_view text) { choice.address = size_in(text); }},
      {{"block-size", "BYTES", "sector, i2c: how much one MAD moves (64, 16)"},
       {sector, i2c},
       [](StorageChoice& choice, std::string_view text) { choice.geometry.block_size = size_in(text); }},
      {{"sector-size", "BYTES", "sector: how much one erase clears (64K)"},
       {sector},
       [](StorageChoice& choice, std::string_view text) { choice.geometry.sector_size = size_in(text); }},
      {{"bank-size", "BYTES", "sector: how much one bank holds (512K)"},
       {sector},
       [](StorageChoice& choice, std::string_view text) { choice.geometry.bank_size = size_in(text); }},
      {{"bank-relative", "", "sector: addresses count from the start of the bank"},
       {sector},
       [](StorageChoice& choice, std::string_view) { choice.geometry.is_bank_relative = true; }},
      {microcode_option, {sector}},
      {microcode_address_option, {sector}},
      {{"i2c-port", "1|2", "i2c: the bus (1)"},
       {i2c},
       [](StorageChoice& choice, std::string_view text) {
         choice.geometry.eeprom.port = parse_number<std::uint8_t>(text);
       }},
      {{"i2c-device", "ADDRESS", "i2c: the EEPROM's 7-bit address (0x56)"},
       {i2c},
       [](StorageChoice& choice, std::string_view text) {
         choice.geometry.eeprom.address = static_cast<std::uint8_t>(parse_in_range(text, 0, all_ones(7)));
       }},
      {{"write-time", "MS", "i2c: how long to wait after each write (200)"},
       {i2c},
       [](StorageChoice& choice, std::string_view text) {
         choice.geometry.write_time = std::chrono::milliseconds(parse_number<std::uint16_t>(text));
       }},
  };
  return options;
}

}  // namespace

std::vector<Option> with_storage_options(std::vector<Option> own) {
  for (const StorageOption& entry : storage_options()) own.push_back(entry.option);
  return own;
}

std::optional<StorageChoice> storage_in(const Arguments& arguments, std::optional<Method> by_default) {
  std::optional<Method> method = by_default;
  for (const Method each : {Method::sector, Method::i2c, Method::mfba}) {
    if (arguments.option("method") == to_string(each)) method = each;
  }
  StorageChoice choice{Geometry::usual_for(method.value_or(Method::mfba))};
  for (const StorageOption& entry : storage_options()) {
    const auto text = arguments.option(entry.option.name);
    if (!text) continue;
    if (std::ranges::count(entry.methods, method) == 0)
      fail(ErrorKind::usage, "-{} goes with -method {}", entry.option.name, to_string(entry.methods.front()));
    within(fmt::format("-{}", entry.option.name), [&] { entry.apply(choice, *text); });
  }
  if (!method) return std::nullopt;
  // An EEPROM is written a block at a time, so a block must not be larger than its page.
  if (method == Method::i2c) choice.geometry.sector_size = choice.geometry.block_size;
  choice.geometry.check();
  if (choice.address % choice.geometry.sector_size != 0)
    fail(ErrorKind::value, "-address must be a multiple of {}", choice.geometry.sector_size);
  return choice;
}

firmware::Microcode microcode_in(const Arguments& arguments) {
  const auto path = arguments.option(microcode_option.name);
  const auto address = arguments.option(microcode_address_option.name);
  if (!path && address) fail(ErrorKind::usage, "-microcode-address needs -microcode");
  if (!path) return {};
  firmware::Microcode microcode{read_firmware_file(*path), size_in(address.value_or("0"))};
  if (microcode.bytes.size() % 4 != 0)
    fail(ErrorKind::file, "{} has {} bytes, but microcode comes in multiples of 4", quote(*path),
         microcode.bytes.size());
  return microcode;
}

image::Image image_in(firmware::ByteSpan bytes, const std::string& path) {
  return within(quote(path), [&] { return image::parse(bytes); });
}

firmware::Backup backup_in(firmware::ByteSpan bytes, const std::string& path) {
  return within(quote(path), [&] { return firmware::parse_backup(bytes); });
}

}  // namespace ibsh::commands
