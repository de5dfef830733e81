#include <bit>

#include "firmware/storage.h"
#include "wire/firmware_registers.h"

namespace ibsh::firmware {
namespace {

using namespace wire;
using engine::Task;

/// What an SMP carries. mstflint moves just this much in-band, from a multiple of it, so every device takes that.
constexpr std::size_t proven_block = 32;

std::size_t in_whole_blocks(std::size_t size) { return (size + proven_block - 1) / proven_block * proven_block; }

class RegisterFlash : public Storage {
 public:
  explicit RegisterFlash(const mgmt::RegisterClient& registers)
      : registers_(registers), patient_(registers.for_update()) {}

  Task<> open() override {
    const mgmt::RegisterReply reply = co_await registers_.access(RegisterMethod::read, Mfpa{});
    if (reply.is_unsupported())
      fail(ErrorKind::refused, "it has no flash registers. An old switch may take -method sector or -method i2c");
    reply.require(Mfpa::name);
    const auto parameters = reply.as<Mfpa>();
    // The last byte of most JEDEC ids is the size's log2, up to 32 MiB; makers differ beyond that.
    if (parameters.capacity >= 0x10 && parameters.capacity <= 0x19) size_ = std::size_t{1} << parameters.capacity;
    const unsigned code = parameters.erase_code & 0x3ffU;
    constexpr unsigned log2_kibibyte = 10;
    erase_size_ = code == 6 || code == 6 + log2_kibibyte ? Mfbe::bulk_size : Mfbe::sector_size;
    has_wide_addresses_ = (parameters.flags & wide_addresses) != 0;
    const std::size_t offered = std::max<std::size_t>(parameters.largest_block, proven_block);
    block_size_ = std::bit_floor(std::min(offered, registers_.room(RegisterMethod::write) - offsetof(Mfba, data)));
    if (block_size_ == proven_block) co_return;
    const mgmt::RegisterReply trial = co_await access(RegisterMethod::read, 0, block_size_, {});
    if (!trial.ok()) block_size_ = proven_block;
  }

  std::optional<std::size_t> size() const override { return size_; }
  std::size_t block_size() const override { return block_size_; }
  std::uint32_t erase_size() const override { return erase_size_; }

  Task<Content> read(std::uint32_t address, std::size_t size) override {
    const std::uint32_t lead = address % proven_block;
    const mgmt::RegisterReply reply =
        co_await access(RegisterMethod::read, address - lead, in_whole_blocks(lead + size), {});
    reply.require(fmt::format("MFBA at {:#x}", address));
    auto data = reply.as<Mfba>().data;
    reverse_dwords(data);
    co_return Content(data.data() + lead, data.data() + lead + size);
  }

  Task<Ack> erase(std::uint32_t address) override {
    const Mfbe order{.flags = flags_for(address), .address = address};
    co_return ack_of(co_await patient_.access(RegisterMethod::write, order), Mfbe::name, address);
  }

  Task<Ack> write(std::uint32_t address, ByteSpan data) override {
    const std::size_t size = in_whole_blocks(data.size());
    co_return ack_of(co_await access(RegisterMethod::write, address, size, data), Mfba::name, address);
  }

 private:
  static Ack ack_of(const mgmt::RegisterReply& reply, std::string_view name, std::uint32_t address) {
    if (reply.is_in_doubt()) return Ack::in_doubt;
    reply.require(fmt::format("{} at {:#x}", name, address));
    return Ack::given;
  }

  std::uint32_t flags_for(std::uint32_t address) const {
    if (address <= all_ones(24)) return 0;
    // The device would drop the top byte, and work on another place.
    if (!has_wide_addresses_) fail(ErrorKind::value, "its flash registers reach only the first 16 MiB");
    return wide_addresses;
  }

  Task<mgmt::RegisterReply> access(RegisterMethod method, std::uint32_t address, std::size_t size,
                                   ByteSpan data) const {
    Mfba block{.flags = flags_for(address), .size = static_cast<std::uint32_t>(size), .address = address};
    // Ones leave a flash as it is.
    if (method == RegisterMethod::write) block.data.fill(0xff);
    store(block.data, 0, data);
    reverse_dwords(block.data);
    return (method == RegisterMethod::write ? patient_ : registers_).access(method, block, offsetof(Mfba, data) + size);
  }

  mgmt::RegisterClient registers_;
  mgmt::RegisterClient patient_;  ///< for changes, which may take seconds
  std::uint32_t erase_size_ = 0;
  std::optional<std::size_t> size_;
  std::size_t block_size_ = 0;
  bool has_wide_addresses_ = false;
};

}  // namespace

std::unique_ptr<Storage> make_register_flash(const mgmt::RegisterClient& registers) {
  return std::make_unique<RegisterFlash>(registers);
}

}  // namespace ibsh::firmware
