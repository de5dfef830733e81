#pragma once

// The parts of `bus_commands` and `health_commands`.

#include "commands/command.h"
#include "mgmt/endpoint.h"
#include "mgmt/registers.h"

namespace ibsh::commands {

std::vector<Command> pin_commands();
std::vector<Command> register_commands();
Command cable_command();

struct Device;

/// Like `endpoint_of`, but a device without a LID of its own gets LID 0: SMPs still reach its shorter registers.
mgmt::Endpoint register_endpoint(Session& session, const Device& device);
/// By every transport that the device offers; by SMPs alone if it does not say.
engine::Task<mgmt::RegisterClient> registers_at(engine::Engine& engine, const mgmt::Endpoint& endpoint);

/// Visits each target. A mistyped one stops the command; one that is silent adds to `problems`.
void for_each_device(Session& session, std::span<const std::string> targets, std::vector<Problem>& problems,
                     const std::function<void(const Device&)>& visit);

/// For when nothing at all was learnt. It gives the last of the problems as the reason.
[[noreturn]] void fail_survey(const Result& result, std::string_view subject, bool saw_silence);
/// The rows with only these keys, for a table that fits a screen.
List narrowed(const List& rows, std::initializer_list<std::string_view> keys);

/// A device has nothing to show. That is a problem if it was asked for by name, and otherwise only a warning.
void report_unsupported(Session& session, Result& result, std::span<const mgmt::Endpoint> devices, bool were_named,
                        std::string_view what);

}  // namespace ibsh::commands
