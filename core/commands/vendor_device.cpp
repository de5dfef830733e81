#include "commands/vendor_device.h"

#include "commands/targets.h"
#include "model/lid_owners.h"

namespace ibsh::commands {
namespace {

constexpr const char* no_lid = "it has no LID, and these MADs need one: is an SM running?";

std::string shared(Lid lid) { return fmt::format("another port has its LID {} too", lid.value); }

}  // namespace

mgmt::Endpoint endpoint_of(Session& session, const Device& device) {
  const std::string name = device.name(session.names());
  const PortNumber port = device.given_port ? device.entered_port() : wire::entry_port(device.info);
  const auto lid = assigned_lid(device.end_port_info(port).base_lid);
  if (!lid) fail(ErrorKind::port_down, "{}: {}", name, no_lid);
  // That a shared LID leads to this device now does not say where the next MAD goes.
  const model::Fabric* swept =
      device.smp.is_for_changing() && session.is_sweep_recent() ? session.last_fabric() : nullptr;
  if (swept != nullptr && model::LidOwners(*swept).is_shared(*lid))
    fail(ErrorKind::ambiguous, "{}: {}", name, shared(*lid));
  const mgmt::SmpClient by_lid(session.engine(), *lid, fmt::format("{}, at LID {}", name, lid->value));
  if (by_lid.get<wire::NodeInfo>().node_guid != device.info.node_guid)
    fail(ErrorKind::ambiguous, "{}: {}", name, shared(*lid));
  return {device.guid(), name, device.is_switch(), device.smp.path(), *lid};
}

std::vector<mgmt::Endpoint> named_endpoints(Session& session, std::span<const std::string> words, Purpose purpose,
                                            std::vector<Problem>& problems) {
  std::vector<mgmt::Endpoint> endpoints;
  std::size_t failures = 0;
  const auto targets = expand_targets(session, words, purpose, problems);
  for (const std::string& target : targets) {
    std::optional<Device> device;
    try {
      mgmt::Endpoint endpoint = endpoint_of(session, device.emplace(locate(session, target, purpose)));
      if (std::ranges::count(endpoints, endpoint.guid, &mgmt::Endpoint::guid) == 0)
        endpoints.push_back(std::move(endpoint));
    } catch (const Error& error) {
      const model::Fabric* last = session.last_fabric();
      const bool may_be_hidden = error.kind() == ErrorKind::target && last != nullptr && !last->gaps.empty();
      const bool is_devices_fault =
          error.kind() == ErrorKind::timeout || may_be_hidden || (device && error.kind() != ErrorKind::interrupted);
      if (purpose == Purpose::change || !is_devices_fault || ++failures == targets.size()) throw;
      problems.push_back({.message = error.what()});
    }
  }
  return endpoints;
}

}  // namespace ibsh::commands
