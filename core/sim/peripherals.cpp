#include "wire/peripherals.h"

#include <fmt/format.h>

#include "base/text.h"
#include "sim/vendor_agents.h"

namespace ibsh::sim {
namespace {

using namespace wire;

/// mstflint asks for these before it will use registers.
constexpr std::uint16_t semaphore_id = 0xff53;
constexpr std::uint32_t switch_ib_interface_address = 0xf040c;
constexpr std::uint32_t quantum_interface_address = 0xf0448;
constexpr std::uint32_t interface_version = 0xb0000;

/// The command gateway, which mstreg and mstlink ask whether registers may be used. Its one answer is always ready.
namespace gateway {
constexpr std::uint32_t pointer = 0x100000;
constexpr std::uint32_t mailbox = 0x101000;
constexpr std::uint32_t control = mailbox + 0x3fc;
constexpr std::uint32_t quantum_semaphore = 0xa68f8;
constexpr std::uint32_t quantum2_semaphore = 0xa52f8;
constexpr std::uint32_t version = 1U << 24U;
constexpr std::uint32_t allows_registers = 1U << 29U;
}  // namespace gateway

bool keeps_write(Board& board, const Arrival& arrival) { return arrival.is_set && !strikes(board.forgotten_write); }

std::uint16_t answer_cpu(Board& board, const Arrival& arrival, Mad& mad) {
  auto access = recast<CpuAccess>(mad.body);
  Memory& bus = board.peripherals.cpu_bus;
  const std::size_t size = cpu_access::size.get(access);
  if (cpu_access::width.get(access) > 2 || size > access.data.size() || !bus.holds(access.address, size))
    return status::bad_value;
  const auto data = std::span(access.data).first(size);
  if (keeps_write(board, arrival)) bus.write(access.address, data);
  if (!arrival.is_set) bus.read(access.address, data);
  mad.body = recast<VendorData>(access);
  return status::ok;
}

std::uint16_t answer_gpio(Board& board, const Arrival& arrival, Mad& mad) {
  auto pins = recast<Gpio>(mad.body);
  std::uint64_t& levels = board.peripherals.gpio;
  const std::uint64_t mask = std::uint64_t{pins.mask_high} << 32U | pins.mask_low;
  const std::uint64_t data = std::uint64_t{pins.data_high} << 32U | pins.data_low;
  if (keeps_write(board, arrival)) levels = (levels & ~mask) | (data & mask);
  pins.data_low = static_cast<std::uint32_t>(levels);
  pins.data_high = static_cast<std::uint32_t>(levels >> 32U);
  mad.body = recast<VendorData>(pins);
  return status::ok;
}

std::uint16_t answer_mirror(Device& device, const Arrival& arrival, Mad& mad) {
  const auto wanted = recast<Mirror>(mad.body);
  if (arrival.is_set && !(device.has_port(wanted.from) && device.has_port(wanted.to))) return status::bad_value;
  if (keeps_write(device.board, arrival)) device.board.peripherals.mirror = wanted;
  mad.body = recast<VendorData>(device.board.peripherals.mirror);
  return status::ok;
}

std::uint32_t access_dword(Board& board, bool is_write, const cr_space::Record& record) {
  switch (record.address) {
    case cr_space::chip_address: return board.hardware_id;
    case switch_ib_interface_address:
    case quantum_interface_address: return interface_version;
    case gateway::pointer: return gateway::version | gateway::mailbox;
    case gateway::mailbox: return gateway::allows_registers;
    case gateway::control:
    case gateway::quantum_semaphore:
    case gateway::quantum2_semaphore: return 0;
    default: break;
  }
  if (const auto pointer = BootPointer::of(board.hardware_id); pointer && record.address == pointer->address) {
    if (is_write) board.boot_pointer = record.data >> pointer->shift;
    return static_cast<std::uint32_t>(board.boot_pointer.value_or(0) << pointer->shift);
  }
  auto& space = board.peripherals.cr_space;
  const auto found = space.find(record.address);
  const std::uint32_t old = found == space.end() ? 0 : found->second;
  return is_write ? space[record.address] = (old & ~record.mask) | (record.data & record.mask) : old;
}

std::uint16_t answer_cr_space(Board& board, const Arrival& arrival, Mad& mad) {
  const MadClass mad_class = mad.header.mad_class;
  const auto data = writable_bytes_of(mad).subspan(cr_space::data_start(mad_class), cr_space::room(mad_class));
  const auto modifier = cr_space::Modifier::unpack(arrival.modifier);
  const bool has_records = modifier.mode == cr_space::Mode::records;
  const std::uint32_t step = has_records ? sizeof(cr_space::Record) : sizeof(Be32);
  const std::uint32_t size = modifier.count * step;
  if ((!has_records && modifier.mode != cr_space::Mode::consecutive) || size > data.size()) return status::bad_value;
  const bool is_write = keeps_write(board, arrival);
  for (std::uint32_t at = 0; at < size; at += step) {
    const auto record = has_records ? load<cr_space::Record>(data, at)
                                    : cr_space::Record{modifier.address + at, load<Be32>(data, at), ~0U};
    if (record.address % 4 != 0) return status::bad_value;
    store(data, at + (has_records ? offsetof(cr_space::Record, data) : 0),
          bytes_of(Be32(access_dword(board, is_write, record))));
  }
  return status::ok;
}

std::uint16_t answer_private_lft_map(const Device& device, const Arrival& arrival, Mad& mad) {
  PrivateLftMap map{};
  auto port = static_cast<PortNumber>(arrival.modifier == PrivateLftMap::upper_ports ? map.entries.size() : 0);
  for (auto& entry : map.entries) {
    if (device.has_port(port)) entry = {.ib_port = port++, .size = 1};
  }
  store(writable_bytes_of(mad), offsetof(Smp, data), bytes_of(map));
  return status::ok;
}

Memory factory_vpd(const Device& device) {
  Memory memory(Memory::Kind::eeprom, Peripherals::vpd_size);
  memory.write(0, Bytes<Peripherals::vpd_size>{});
  memory.write(vpd::firmware_version.offset, Bytes<3>{1, 0, 0});
  memory.write(vpd::serial_number.offset,
               bytes_in(fmt::format("SIM{:06X}", device.node_info.node_guid & all_ones(24))));
  return memory;
}

std::uint16_t answer_vpd(Device& device, const Arrival& arrival, Mad& mad) {
  if (arrival.attribute_id != (arrival.is_set ? Vpd::write_id : Vpd::read_id)) return status::unsupported_attribute;
  auto access = load<Vpd>(bytes_of(mad), data_offset(MadClass::baseboard));
  if (access.selector != Vpd::module_selector && access.selector != Vpd::chassis_selector) return status::bad_value;
  Memory& memory = device.board.peripherals.vpd.try_emplace(access.selector, factory_vpd(device)).first->second;
  if (access.count > access.data.size() || !memory.holds(access.offset, access.count)) return status::bad_value;
  const auto data = std::span(access.data).first(access.count);
  if (keeps_write(device.board, arrival)) memory.write(access.offset, data);
  if (!arrival.is_set) memory.read(access.offset, data);
  store(writable_bytes_of(mad), data_offset(MadClass::baseboard), bytes_of(access));
  return status::ok;
}

std::uint16_t answer_vendor_smp(Device& device, const Arrival& arrival, Mad& mad) {
  if (arrival.attribute_id == cr_space::smp_id) return answer_cr_space(device.board, arrival, mad);
  if (arrival.is_set || !device.is_switch()) return status::unsupported_attribute;
  if (arrival.attribute_id == PrivateLftMap::id) return answer_private_lft_map(device, arrival, mad);
  if (arrival.attribute_id != semaphore_id) return status::unsupported_attribute;
  constexpr Be32 semaphore_count = 8;
  store(writable_bytes_of(mad), offsetof(Smp, data), bytes_of(semaphore_count));
  return status::ok;
}

}  // namespace

std::uint16_t answer_peripheral(Device& device, const Arrival& arrival, Mad& mad) {
  const MadClass mad_class = mad.header.mad_class;
  if (is_smp(mad_class)) return answer_vendor_smp(device, arrival, mad);
  if (has_vendor_key(mad_class) && arrival.attribute_id == cr_space::id)
    return answer_cr_space(device.board, arrival, mad);
  if (!device.is_switch() || mad_class == MadClass::vendor_cr) return status::unsupported_attribute;
  if (mad_class == MadClass::baseboard) return answer_vpd(device, arrival, mad);
  if (arrival.attribute_id == Mirror::id) return answer_mirror(device, arrival, mad);
  if (arrival.attribute_id != external_port_id) return status::unsupported_attribute;
  const auto port = static_cast<ExternalPort>(arrival.modifier);
  if (port == ExternalPort::cpu) return answer_cpu(device.board, arrival, mad);
  return port == ExternalPort::gpio ? answer_gpio(device.board, arrival, mad) : status::bad_value;
}

}  // namespace ibsh::sim
