#include "access/buses.h"

namespace ibsh::access {
namespace {

using namespace wire;
using engine::Reply;
using mgmt::ByteSpan;
using mgmt::CrSpace;

/// From here on mstflint gives each dword a record with its own address.
constexpr std::uint32_t first_far_address = 0x800000;

template <class Access>
Content data_of(const Reply& reply) {
  const auto access = reply.attribute<Access>();
  return {access.data.begin(), access.data.end()};
}

/// The first kind of MAD that works, and how it reaches the device.
std::pair<CrSpace, mgmt::SmpPath> find_cr_space(const Context& context, const Device& device,
                                                std::optional<MadClass> via) {
  const std::string name = device.name(context.names);
  const auto probe = [&](MadClass way) {
    const mgmt::SmpPath path = is_smp(way) ? device.smp.path() : context.endpoint_of(device).lid;
    const CrSpace space = is_smp(way) ? CrSpace(path) : CrSpace(std::get<Lid>(path), way);
    const Reply reply = ask_device(context.engine, name, space.read(cr_space::chip_address, sizeof(Be32)),
                                   "a read of the configuration space");
    if (load<Be32>(space.data_in(reply)) == cr_space::locked)
      fail(ErrorKind::refused, "{} has locked its configuration space: it reads {:#x}", name, cr_space::locked);
    return std::pair(space, path);
  };
  if (via) return probe(*via);
  for (const MadClass way : {MadClass::vendor, MadClass::vendor_cr}) {
    try {
      return probe(way);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::interrupted || error.kind() == ErrorKind::refused) throw;
    }
  }
  return probe(MadClass::lid_routed_smp);
}

std::vector<cr_space::Record> records_for(std::uint32_t address, std::size_t size, ByteSpan data, std::uint32_t mask) {
  std::vector<cr_space::Record> records;
  for (std::uint32_t at = 0; at < size; at += 4) records.push_back({address + at, load<Be32>(data, at), mask});
  return records;
}

Bus by_records(Bus bus, const CrSpace& space, std::uint32_t mask) {
  const std::size_t count = space.room() / sizeof(cr_space::Record);
  bus.block_size = count * sizeof(Be32);
  bus.mask = mask;
  bus.read = [=](std::uint32_t address, std::size_t size) {
    return space.access(Method::get, records_for(address, size, {}, mask));
  };
  bus.write = [=](std::uint32_t address, ByteSpan data) {
    return space.access(Method::set, records_for(address, data.size(), data, mask));
  };
  bus.data_in = [=](const Reply& reply) {
    Content data(count * sizeof(Be32));
    for (std::size_t i = 0; i < count; ++i)
      store(data, i * sizeof(Be32),
            bytes_of(load<cr_space::Record>(space.data_in(reply), i * sizeof(cr_space::Record)).data));
    return data;
  };
  return bus;
}

}  // namespace

Bus cpu_bus(const mgmt::Endpoint& endpoint, mgmt::CpuWidth width) {
  const Lid lid = endpoint.lid;
  return {.device_name = endpoint.name,
          .name = "the CPU bus",
          .block_size = 64,
          .read = [=](std::uint32_t address, std::size_t size) { return mgmt::read_cpu(lid, width, address, size); },
          .write = [=](std::uint32_t address, ByteSpan data) { return mgmt::write_cpu(lid, width, address, data); },
          .data_in = data_of<CpuAccess>,
          .way = lid,
          .guid = endpoint.guid};
}

Bus i2c_bus(const mgmt::Endpoint& endpoint, mgmt::I2cDevice device) {
  const Lid lid = endpoint.lid;
  return {.device_name = endpoint.name,
          .name = "the I2C device",
          .block_size = 16,
          .read = [=](std::uint32_t address, std::size_t size) { return mgmt::read_i2c(lid, device, address, size); },
          .write = [=](std::uint32_t address, ByteSpan data) { return mgmt::write_i2c(lid, device, address, data); },
          .data_in = data_of<I2cAccess>,
          .has_pages = true,
          .write_time = std::chrono::milliseconds(200),
          .way = lid,
          .guid = endpoint.guid};
}

Bus cr_bus(const Context& context, const Device& device, std::optional<MadClass> via, std::uint64_t end_address,
           std::optional<std::uint32_t> mask) {
  const auto found = find_cr_space(context, device, via);
  const CrSpace space = found.first;
  Bus bus{device.name(context.names),
          "the configuration space",
          space.room(),
          [=](std::uint32_t address, std::size_t size) { return space.read(address, size); },
          [=](std::uint32_t address, ByteSpan data) { return space.write(address, data); },
          [=](const Reply& reply) { return Content(space.data_in(reply).begin(), space.data_in(reply).end()); }};
  bus.way = found.second;
  bus.guid = device.guid();
  if (!mask && end_address <= first_far_address) return bus;
  return by_records(std::move(bus), space, mask.value_or(~0U));
}

}  // namespace ibsh::access
