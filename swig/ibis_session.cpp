#include "swig/ibis_session.h"

#include <fmt/chrono.h>

#include <cerrno>

#include "base/text.h"
#include "commands/output_file.h"
#include "swig/context.h"

namespace ibsh::tcl {
namespace {

void require_initialized(const Context& context, std::string_view remedy) {
  if (context.dialect == Dialect::ibis && !context.ibis.is_initialized) {
    fail(ErrorKind::unbound, "ibis was not yet initialized. please use {} before.", remedy);
  }
}

std::vector<transport::LocalPort> infiniband_ports(Context& context) {
  std::vector<transport::LocalPort> ports;
  for (transport::LocalPort& port : context.session->local_ports()) {
    // Separate SMI and GSI devices are one port to a script.
    if (port.is_infiniband() && std::ranges::count(ports, port.guid, &transport::LocalPort::guid) == 0)
      ports.push_back(std::move(port));
  }
  return ports;
}

std::string_view state_name(wire::PortState state) {
  switch (state) {
    case wire::PortState::down: return "DOWN";
    case wire::PortState::init: return "INIT";
    case wire::PortState::armed: return "ARMED";
    case wire::PortState::active: return "ACTIVE";
    default: return "UNKNOWN";
  }
}

void write_log(IbisState& ibis, std::uint8_t level, std::string_view message) {
  if (!ibis.log.is_open() || (ibis.options.log_flags & level) == 0) return;
  if (message.ends_with('\n')) message.remove_suffix(1);
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  ibis.log << fmt::format("{:%b %d %H:%M:%S} {:#04x} -> {}\n", local, level, printable_lines(message));
  if (ibis.options.force_log_flush) ibis.log.flush();
}

}  // namespace

void require_bound(const Context& context) {
  require_initialized(context, "ibis_init and then ibis_set_port");
  if (context.dialect == Dialect::ibis && !context.ibis.is_bound) {
    fail(ErrorKind::unbound, " ibis was not yet initialized. please use ibis_set_port before.");
  }
}

engine::Engine& bound_engine(Context& context) {
  require_bound(context);
  return context.session->engine();
}

void log_failure(Context& context, const std::string& message) {
  write_log(context.ibis, static_cast<std::uint8_t>(LogLevel::error), message);
}

int ibis_init(Context& context) {
  IbisState& ibis = context.ibis;
  ibis.log = std::ofstream(commands::replaceable(*context.session, ibis.options.log_file, commands::ibis_log_file));
  // The default's folder belongs to another package, and to root: without it there is simply no log.
  if (!ibis.log && ibis.options.log_file != IbisOptions().log_file) {
    fail(ErrorKind::file, "cannot write the log {}: {}", quote(ibis.options.log_file), describe_errno(errno));
  }
  ibis.is_initialized = true;
  return 0;
}

int ibis_exit(Context& context) {
  context.session->close();
  context.ibis.log.close();
  context.ibis.is_initialized = context.ibis.is_bound = false;
  return 0;
}

std::string ibis_get_local_ports_info(Context& context) {
  require_initialized(context, "ibis_init");
  std::vector<std::string> entries;
  for (const transport::LocalPort& port : infiniband_ports(context)) {
    entries.push_back(fmt::format("{{{} 0x{:04X} {} {}}}", to_string(port.guid), port.lid.value_or(Lid{}).value,
                                  state_name(port.state), port.number));
  }
  return join(entries, " ");
}

int ibis_set_port(Context& context, std::uint64_t guid) {
  require_initialized(context, "ibis_init");
  const auto ports = infiniband_ports(context);
  const auto port = std::ranges::find(ports, Guid{guid}, &transport::LocalPort::guid);
  if (port == ports.end()) {
    fail(ErrorKind::no_port, "no local InfiniBand port has the GUID {}; ibis_get_local_ports_info lists them",
         to_string(Guid{guid}));
  }
  context.ibis.is_bound = false;
  context.session->bind(*port);
  context.ibis.is_bound = true;
  context.ibis.port = port->guid;
  return 0;
}

std::uint64_t ibis_get_port(Context& context) {
  const bool has_default =
      context.dialect == Dialect::ibsh && (context.session->is_open() || !infiniband_ports(context).empty());
  return (has_default ? context.session->engine().port().guid : context.ibis.port).value;
}

int ibis_set_transaction_timeout(Context& context, std::uint32_t timeout_ms) {
  const auto limit = static_cast<std::uint32_t>(engine::longest_timeout.count());
  if (timeout_ms == 0 || timeout_ms > limit)
    fail(ErrorKind::value, "timeout_ms: {} is not from 1 to {}", timeout_ms, limit);
  context.session->set_timeout(std::chrono::milliseconds(timeout_ms));
  return 0;
}

int ibis_set_verbosity(Context& context, std::uint8_t level) {
  context.ibis.options.log_flags = level;
  return 0;
}

int ibis_puts(Context& context, std::uint8_t verbosity, const std::string& msg) {
  require_bound(context);
  write_log(context.ibis, verbosity, msg);
  return 0;
}

}  // namespace ibsh::tcl
