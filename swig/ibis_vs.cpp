#include <cctype>

#include "base/text.h"
#include "mgmt/peripherals.h"
#include "swig/ibis_session.h"
#include "swig/vendor_call.h"

namespace ibsh::tcl {
namespace {

using namespace wire;
using engine::Reply;

/// A flash command that reads nothing shows this much of its reply.
constexpr std::size_t flash_reply_size = 16;

/// The key, and `size` bytes from `start` of the vendor data, spaced as in ibis.
std::string record(const Reply& reply, std::size_t start = 0, std::size_t size = sizeof(VendorData)) {
  const auto data = reply.attribute<VendorData>();
  std::string text = key_pair("vendor_key", reply) + ' ';
  for (std::size_t i = 0; i < size / 4; ++i)
    text += fmt::format(" {} ", hex_pair(fmt::format("data{}", i), load<Be32>(data, start + (4 * i))));
  return text;
}

VendorCall::Show records(std::size_t start, std::size_t size) {
  return [=](const Reply& reply) { return '{' + record(reply, start, size) + '}'; };
}

VendorCall::Show flash_records(std::size_t size = flash_reply_size) {
  return records(offsetof(FlashAccess, data), size);
}

std::size_t nonzero(std::uint32_t size) {
  if (size == 0) fail(ErrorKind::value, "the size is 0 bytes");
  return size;
}

mgmt::ByteSpan exactly(std::size_t size, const DwordList& data) {
  if (size != 4 * data.size())
    fail(ErrorKind::value, "the size is {} bytes, but the data has {}, in {}", size, 4 * data.size(),
         counted(data.size(), "dword"));
  return bytes_of_list(data);
}

bool flag(std::string_view name, std::uint32_t value) {
  if (value > 1) fail(ErrorKind::value, "{} is 0 or 1, not {}", name, value);
  return value == 1;
}

/// A device's text, to stand between quotes in a list.
std::string escaped(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain =
        byte < 0x80 && (std::isalnum(byte) != 0 || std::string_view("_-. ").find(c) != std::string_view::npos);
    text += is_plain ? std::string(1, c) : fmt::format("\\x{:02x}", byte);
  }
  return text;
}

}  // namespace

int vsMultiMaxGet(Context& context) {
  require_bound(context);
  return VendorCall::most_targets;
}

std::string vsCpuRead(Context& context, std::uint16_t lid, std::uint32_t size, std::uint8_t cpu_traget_size,
                      std::uint32_t address) {
  return record(VendorCall(context, "vsCpuRead", "ERROR : Fail to read CPU").ask(lid, [&](Lid to) {
    return read_cpu(to, mgmt::CpuWidth{cpu_traget_size}, address, nonzero(size));
  }));
}

int vsCpuWrite(Context& context, std::uint16_t lid, std::uint32_t size, std::uint8_t cpu_traget_size,
               const DwordList& data, std::uint32_t address) {
  VendorCall(context, "vsCpuWrite", "ERROR : Fail to write CPU").ask(lid, [&](Lid to) {
    return write_cpu(to, mgmt::CpuWidth{cpu_traget_size}, address, exactly(nonzero(size), data));
  });
  return 0;
}

std::string vsI2cRead(Context& context, std::uint16_t lid, std::uint8_t port_num, std::uint8_t device_id,
                      std::uint32_t size, std::uint32_t address) {
  const auto request = [&](Lid to) { return mgmt::read_i2c(to, {port_num, device_id}, address, nonzero(size)); };
  return record(VendorCall(context, "vsI2cRead", "ERROR : Fail to read i2c").ask(lid, request),
                offsetof(I2cAccess, data), size);
}

int vsI2cWrite(Context& context, std::uint16_t lid, std::uint8_t port_num, std::uint8_t device_id, std::uint32_t size,
               std::uint32_t address, const DwordList& data) {
  VendorCall(context, "vsI2cWrite", "ERROR : Fail to write i2c").ask(lid, [&](Lid to) {
    return mgmt::write_i2c(to, {port_num, device_id}, address, exactly(nonzero(size), data));
  });
  return 0;
}

std::string vsI2cReadMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint8_t port_num,
                           std::uint8_t device_id, std::uint32_t size, std::uint32_t address) {
  return VendorCall(context, "vsI2cReadMulti", "ERROR : Fail to read i2c")
      .send(num, lid_list,
            [&](Lid to) {
              return mgmt::read_i2c(to, {port_num, device_id}, address, nonzero(size));
            })
      .list(records(offsetof(I2cAccess, data), size));
}

std::string vsI2cWriteMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint8_t port_num,
                            std::uint8_t device_id, std::uint32_t size, std::uint32_t address, const DwordList& data) {
  const auto request = [&](Lid to) {
    return mgmt::write_i2c(to, {port_num, device_id}, address, exactly(nonzero(size), data));
  };
  return VendorCall(context, "vsI2cWriteMulti", "ERROR : Fail to write i2c")
      .send(num, lid_list, request)
      .require_any()
      .list([](const Reply& /*reply*/) { return "ACK"; });
}

std::string vsGpioRead(Context& context, std::uint16_t lid) {
  return VendorCall(context, "vsGpioRead", "ERROR : Fail to read gpio")
      .send(1, {lid}, mgmt::read_gpio)
      .require_any()
      .list(records(0, sizeof(VendorData)));
}

