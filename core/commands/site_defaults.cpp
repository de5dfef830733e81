#include "commands/site_defaults.h"

#include <unistd.h>

#include <cstdlib>

#include "base/number.h"
#include "base/text.h"

namespace ibsh::commands {
namespace {

std::optional<std::string> readable_in_etc(std::string_view name) {
  const char* etc = std::getenv("IBSH_ETC");
  const std::string path = fmt::format("{}/{}", etc != nullptr && *etc != '\0' ? etc : "/etc", name);
  return ::access(path.c_str(), R_OK) == 0 ? std::optional(path) : std::nullopt;
}

/// An empty name, and a port or a timeout of 0, stand for the default.
void apply_site_setting(SessionOptions& options, std::string_view name, std::string_view value) {
  if (name == "ca") {
    options.port.device = value.empty() ? std::nullopt : std::optional<std::string>(value);
  } else if (name == "port") {
    const auto number = parse_number<PortNumber>(value, Radix::c_style);
    options.port.number = number == 0 ? std::nullopt : std::optional(number);
  } else if (name == "timeout") {
    const std::chrono::milliseconds timeout(parse_number<std::uint32_t>(value, Radix::c_style));
    if (timeout.count() > 0)
      options.engine.timeout = std::min<std::chrono::milliseconds>(timeout, engine::longest_timeout);
  } else if (name == "m_key") {
    options.keys.m_key = parse_key(value, Radix::c_style);
  } else if (name == "sa_key") {
    options.sm_key = parse_key(value, Radix::c_style);
  }
}

}  // namespace

SessionOptions parse_ibdiag_conf(const TextFile& file) {
  SessionOptions options;
  file.for_each_line([&](std::string_view line, std::size_t /*number*/) {
    line = trim(line.substr(0, line.find('#')));
    const std::size_t end = std::min(line.find_first_of("= \t"), line.size());
    std::string_view value = line.substr(std::min(line.find_first_not_of("= \t", end), line.size()));
    if (value.size() > 1 && value.starts_with('"') && value.ends_with('"')) value = value.substr(1, value.size() - 2);
    apply_site_setting(options, lowercase(line.substr(0, end)), value);
  });
  return options;
}

SessionOptions site_options() {
  const auto path = readable_in_etc("infiniband-diags/ibdiag.conf");
  return path ? parse_ibdiag_conf(TextFile::read(*path)) : SessionOptions();
}

std::optional<std::string> site_name_map(Monitor& monitor) {
  auto path = readable_in_etc("rdma/ib-node-name-map");
  if (!path) return std::nullopt;
  try {
    const TextFile map = TextFile::read(*path);
    Monitor quiet;
    const model::NodeNames trial(map, quiet);
    // Packages install one that has only comments.
    bool has_entry = false;
    map.for_each_line([&](std::string_view line, std::size_t /*number*/) { has_entry |= !line.starts_with('#'); });
    if (!has_entry) path.reset();
  } catch (const Error& error) {
    monitor.warn(fmt::format("{}; nodes keep their own descriptions", error.what()));
    path.reset();
  }
  return path;
}

}  // namespace ibsh::commands
