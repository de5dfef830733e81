#include "commands/devices/device_commands.h"

#include "commands/vendor_device.h"
#include "mgmt/identity.h"

namespace ibsh::commands {

mgmt::Endpoint register_endpoint(Session& session, const Device& device) {
  try {
    return endpoint_of(session, device);
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::interrupted) throw;
    return {device.guid(), device.name(session.names()), device.is_switch(), device.smp.path(), Lid{0}};
  }
}

engine::Task<mgmt::RegisterClient> registers_at(engine::Engine& engine, const mgmt::Endpoint& endpoint) {
  mgmt::Identity identity;
  if (endpoint.lid.is_unicast()) {
    const engine::Reply reply = co_await ask(engine, mgmt::read_general_info(endpoint.lid));
    if (reply.ok()) identity = mgmt::identity_in(reply.attribute<wire::GeneralInfo>());
  }
  co_return mgmt::registers_of(engine, endpoint.path, endpoint.lid, identity);
}

}  // namespace ibsh::commands
