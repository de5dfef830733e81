#include "access/register_catalog.h"

#include "base/error.h"
#include "base/text.h"
#include "wire/firmware_registers.h"
#include "wire/inventory_registers.h"
#include "wire/module_registers.h"
#include "wire/product_register.h"
#include "wire/sensor_registers.h"

namespace ibsh::access {
namespace {

using namespace wire;
using Role = RegisterField::Role;

BitSpan at_place(unsigned offset, unsigned lowest_bit, unsigned width) {
  return {(8 * offset) + 32 - lowest_bit - width, width};
}

/// `width` bits of a member, after its first `skipped`.
BitSpan part(BitSpan whole, unsigned skipped, unsigned width) { return {whole.offset + skipped, width}; }

template <class Layout>
Register described(std::string_view summary, std::vector<RegisterField> fields) {
  return {std::string(Layout::name), Layout::id, sizeof(Layout), summary, std::move(fields)};
}

std::vector<Register> device_registers() {
  const BitSpan version = span_of(&Mgir::version);
  return {
      described<Mgir>("the chip and its firmware", {{"device_id", span_of(&Mgir::pci_id)},
                                                    {"hw_dev_id", span_of(&Mgir::hardware_id)},
                                                    {"uptime", span_of(&Mgir::uptime)},
                                                    {"secured", part(span_of(&Mgir::security), 7, 1)},
                                                    {"psid", span_of(&Mgir::psid), Role::text},
                                                    {"extended_major", part(version, 0, 32)},
                                                    {"extended_minor", part(version, 32, 32)},
                                                    {"extended_sub_minor", part(version, 64, 32)}}),
      described<Msgi>("a switch's serial and part numbers", {{"serial_number", span_of(&Msgi::serial), Role::text},
                                                             {"part_number", span_of(&Msgi::part), Role::text},
                                                             {"revision", span_of(&Msgi::revision), Role::text},
                                                             {"product_name", span_of(&Msgi::product), Role::text}}),
      described<Mcam>("which registers exist",
                      {{"access_reg_group", part(span_of(&Mcam::groups), 24, 8), Role::index}}),
  };
}

std::vector<Register> inventory_registers() {
  const BitSpan system_guid = span_of(&Spzr::system_guid);
  const BitSpan node_guid = span_of(&Spzr::node_guid);
  return {
      described<Mgpir>("how many cages and gearboxes there are",
                       {{"slot_index", part(span_of(&Mgpir::slot_and_device_type), 0, 4), Role::index},
                        {"num_of_devices", span_of(&Mgpir::devices)},
                        {"num_of_slots", span_of(&Mgpir::slots)},
                        {"num_of_modules", span_of(&Mgpir::modules)}}),
      described<Msci>("a CPLD's version", {{"index", part(span_of(&Msci::index), 4, 4), Role::index},
                                           {"version", span_of(&Msci::version)}}),
      described<Spzr>("a switch's GUIDs and description",
                      {{"swid", span_of(&Spzr::partition), Role::index},
                       {"system_image_guid_h", part(system_guid, 0, 32)},
                       {"system_image_guid_l", part(system_guid, 32, 32)},
                       {"node_guid_h", part(node_guid, 0, 32)},
                       {"node_guid_l", part(node_guid, 32, 32)},
                       {"node_description", span_of(&Spzr::description), Role::text}}),
  };
}

std::vector<Register> sensor_registers() {
  return {
      described<Mtcap>("how many temperature sensors there are",
                       {{"sensor_count", part(span_of(&Mtcap::sensor_count), 1, 7)}}),
      described<Mtmp>("a temperature, in eighths of a degree",
                      {{"sensor_index", part(span_of(&Mtmp::sensor), 4, 12), Role::index},
                       {"temperature", span_of(&Mtmp::temperature)},
                       {"max_temperature", span_of(&Mtmp::highest)},
                       {"temperature_threshold_hi", span_of(&Mtmp::high_threshold), Role::setting},
                       {"temperature_threshold_lo", span_of(&Mtmp::low_threshold), Role::setting}}),
      described<Mfcr>("which tachometers there are",
                      {{"tacho_active", part(span_of(&Mfcr::active_tachometers), 6, 10)},
                       {"tacho_active_msb", part(span_of(&Mfcr::active_tachometers), 0, 6)}}),
      described<Mfsl>("a fan's limits", {{"tacho", part(span_of(&Mfsl::tachometer), 4, 4), Role::index},
                                         {"tach_min", span_of(&Mfsl::least_rpm), Role::setting}}),
      described<Mfsm>("a fan's speed",
                      {{"tacho", part(span_of(&Mfsm::tachometer), 4, 4), Role::index}, {"rpm", span_of(&Mfsm::rpm)}}),
      described<Msps>("the power supplies", {}),
  };
}

std::vector<Register> module_registers() {
  const RegisterField local_port{"local_port", span_of(&LocalPortIndex::low), Role::index};
  return {
      described<Plib>("a local port's InfiniBand port",
                      {local_port, {"ib_port", part(span_of(&Plib::local_port), 22, 10)}}),
      described<Pmlp>("a local port's lanes, and the module of the first",
                      {local_port,
                       {"width", span_of(&Pmlp::width)},
                       {"module", part(span_of(&Pmlp::lanes), span_of(&Pmlp::Lane::module_index).offset, 8)}}),
      described<Mcia>("a module's memory, from the fifth dword on",
                      {{"module", span_of(&Mcia::module_index), Role::index},
                       {"i2c_device_address", span_of(&Mcia::i2c_address), Role::index},
                       {"page_number", span_of(&Mcia::page), Role::index},
                       {"device_address", span_of(&Mcia::offset), Role::index},
                       {"size", span_of(&Mcia::size), Role::index},
                       {"status", span_of(&Mcia::status)}}),
  };
}

BitSpan parse_place(std::string_view place, std::size_t size) {
  const auto halves = split(place, ':');
  const auto start = split(halves.front(), '.');
  if (halves.size() > 2 || start.size() != halves.size())
    fail(ErrorKind::usage, "write OFFSET or OFFSET.BIT:WIDTH, as in 0x4.16:8");
  const auto offset = static_cast<unsigned>(parse_in_range(start.front(), 0, size - 4));
  if (offset % 4 != 0) fail(ErrorKind::value, "the offset is no multiple of 4");
  if (halves.size() == 1) return at_place(offset, 0, 32);
  const auto lowest_bit = static_cast<unsigned>(parse_in_range(start.back(), 0, 31));
  return at_place(offset, lowest_bit, static_cast<unsigned>(parse_in_range(halves.back(), 1, 32 - lowest_bit)));
}

template <class Named>
std::string names_of(const std::vector<Named>& list) {
  std::string names;
  for (const Named& each : list) names += each.name + ", ";
  return names;
}

}  // namespace

std::string RegisterField::place() const {
  return fmt::format("{:#x}.{}:{}", bits.offset / 32 * 4, bits.width > 32 ? 0 : 32 - (bits.offset % 32) - bits.width,
                     bits.width);
}

RegisterField Register::field(std::string_view word, RegisterField::Role otherwise) const {
  const auto named = std::ranges::find(fields, lowercase(word), &RegisterField::name);
  if (named != fields.end()) return *named;
  if (word.find_first_of("0123456789") != 0)
    fail(ErrorKind::usage, "{} has no field {}; use {}{}a place such as 0x4.16:8", name, quote(word), names_of(fields),
         fields.empty() ? "" : "or ");
  const wire::BitSpan bits = within(quote(word), [&] { return parse_place(word, size); });
  for (const RegisterField& known : fields) {
    const bool overlaps =
        bits.offset < known.bits.offset + known.bits.width && known.bits.offset < bits.offset + bits.width;
    if (overlaps && known.role == RegisterField::Role::index && otherwise != known.role)
      fail(ErrorKind::usage, "{} covers the index {}: give that by name, or with -index", word, known.name);
  }
  return {std::string(word), bits, otherwise};
}

const std::vector<Register>& known_registers() {
  static const std::vector<Register> registers = [] {
    std::vector<Register> all;
    for (const auto group : {device_registers, inventory_registers, sensor_registers, module_registers})
      std::ranges::move(group(), std::back_inserter(all));
    return all;
  }();
  return registers;
}

Register find_register(std::string_view word) {
  const auto id = try_parse_number(word);
  for (const Register& known : known_registers()) {
    if (id == known.id || equal_ignoring_case(word, known.name)) return known;
  }
  if (!id || *id > all_ones(16))
    fail(ErrorKind::usage, "there is no register {}; use {}or a number up to 0xffff", quote(word),
         names_of(known_registers()));
  return {fmt::format("register {:#06x}", *id), static_cast<std::uint16_t>(*id)};
}

bool clears_on_reading(std::uint16_t id, std::span<const std::uint8_t> request) {
  constexpr std::uint16_t port_counters = 0x5008;
  const auto has_bit = [&](unsigned offset, unsigned bit) { return (load<Be32>(request, offset) >> bit & 1U) != 0; };
  return (id == port_counters && has_bit(0x4, 31)) || (id == Mtmp::id && has_bit(offsetof(Mtmp, flags), 30));
}

std::optional<std::string_view> harm_of_writing(std::uint16_t id) {
  constexpr std::uint16_t port_status = 0x5006;
  constexpr std::uint16_t reset = 0x9023;
  if (id == port_status) return "can take a link down, without the checks of `ib port disable`";
  if (id == reset) return "restarts the device, without the checks of `ib fw burn -reset`";
  return std::nullopt;
}

}  // namespace ibsh::access
