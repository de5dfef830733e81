#pragma once

#include "access/register_catalog.h"
#include "access/transfer.h"
#include "mgmt/registers.h"

namespace ibsh::access {

struct Assignment {
  RegisterField field;
  std::uint64_t value = 0;
};

/// `content` with the values of those assignments whose fields have this role.
Content with(Content content, const std::vector<Assignment>& assignments, RegisterField::Role role);

/// One register of one device, for callers that wait for each answer. Failures name the device.
class DeviceRegister {
 public:
  DeviceRegister(engine::Engine& engine, mgmt::RegisterClient client, std::string device_name, const Register& chosen)
      : engine_(engine), client_(std::move(client)), device_name_(std::move(device_name)), register_(chosen) {}

  Content read(const Content& indexes) const;
  /// Changes the named fields, and returns the register as it reads back. If it `is_blind`, it reads nothing, the other
  /// fields are written as 0, and it returns the device's reply.
  Content write(const std::vector<Assignment>& assignments, bool is_blind) const;

 private:
  mgmt::RegisterReply send(wire::RegisterMethod method, const Content& content) const;
  Content require(const mgmt::RegisterReply& reply) const;

  engine::Engine& engine_;
  mgmt::RegisterClient client_;
  std::string device_name_;
  const Register& register_;
};

}  // namespace ibsh::access
