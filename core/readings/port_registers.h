#pragma once

// How the readings of ports name a port to the chip, and read a page of its registers.

#include "readings/device.h"
#include "wire/phy_registers.h"

namespace ibsh::readings {

/// Runs `read_port` on each of the device's ports. A failure at one does not stop the others.
engine::Task<> read_each_port(Device& device, engine::Task<> (*read_port)(Device&, PortNumber));

/// Whether the device has said that it has no such register.
bool lacks_register(Device& device, std::uint16_t id);
void note_lack(Device& device, std::uint16_t id);

/// The chip's own number for a port, which can take a MAD for each port of a switch. None if it has none.
engine::Task<std::optional<unsigned>> local_port_of(Device& device, PortNumber port);
/// The cheapest sure way to name a port in PPCNT, PDDR and PPHCR.
engine::Task<std::optional<wire::LocalPortIndex>> index_of(Device& device, PortNumber port);

/// At least `size` bytes of one page; none if the device lacks it. Fails if the reply is not that page.
engine::Task<std::optional<wire::Pddr>> read_page_bytes(Device& device, PortNumber port, std::uint16_t id,
                                                        wire::PageHead selector, std::size_t size);

template <class Page>
engine::Task<std::optional<Page>> read_page(Device& device, PortNumber port) {
  const auto bytes = co_await read_page_bytes(device, port, Page::Register::id, Page::selector, sizeof(Page));
  co_return bytes ? std::optional(wire::recast<Page>(*bytes)) : std::nullopt;
}

/// A counter of all ones has no meaning: it is stuck, or was never filled in.
template <class Host>
std::optional<Host> unless_all_ones(wire::BigEndian<Host> count) {
  return count.value() == std::numeric_limits<Host>::max() ? std::nullopt : std::optional(count.value());
}

/// None unless it is a time that a device can have run.
std::optional<double> seconds_in(wire::Be64 milliseconds);

}  // namespace ibsh::readings
