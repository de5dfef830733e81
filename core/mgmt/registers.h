#pragma once

#include "engine/task.h"
#include "mgmt/smp.h"
#include "mgmt/vendor.h"
#include "wire/register_access.h"

namespace ibsh::mgmt {

struct RegisterReply {
  engine::Reply mad;  ///< `malformed` if it answered for another register
  wire::RegisterStatus status = wire::RegisterStatus::ok;
  std::vector<std::uint8_t> bytes;
  std::vector<std::uint8_t> refused_bytes;  ///< the register in a refusal, which may give the reason

  bool ok() const { return mad.ok() && status == wire::RegisterStatus::ok; }
  /// The device may or may not have acted.
  bool is_in_doubt() const { return mad.is_in_doubt() || status == wire::RegisterStatus::receipt_acknowledged; }
  /// The device answered that it has no such register, or none at all.
  bool is_unsupported() const;
  /// Nothing was sent, since only an SMP Set could read it, and the port's M_Key is not known to allow one.
  bool lacks_m_key() const;
  /// Fails with the reason unless `ok`: "no reply to MCC".
  void require(std::string_view register_name) const;

  template <class Layout>
  Layout as() const {
    return wire::load<Layout>(bytes);
  }
};

/// The access registers of one device. It tries the transports in turn: class 0x0A with TLVs, class 0x0A in blocks, and
/// last an SMP, which for a read is sent only if it cannot violate an M_Key. It waits out a busy device.
/// A register's layout has an `id` and a `name`.
class RegisterClient {
 public:
  /// `vendor_lid` is for a device that answers class 0x0A; without it there are only SMPs. `has_blocks` is a bit of
  /// its GeneralInfo.
  RegisterClient(engine::Engine& engine, const SmpPath& path, std::optional<Lid> vendor_lid, bool has_blocks = true);

  /// The same device while it works on its flash: a reply may take 30 seconds, and it may be busy for minutes.
  RegisterClient for_update() const;

  /// The most bytes of a register that can travel. A register may be cut to that.
  std::size_t room(wire::RegisterMethod method) const;

  /// `content` is the whole register, with its indexes filled in. A write is sent once.
  engine::Task<RegisterReply> access(std::uint16_t id, wire::RegisterMethod method,
                                     std::vector<std::uint8_t> content) const;

  /// The same for a layout, cut to `size`. It is cut further only if no transport of the device has room for it.
  template <class Layout>
  engine::Task<RegisterReply> access(wire::RegisterMethod method, const Layout& content,
                                     std::size_t size = sizeof(Layout)) const {
    const auto bytes = wire::bytes_of(content).first(size);
    return access_at_least(Layout::id, method, {bytes.begin(), bytes.end()}, 0);
  }

  /// Fails unless it is answered. What did not fit reads as zero.
  template <class Layout>
  engine::Task<Layout> read(Layout indexes) const {
    const RegisterReply reply = co_await access(wire::RegisterMethod::read, indexes);
    reply.require(Layout::name);
    co_return reply.as<Layout>();
  }

 private:
  /// What is known of the device's transports. Copies of a client learn it together.
  struct Known {
    bool has_tlvs = false;
    bool has_blocks = false;
    bool tlvs_worked = false;
    bool blocks_worked = false;
    std::optional<bool> accepts_smp_sets;
  };

  engine::Task<RegisterReply> access_at_least(std::uint16_t id, wire::RegisterMethod method,
                                              std::vector<std::uint8_t> content, std::size_t least_size) const;
  engine::Task<RegisterReply> exchange_tlvs(std::uint16_t id, wire::RegisterMethod method, ByteSpan content,
                                            bool is_by_smp) const;
  engine::Task<RegisterReply> read_blocks(std::uint16_t id, ByteSpan content) const;

  engine::Engine* engine_;
  SmpPath path_;
  Lid vendor_lid_;
  std::shared_ptr<Known> known_;
  bool is_for_update_ = false;
};

}  // namespace ibsh::mgmt
