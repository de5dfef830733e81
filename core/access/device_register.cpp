#include "access/device_register.h"

#include "base/error.h"

namespace ibsh::access {

Content with(Content content, const std::vector<Assignment>& assignments, RegisterField::Role role) {
  for (const auto& [field, value] : assignments) {
    if (field.role == role) field.bits.set(content, value);
  }
  return content;
}

mgmt::RegisterReply DeviceRegister::send(wire::RegisterMethod method, const Content& content) const {
  return within(device_name_, [&] {
    return run_one(engine_, client_.access(register_.id, method, content), "waiting for the device");
  });
}

Content DeviceRegister::require(const mgmt::RegisterReply& reply) const {
  within(device_name_, [&] { reply.require(register_.name); });
  return reply.bytes;
}

Content DeviceRegister::read(const Content& indexes) const {
  return require(send(wire::RegisterMethod::read, indexes));
}

Content DeviceRegister::write(const std::vector<Assignment>& assignments, bool is_blind) const {
  const Content indexes = with(Content(register_.size), assignments, RegisterField::Role::index);
  // A reply need not repeat the indexes.
  const Content base = is_blind ? indexes : with(read(indexes), assignments, RegisterField::Role::index);
  const mgmt::RegisterReply reply =
      send(wire::RegisterMethod::write, with(base, assignments, RegisterField::Role::setting));
  if (reply.is_in_doubt() && is_blind)
    fail(ErrorKind::timeout, "{}: no good reply to {}, so the outcome is unknown", device_name_, register_.name);
  if (!reply.is_in_doubt()) require(reply);
  if (is_blind) return reply.bytes;

  const std::string_view fate = reply.ok() ? "was acknowledged" : "got no good reply";
  return within(fmt::format("the write {}, and reading back did not confirm it", fate), [&] {
    Content now = read(indexes);
    for (const auto& [field, value] : assignments) {
      if (field.role == RegisterField::Role::setting && field.bits.get(now) != value)
        fail(ErrorKind::not_applied, "{} of {} is {}, not {}", field.name, device_name_, field.bits.get(now), value);
    }
    return now;
  });
}

}  // namespace ibsh::access
