#include "mgmt/vendor.h"

namespace ibsh::mgmt {
namespace {

using namespace wire;
using engine::Request;

/// A read gives a size and no data.
template <class Access>
VendorData filled(Access access, std::uint32_t address, std::size_t size, ByteSpan data) {
  require_dwords(size, access.data.size());
  access.size = static_cast<std::uint32_t>(size);
  access.address = address;
  store(access.data, 0, data);
  return recast<VendorData>(access);
}

Request i2c_request(Lid lid, Method method, I2cDevice device, std::uint32_t address, std::size_t size, ByteSpan data) {
  // The neighbouring modifiers are the CPU bus and the GPIO pins.
  if (device.port != 1 && device.port != 2) fail(ErrorKind::value, "the I2C ports are 1 and 2, not {}", device.port);
  const ExternalPort port = device.port == 1 ? ExternalPort::i2c1 : ExternalPort::i2c2;
  // What is on the bus is not known, and may count its writes.
  return vendor_request(lid, method, external_port_id, static_cast<std::uint32_t>(port),
                        method == Method::get ? Effect::none : Effect::once,
                        filled(I2cAccess{.device = device.address}, address, size, data));
}

Request flash_request(Lid lid, Method method, FlashCommand command, bool flag, Effect effect, const VendorData& data) {
  return vendor_request(lid, method, static_cast<std::uint16_t>(command), flag ? 1 : 0, effect, data);
}

VendorData at(std::uint32_t address, ByteSpan data = {}) { return filled(FlashAccess{}, address, data.size(), data); }

}  // namespace

Request vendor_request(Lid lid, Method method, std::uint16_t attribute_id, std::uint32_t modifier, Effect effect,
                       const VendorData& data) {
  if (!lid.is_unicast()) fail(ErrorKind::value, "{} is no unicast LID", lid.value);
  return {
      .to = {lid, 1},
      .mad = {request_header(MadClass::vendor, method, attribute_id, modifier), {}, data},
      .changes_device = effect != Effect::none,
      .repeatable = effect != Effect::once,
      .least_reply_size = mad_size,
  };
}

void require_dwords(std::size_t size, std::size_t room) {
  if (size % 4 != 0 || size > room)
    fail(ErrorKind::value, "the size is {} bytes, but must be a multiple of 4 up to {}", size, room);
}

Request read_general_info(Lid lid) { return vendor_request(lid, Method::get, GeneralInfo::id, 0, Effect::none); }

Request reset_device(Lid lid, std::uint8_t delay_seconds) {
  return vendor_request(lid, Method::set, software_reset_id, delay_seconds, Effect::once);
}

Request read_cr_dword(Lid lid, std::uint32_t address) {
  return vendor_request(lid, Method::get, cr_space::id, cr_space::Modifier{address}.pack(), Effect::none);
}

Request write_cr_dword(Lid lid, std::uint32_t address, std::uint32_t value) {
  return vendor_request(lid, Method::set, cr_space::id, cr_space::Modifier{address}.pack(), Effect::once,
                        recast<VendorData>(Be32(value)));
}

Request read_i2c(Lid lid, I2cDevice device, std::uint32_t address, std::size_t size) {
  return i2c_request(lid, Method::get, device, address, size, {});
}

Request write_i2c(Lid lid, I2cDevice device, std::uint32_t address, ByteSpan data) {
  return i2c_request(lid, Method::set, device, address, data.size(), data);
}

// Opening and closing are Gets, and yet change the device.
Request open_flash(Lid lid, bool is_last, std::uint32_t address, ByteSpan microcode) {
  return flash_request(lid, Method::get, FlashCommand::open, is_last, Effect::once, at(address, microcode));
}

Request close_flash(Lid lid, bool is_forced) {
  return flash_request(lid, Method::get, FlashCommand::close, is_forced, Effect::once, {});
}

Request set_flash_bank(Lid lid, std::uint32_t address) {
  return flash_request(lid, Method::set, FlashCommand::set_bank, false, Effect::repeatable, at(address));
}

Request read_flash(Lid lid, std::uint32_t address, std::size_t size) {
  return flash_request(lid, Method::get, FlashCommand::read, false, Effect::none,
                       filled(FlashAccess{}, address, size, {}));
}

Request write_flash(Lid lid, std::uint32_t address, ByteSpan data) {
  return flash_request(lid, Method::set, FlashCommand::write, false, Effect::once, at(address, data));
}

Request erase_flash(Lid lid, std::uint32_t address) {
  return flash_request(lid, Method::set, FlashCommand::erase, false, Effect::once, at(address));
}

}  // namespace ibsh::mgmt
