#pragma once

// The agents behind Mellanox's MADs. No real device was observed: beyond the layouts, how they behave is invented.

#include "sim/agents.h"
#include "wire/register_access.h"

namespace ibsh::sim {

/// Classes 0x05, 0x09 and 0x0A, and the SMPs from 0xFF00 on but for MlnxExtPortInfo.
bool is_vendor_mad(const wire::MadHeader& header);
std::uint16_t answer_vendor(Network& network, const Arrival& arrival, wire::Mad& mad);

// The parts of `answer_vendor`.
std::uint16_t answer_flash(Board& board, const Arrival& arrival, wire::FlashAccess& access);
std::uint16_t answer_i2c(Board& board, const Arrival& arrival, wire::I2cAccess& access);
/// Registers behind TLVs; `data` is the data of an SMP or of a vendor MAD.
std::uint16_t answer_register_tlvs(Device& device, const Arrival& arrival, std::span<std::uint8_t> data);
std::uint16_t answer_register_block(Device& device, const Arrival& arrival, wire::RegisterBlock& block);
/// Whatever no other part answers.
std::uint16_t answer_peripheral(Device& device, const Arrival& arrival, wire::Mad& mad);

/// One access to a register, which may have been cut short.
struct RegisterAccess {
  std::uint16_t id = 0;
  bool is_write = false;
  std::span<std::uint8_t> bytes;
  transport::Time now{};

  template <class Layout>
  Layout request() const {
    return wire::load<Layout>(bytes);
  }

  template <class Layout>
  wire::RegisterStatus reply(const Layout& layout) const {
    wire::store(bytes, 0, wire::bytes_of(layout));
    return wire::RegisterStatus::ok;
  }
};

wire::RegisterStatus answer_update_register(Board& board, const RegisterAccess& access);
wire::RegisterStatus answer_flash_register(Board& board, const RegisterAccess& access);
/// Whatever no other part answers.
wire::RegisterStatus answer_environment_register(Device& device, const RegisterAccess& access);
/// The registers that `answer_environment_register` has on this device.
std::vector<std::uint16_t> environment_registers(const Device& device);

}  // namespace ibsh::sim
