// The three ways to a board's flash or EEPROM on which the device checks nothing for its client.

#include <bit>

#include "sim/vendor_agents.h"

namespace ibsh::sim {
namespace {

using namespace wire;

constexpr std::chrono::milliseconds eeprom_write_time{5};
constexpr std::size_t eeprom_page_size = 64;

std::uint16_t access_open_flash(Board& board, FlashCommand command, FlashAccess& access) {
  Memory& flash = board.flash();
  const std::size_t size = access.size;
  const std::size_t address = access.address;
  if (size > access.data.size() || size % 4 != 0 || address % 4 != 0 || !flash.holds(address, size))
    return status::bad_value;
  const auto bank = static_cast<std::uint32_t>(address / board.legacy_bank_size);
  if (command == FlashCommand::set_bank) board.bank = bank;
  if (bank != board.bank || address % board.legacy_bank_size + size > board.legacy_bank_size) return status::bad_value;
  const auto data = std::span(access.data).first(size);
  if (command == FlashCommand::read) flash.read(address, data);
  if (command == FlashCommand::write) board.write(flash, address, data);
  if (command == FlashCommand::erase)
    flash.erase(address - address % board.legacy_sector_size, board.legacy_sector_size);
  return status::ok;
}

RegisterStatus access_block(Board& board, const RegisterAccess& access) {
  constexpr std::size_t smp_block = smp_register_room - offsetof(Mfba, data);
  auto block = access.request<Mfba>();
  const std::size_t size = block.size;
  const std::size_t address = block.address;
  if (size > std::max(board.traits.largest_block, smp_block) || offsetof(Mfba, data) + size > access.bytes.size() ||
      (size | address) % 4 != 0 || !board.flash().holds(address, size)) {
    return RegisterStatus::bad_parameter;
  }
  const auto data = std::span(block.data).first(size);
  if (!access.is_write) board.flash().read(address, data);
  reverse_dwords(data);
  if (!access.is_write) return access.reply(block);
  board.write(board.flash(), address, data);
  return RegisterStatus::ok;
}

RegisterStatus erase_block(Board& board, const RegisterAccess& access) {
  const auto erase = access.request<Mfbe>();
  const std::size_t size = (erase.flags & Mfbe::bulk_flag) != 0 ? Mfbe::bulk_size : Mfbe::sector_size;
  const std::size_t address = erase.address;
  if (!access.is_write) return RegisterStatus::unsupported_method;
  if (address % size != 0 || !board.flash().holds(address, size)) return RegisterStatus::bad_parameter;
  board.flash().erase(address, size);
  return RegisterStatus::ok;
}

}  // namespace

std::uint16_t answer_flash(Board& board, const Arrival& arrival, FlashAccess& access) {
  const auto command = static_cast<FlashCommand>(arrival.attribute_id);
  const bool takes_set =
      command == FlashCommand::set_bank || command == FlashCommand::write || command == FlashCommand::erase;
  if (board.generation != Board::Generation::legacy || arrival.is_set != takes_set)
    return status::unsupported_attribute;
  if (board.is_flash_open == (command == FlashCommand::open)) return status::bad_value;
  if (command == FlashCommand::open || command == FlashCommand::close) {
    board.is_flash_open = command == FlashCommand::open && arrival.modifier != 0;
    board.bank = 0;
    return status::ok;
  }
  return access_open_flash(board, command, access);
}

std::uint16_t answer_i2c(Board& board, const Arrival& arrival, I2cAccess& access) {
  if (board.generation != Board::Generation::legacy) return status::unsupported_attribute;
  const std::size_t address = access.address;
  if (arrival.modifier != static_cast<std::uint32_t>(ExternalPort::i2c1) || access.device != Board::eeprom_address ||
      access.size > eeprom_page_size || !board.eeprom.holds(address, access.size)) {
    return status::bad_value;
  }
  if (arrival.now < board.eeprom_busy_until) return status::busy;
  const auto data = std::span(access.data).first(access.size);
  if (!arrival.is_set) {
    board.eeprom.read(address, data);
    return status::ok;
  }
  // As in a real EEPROM, a write that runs past the end of its page goes on at the page's start.
  const std::size_t page = address - address % eeprom_page_size;
  const std::size_t fitting = std::min(data.size(), page + eeprom_page_size - address);
  board.write(board.eeprom, address, data.first(fitting));
  board.eeprom.write(page, data.subspan(fitting));
  board.eeprom_busy_until = arrival.now + eeprom_write_time;
  return status::ok;
}

RegisterStatus answer_flash_register(Board& board, const RegisterAccess& access) {
  // The low bits choose among flashes, and there is only the first.
  if ((access.request<Be32>() & 0x30U) != 0) return RegisterStatus::bad_parameter;
  if (board.traits.is_secured && access.id != Mfpa::id) return RegisterStatus::unsupported_method;
  if (access.id == Mfba::id) return access_block(board, access);
  if (access.id == Mfbe::id) return erase_block(board, access);
  if (access.is_write) return RegisterStatus::unsupported_method;
  return access.reply(Mfpa{.flags = wide_addresses,
                           .flash_count = 1,
                           .capacity = static_cast<std::uint8_t>(std::countr_zero(board.flash().size())),
                           .memory_type = 0x40,
                           .maker = 0xef,
                           .largest_block = sizeof(Mfba::data),
                           .alignment = 2,
                           .erase_code = 2});
}

}  // namespace ibsh::sim
