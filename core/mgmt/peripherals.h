#pragma once

// The requests for a device's CPU bus, GPIO pins, mirror, configuration space and vital product data. Each fails,
// before anything is sent, on what its MAD cannot carry.

#include "mgmt/smp.h"
#include "mgmt/vendor.h"
#include "wire/peripherals.h"

namespace ibsh::mgmt {

enum class CpuWidth : std::uint8_t { bits32, bits16, bits8 };

engine::Request read_cpu(Lid lid, CpuWidth width, std::uint32_t address, std::size_t size);
engine::Request write_cpu(Lid lid, CpuWidth width, std::uint32_t address, ByteSpan data);

engine::Request read_gpio(Lid lid);
engine::Request write_gpio(Lid lid, std::uint64_t mask, std::uint64_t data);

engine::Request read_mirror(Lid lid);
engine::Request write_mirror(Lid lid, const wire::Mirror& mirror);

engine::Request read_private_lft_map(Lid lid, bool of_upper_ports);

engine::Request read_vpd(Lid lid, std::uint16_t sequence, wire::VpdRange range);
engine::Request write_vpd(Lid lid, std::uint16_t sequence, wire::VpdRange range, ByteSpan data);

/// One of the three ways to a device's configuration space.
class CrSpace {
 public:
  /// By class 0x0A or 0x09.
  CrSpace(Lid lid, wire::MadClass mad_class) : path_(lid), mad_class_(mad_class) {}
  explicit CrSpace(const SmpPath& path) : path_(path), mad_class_(wire::MadClass::lid_routed_smp) {}

  std::size_t room() const { return wire::cr_space::room(mad_class_); }

  // Consecutive dwords, within 24 bits of address.
  engine::Request read(std::uint32_t address, std::size_t size) const;
  engine::Request write(std::uint32_t address, ByteSpan data) const;
  /// Dwords at any addresses. A Set changes only the bits of each record's mask.
  engine::Request access(wire::Method method, std::span<const wire::cr_space::Record> records) const;

  /// The dwords or records of a good reply.
  ByteSpan data_in(const engine::Reply& reply) const;

 private:
  engine::Request consecutive(wire::Method method, std::uint32_t address, std::size_t size, ByteSpan data) const;
  engine::Request request(wire::Method method, wire::cr_space::Modifier modifier, ByteSpan data) const;

  SmpPath path_;
  wire::MadClass mad_class_;
};

}  // namespace ibsh::mgmt
