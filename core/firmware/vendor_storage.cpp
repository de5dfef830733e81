// The two kinds of storage that ibis's MADs reach.

#include "firmware/storage.h"

namespace ibsh::firmware {
namespace {

using namespace wire;
using engine::Reply;
using engine::Task;

void require(const Reply& reply, std::string_view what, std::uint32_t address) {
  if (!reply.ok()) throw Error(reply.error_kind(), reply.describe(fmt::format("{} at {:#x}", what, address)));
}

Ack ack_in(const Reply& reply, std::string_view what, std::uint32_t address) {
  if (reply.is_in_doubt()) return Ack::in_doubt;
  require(reply, what, address);
  return Ack::given;
}

Content first_of(ByteSpan data, std::size_t size) { return {data.begin(), data.first(size).end()}; }

class SectorFlash : public Storage {
 public:
  SectorFlash(engine::Engine& engine, Lid lid, const Geometry& geometry, const Microcode& microcode)
      : engine_(engine), lid_(lid), geometry_(geometry), microcode_(microcode) {}

  std::size_t block_size() const override { return geometry_.block_size; }
  std::uint32_t erase_size() const override { return geometry_.sector_size; }

  Task<> open() override {
    for (unsigned sends = 1;; ++sends) {
      const Reply reply = co_await send_open();
      may_be_open_ = may_be_open_ || reply.ok() || reply.is_in_doubt();
      bank_.reset();
      if (reply.ok()) co_return;
      // A run that was cut off may have left it open.
      if (co_await is_open()) break;
      if (!reply.is_in_doubt() || sends == most_sends)
        throw Error(reply.error_kind(), reply.describe("opening the flash"));
    }
    may_be_open_ = true;
  }

  Task<> close(Closing closing) override {
    for (unsigned sends = 1; may_be_open_; ++sends) {
      const Reply reply = co_await ask(engine_, mgmt::close_flash(lid_, closing == Closing::forced));
      may_be_open_ = !reply.ok();
      if (may_be_open_) may_be_open_ = co_await is_open();
      if (may_be_open_ && (!reply.is_in_doubt() || sends == most_sends))
        throw Error(reply.error_kind(), reply.describe("closing the flash"));
    }
  }

  Task<Content> read(std::uint32_t address, std::size_t size) override {
    const std::uint32_t place = co_await enter_bank(address);
    const Reply reply = co_await ask(engine_, mgmt::read_flash(lid_, place, size));
    require(reply, "the flash read", address);
    co_return first_of(reply.attribute<FlashAccess>().data, size);
  }

  Task<Ack> erase(std::uint32_t address) override {
    const std::uint32_t place = co_await enter_bank(address);
    co_return ack_in(co_await ask(engine_, mgmt::erase_flash(lid_, place)), "the erase", address);
  }

  Task<Ack> write(std::uint32_t address, ByteSpan data) override {
    const std::uint32_t place = co_await enter_bank(address);
    co_return ack_in(co_await ask(engine_, mgmt::write_flash(lid_, place, data)), "the flash write", address);
  }

 private:
  /// The reply to the last piece, or to the first that fails.
  Task<Reply> send_open() {
    for (ByteSpan rest = microcode_.bytes;;) {
      const ByteSpan piece = rest.first(std::min<std::size_t>(rest.size(), geometry_.block_size));
      const auto address = static_cast<std::uint32_t>(microcode_.address + microcode_.bytes.size() - rest.size());
      rest = rest.subspan(piece.size());
      Reply reply = co_await ask(engine_, mgmt::open_flash(lid_, rest.empty(), address, piece));
      if (!reply.ok() || rest.empty()) co_return reply;
    }
  }

  /// No MAD asks this, but a closed flash refuses to change banks.
  Task<bool> is_open() {
    bank_.reset();
    const Reply reply = co_await ask(engine_, mgmt::set_flash_bank(lid_, 0));
    if (reply.outcome != engine::Outcome::bad_status) require(reply, "the choice of the flash bank", 0);
    co_return reply.ok();
  }

  /// Returns the address as the device wants it.
  Task<std::uint32_t> enter_bank(std::uint32_t address) {
    const std::uint32_t bank = address - address % geometry_.bank_size;
    if (bank_ != bank) {
      bank_.reset();
      require(co_await ask(engine_, mgmt::set_flash_bank(lid_, bank)), "the choice of the flash bank", bank);
      bank_ = bank;
    }
    co_return geometry_.is_bank_relative ? address - bank : address;
  }

  engine::Engine& engine_;
  Lid lid_;
  const Geometry& geometry_;
  const Microcode& microcode_;
  std::optional<std::uint32_t> bank_;
  bool may_be_open_ = false;
};

class Eeprom : public Storage {
 public:
  Eeprom(engine::Engine& engine, Lid lid, const Geometry& geometry) : engine_(engine), lid_(lid), geometry_(geometry) {}

  std::size_t block_size() const override { return geometry_.block_size; }
  std::uint32_t erase_size() const override { return geometry_.sector_size; }
  bool needs_erasing() const override { return false; }

  Task<Content> read(std::uint32_t address, std::size_t size) override {
    const Reply reply = co_await ask(engine_, mgmt::read_i2c(lid_, geometry_.eeprom, address, size));
    require(reply, "the I2C read", address);
    co_return first_of(reply.attribute<I2cAccess>().data, size);
  }

  Task<Ack> write(std::uint32_t address, ByteSpan data) override {
    const Reply reply = co_await ask(engine_, mgmt::write_i2c(lid_, geometry_.eeprom, address, data));
    co_await pause(engine_, geometry_.write_time);
    co_return ack_in(reply, "the I2C write", address);
  }

 private:
  engine::Engine& engine_;
  Lid lid_;
  const Geometry& geometry_;
};

}  // namespace

std::unique_ptr<Storage> make_sector_flash(engine::Engine& engine, Lid lid, const Geometry& geometry,
                                           const Microcode& microcode) {
  return std::make_unique<SectorFlash>(engine, lid, geometry, microcode);
}

std::unique_ptr<Storage> make_eeprom(engine::Engine& engine, Lid lid, const Geometry& geometry) {
  return std::make_unique<Eeprom>(engine, lid, geometry);
}

}  // namespace ibsh::firmware
