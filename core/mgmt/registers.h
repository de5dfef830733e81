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

  bool ok() const { return mad.ok() && status == wire::RegisterStatus::ok; }
  /// The device may or may not have acted.
  bool is_in_doubt() const { return mad.is_in_doubt() || status == wire::RegisterStatus::receipt_acknowledged; }
  /// The device answered that it has no such register, or none at all.
  bool is_unsupported() const;
  /// Fails with the reason unless `ok`: "no reply to MCC".
  void require(std::string_view register_name) const;

  template <class Layout>
  Layout as() const {
    return wire::load<Layout>(bytes);
  }
};

/// The access registers of one device, each over the first transport that it fits. It waits out a busy device.
/// A register's layout has an `id` and a `name`.
class RegisterClient {
 public:
  /// `vendor_lid` is for a device whose GeneralInfo offers register access; without it there are only SMPs.
  RegisterClient(engine::Engine& engine, const SmpPath& path, std::optional<Lid> vendor_lid)
      : engine_(&engine), path_(path), vendor_lid_(vendor_lid) {}

  /// The most bytes of a register that can travel. A register may be cut to that.
  std::size_t room(wire::RegisterMethod method) const;

  /// `content` is the whole register, with its indexes filled in. A write is sent once.
  engine::Task<RegisterReply> access(std::uint16_t id, wire::RegisterMethod method,
                                     std::vector<std::uint8_t> content) const;

  /// The same for a layout, cut to `size` and to the room that there is.
  template <class Layout>
  engine::Task<RegisterReply> access(wire::RegisterMethod method, const Layout& content,
                                     std::size_t size = sizeof(Layout)) const {
    const auto bytes = wire::bytes_of(content).first(std::min(size, room(method)));
    return access(Layout::id, method, {bytes.begin(), bytes.end()});
  }

  /// Fails unless it is answered. What did not fit reads as zero.
  template <class Layout>
  engine::Task<Layout> read(Layout indexes) const {
    const RegisterReply reply = co_await access(wire::RegisterMethod::read, indexes);
    reply.require(Layout::name);
    co_return reply.as<Layout>();
  }

 private:
  engine::Request tlv_request(std::uint16_t id, wire::RegisterMethod method, ByteSpan content) const;
  engine::Task<RegisterReply> read_blocks(std::uint16_t id, ByteSpan content) const;

  engine::Engine* engine_;
  SmpPath path_;
  std::optional<Lid> vendor_lid_;
};

}  // namespace ibsh::mgmt
