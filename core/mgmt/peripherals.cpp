#include "mgmt/peripherals.h"

namespace ibsh::mgmt {
namespace {

using namespace wire;
using engine::Request;

/// What lies behind an address is not known, and may count its writes.
Effect effect_of(Method method) { return method == Method::get ? Effect::none : Effect::once; }

Request external_request(Lid lid, Method method, ExternalPort port, const VendorData& data) {
  return vendor_request(lid, method, external_port_id, static_cast<std::uint32_t>(port), effect_of(method), data);
}

Request cpu_request(Lid lid, Method method, CpuWidth width, std::uint32_t address, std::size_t size, ByteSpan data) {
  CpuAccess access{.address = address};
  require_dwords(size, access.data.size());
  if (width > CpuWidth::bits8)
    fail(ErrorKind::value, "the bus width is 0, 1 or 2 for 32, 16 or 8 bits, not {}", static_cast<unsigned>(width));
  cpu_access::width.set(access, static_cast<unsigned>(width));
  cpu_access::size.set(access, static_cast<unsigned>(size));
  store(access.data, 0, data);
  return external_request(lid, method, ExternalPort::cpu, recast<VendorData>(access));
}

Request vpd_request(Lid lid, Method method, std::uint16_t sequence, VpdRange range, ByteSpan data) {
  if (range.count == 0 || range.count > sizeof(Vpd::data))
    fail(ErrorKind::value, "the count is {} bytes, but must be from 1 to {}", range.count, sizeof(Vpd::data));
  const auto parameters = static_cast<std::uint8_t>(offsetof(Vpd, data) - offsetof(Vpd, selector) + range.count);
  Vpd vpd{sequence, Vpd::source_device, parameters, range.selector, range.count, range.offset};
  store(vpd.data, 0, data);
  Request request =
      vendor_request(lid, method, method == Method::get ? Vpd::read_id : Vpd::write_id, 0, effect_of(method));
  request.mad.header.mad_class = MadClass::baseboard;
  store(writable_bytes_of(request.mad), data_offset(MadClass::baseboard), bytes_of(vpd));
  return request;
}

}  // namespace

Request read_cpu(Lid lid, CpuWidth width, std::uint32_t address, std::size_t size) {
  return cpu_request(lid, Method::get, width, address, size, {});
}

Request write_cpu(Lid lid, CpuWidth width, std::uint32_t address, ByteSpan data) {
  return cpu_request(lid, Method::set, width, address, data.size(), data);
}

Request read_gpio(Lid lid) { return external_request(lid, Method::get, ExternalPort::gpio, {}); }

Request write_gpio(Lid lid, std::uint64_t mask, std::uint64_t data) {
  const auto half = [](std::uint64_t bits) { return static_cast<std::uint32_t>(bits); };
  const Gpio pins{half(mask), half(mask >> 32U), half(data), half(data >> 32U)};
  return external_request(lid, Method::set, ExternalPort::gpio, recast<VendorData>(pins));
}

Request read_mirror(Lid lid) { return vendor_request(lid, Method::get, Mirror::id, 0, Effect::none); }

Request write_mirror(Lid lid, const Mirror& mirror) {
  return vendor_request(lid, Method::set, Mirror::id, 0, Effect::repeatable, recast<VendorData>(mirror));
}

Request read_private_lft_map(Lid lid, bool of_upper_ports) {
  return smp_request(lid, Method::get, PrivateLftMap::id, of_upper_ports ? PrivateLftMap::upper_ports : 0);
}

Request read_vpd(Lid lid, std::uint16_t sequence, VpdRange range) {
  return vpd_request(lid, Method::get, sequence, range, {});
}

Request write_vpd(Lid lid, std::uint16_t sequence, VpdRange range, ByteSpan data) {
  if (data.size() != range.count)
    fail(ErrorKind::value, "the count is {} bytes, but the data has {}", range.count, data.size());
  return vpd_request(lid, Method::set, sequence, range, data);
}

Request CrSpace::read(std::uint32_t address, std::size_t size) const {
  return consecutive(Method::get, address, size, {});
}

Request CrSpace::write(std::uint32_t address, ByteSpan data) const {
  return consecutive(Method::set, address, data.size(), data);
}

Request CrSpace::access(Method method, std::span<const cr_space::Record> records) const {
  require_dwords(records.size_bytes(), room());
  return request(method, {0, cr_space::Mode::records, static_cast<std::uint8_t>(records.size())},
                 {reinterpret_cast<const std::uint8_t*>(records.data()), records.size_bytes()});
}

ByteSpan CrSpace::data_in(const engine::Reply& reply) const {
  return ByteSpan(reply.bytes).subspan(cr_space::data_start(mad_class_), room());
}

Request CrSpace::consecutive(Method method, std::uint32_t address, std::size_t size, ByteSpan data) const {
  require_dwords(size, room());
  if (address % 4 != 0 || address + size > all_ones(24) + 1)
    fail(ErrorKind::value, "the address is {:#x}, but must be a multiple of 4 below 0x1000000", address);
  return request(method, {address, cr_space::Mode::consecutive, static_cast<std::uint8_t>(size / 4)}, data);
}

Request CrSpace::request(Method method, cr_space::Modifier modifier, ByteSpan data) const {
  Request result = is_smp(mad_class_)
                       ? smp_request(path_, method, cr_space::smp_id, modifier.pack())
                       : vendor_request(std::get<Lid>(path_), method, cr_space::id, modifier.pack(), effect_of(method));
  if (!is_smp(mad_class_)) result.mad.header.mad_class = mad_class_;
  result.repeatable = method == Method::get;
  result.least_reply_size = cr_space::data_start(mad_class_) + room();
  store(writable_bytes_of(result.mad), cr_space::data_start(mad_class_), data);
  return result;
}

}  // namespace ibsh::mgmt
