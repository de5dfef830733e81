#include "commands/devices/device_commands.h"

#include "base/text.h"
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

void for_each_device(Session& session, std::span<const std::string> targets, std::vector<Problem>& problems,
                     const std::function<void(const Device&)>& visit) {
  std::size_t failures = 0;
  for (const std::string& target : targets) {
    try {
      visit(locate(session, target, Purpose::read));
    } catch (const Error& error) {
      const model::Fabric* last = session.last_fabric();
      const bool may_be_hidden = error.kind() == ErrorKind::target && last != nullptr && !last->gaps.empty();
      if ((error.kind() != ErrorKind::timeout && !may_be_hidden) || ++failures == targets.size()) throw;
      problems.push_back({.message = error.what()});
    }
  }
}

void fail_survey(const Result& result, std::string_view subject, bool saw_silence) {
  fail(saw_silence ? ErrorKind::timeout : ErrorKind::status, "no {} could be read{}", subject,
       result.problems.empty() ? "" : "; " + result.problems.back().describe());
}

List narrowed(const List& rows, std::initializer_list<std::string_view> keys) {
  List narrow;
  for (const Value& row : rows) {
    Record record;
    for (const std::string_view key : keys) record.push_back({std::string(key), *row.find(key)});
    narrow.emplace_back(std::move(record));
  }
  return narrow;
}

void report_unsupported(Session& session, Result& result, std::span<const mgmt::Endpoint> devices, bool were_named,
                        std::string_view what) {
  if (devices.empty()) return;
  const std::string message = fmt::format("it has no registers for {}", what);
  if (were_named) {
    for (const mgmt::Endpoint& device : devices) result.problems.push_back({device.guid, device.name, {}, message});
  } else if (devices.size() == 1) {
    session.monitor().warn(fmt::format("{} is left out: {}", devices.front().name, message));
  } else {
    session.monitor().warn(fmt::format("{} and {} are left out: they have no registers for {}", devices.front().name,
                                       counted(devices.size() - 1, "other device"), what));
  }
}

}  // namespace ibsh::commands