int vsGpioWrite(Context& context, std::uint16_t lid, std::uint64_t gpio_mask, std::uint64_t gpio_data) {
  VendorCall call(context, "vsGpioWrite", "ERROR : Fail to write gpio");
  context.session->require_writable();
  if (!context.session->is_simulated()) {
    context.session->warn_once(
        "the layout of a GPIO write is unconfirmed: no device has been seen to take the mask at bytes 32 and 36, and "
        "the "
        "data at 40 and 44");
  }
  call.ask(lid, [&](Lid to) { return mgmt::write_gpio(to, gpio_mask, gpio_data); });
  return 0;
}

int vsSWReset(Context& context, std::uint32_t num, const LidList& lid_list) {
  return VendorCall(context, "vsSWReset", "ERROR : Fail to reset")
      .send(num, lid_list, [](Lid to) { return mgmt::reset_device(to, 0); })
      .require_all();
}

std::string vsFlashStartMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint32_t last,
                              std::uint32_t size, std::uint32_t address, const DwordList& data) {
  return VendorCall(context, "vsFlashStartMulti", "ERROR : Fail to open flash")
      .send(num, lid_list,
            [&](Lid to) { return mgmt::open_flash(to, flag("last", last), address, exactly(size, data)); })
      .list(flash_records());
}

std::string vsFlashStopMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint32_t force) {
  return VendorCall(context, "vsFlashStopMulti", "ERROR : Fail to close flash")
      .send(num, lid_list, [&](Lid to) { return mgmt::close_flash(to, flag("force", force)); })
      .list(flash_records());
}

std::string vsFlashSetBankMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint32_t address) {
  return VendorCall(context, "vsFlashSetBankMulti", "ERROR : Fail to set flash bank")
      .send(num, lid_list, [&](Lid to) { return mgmt::set_flash_bank(to, address); })
      .list(flash_records());
}

std::string vsFlashEraseSectorMulti(Context& context, std::uint32_t num, const LidList& lid_list,
                                    std::uint32_t address) {
  return VendorCall(context, "vsFlashEraseSectorMulti", "ERROR : Fail to erase flash sector")
      .send(num, lid_list, [&](Lid to) { return mgmt::erase_flash(to, address); })
      .list(flash_records());
}

std::string vsFlashReadSectorMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint32_t size,
                                   std::uint32_t address) {
  return VendorCall(context, "vsFlashReadSectorMulti", "ERROR : Fail to read flash")
      .send(num, lid_list, [&](Lid to) { return mgmt::read_flash(to, address, nonzero(size)); })
      .list(flash_records(size));
}

int vsFlashWriteSectorMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint32_t size,
                            std::uint32_t address, const DwordList& data) {
  return VendorCall(context, "vsFlashWriteSectorMulti", "ERROR : Fail to write flash")
      .send(num, lid_list, [&](Lid to) { return mgmt::write_flash(to, address, exactly(nonzero(size), data)); })
      .require_all();
}

std::string vsMirrorRead(Context& context, std::uint16_t lid) {
  return record(VendorCall(context, "vsMirrorRead", "ERROR : Fail to read mirror").ask(lid, mgmt::read_mirror));
}

int vsMirrorWrite(Context& context, std::uint16_t lid, std::uint32_t rx_mirror, std::uint32_t tx_mirror) {
  VendorCall(context, "vsMirrorWrite", "ERROR : Fail to write mirror").ask(lid, [&](Lid to) {
    return mgmt::write_mirror(to, {rx_mirror, tx_mirror});
  });
  return 0;
}

std::string vsGetGeneralInfo(Context& context, std::uint16_t lid) {
  const auto info = VendorCall(context, "vsGetGeneralInfo", "ERROR : Fail to get general info")
                        .ask(lid, mgmt::read_general_info)
                        .attribute<GeneralInfo>();
  const std::vector<std::string> pairs{hex_pair("hw_rev", info.hw_revision),
                                       hex_pair("hw_devid", info.pci_id),
                                       hex_pair("hw_uptime", info.uptime),
                                       hex_pair("fw_major", info.short_version[0]),
                                       hex_pair("fw_minor", info.short_version[1]),
                                       hex_pair("fw_sub_minor", info.short_version[2]),
                                       hex_pair("fw_build_id", info.build_id),
                                       hex_pair("fw_month", info.month),
                                       hex_pair("fw_day", info.day),
                                       hex_pair("fw_year", info.year),
                                       hex_pair("fw_hour", info.hour_minute),
                                       fmt::format("{{fw_psid \"{}\"}}", escaped(text_in(info.psid))),
                                       hex_pair("fw_ini_ver", info.ini_version),
                                       hex_pair("sw_major", info.software_version[0]),
                                       hex_pair("sw_minor", info.software_version[1]),
                                       hex_pair("sw_sub_minor", info.software_version[2])};
  return join(pairs, " ");
}

std::string vsGetPrivateLFTMap(Context& context, std::uint16_t lid, std::uint8_t upper_ports) {
  const auto request = [&](Lid to) { return mgmt::read_private_lft_map(to, upper_ports != 0); };
  const auto map = VendorCall(context, "vsGetPrivateLFTMap", "ERROR : Fail to get private LFT map")
                       .ask(lid, request)
                       .attribute<PrivateLftMap>();
  std::vector<std::string> pairs;
  for (std::size_t i = 0; i < map.entries.size(); ++i) {
    const auto add = [&](std::string_view name, std::uint8_t value) {
      pairs.push_back(hex_pair(fmt::format("{}{}", name, i), value));
    };
    add("ib_port", map.entries[i].ib_port);
    add("shared_plft_port", map.entries[i].shared_plft_port);
    // ibis shows just these two, and scripts count positions.
    if (i == 7 || i == 9) add("reserved", map.entries[i].reserved);
    add("size", map.entries[i].size);
  }
  return join(pairs, " ");
}

}  // namespace ibsh::tcl
