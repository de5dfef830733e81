#include "host/sysfs.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <filesystem>

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"
#include "base/text_file.h"

namespace ibsh::host {
namespace {

using Path = std::filesystem::path;

bool is_folder(const Path& path) {
  std::error_code ignored;
  return is_directory(path, ignored);
}

bool is_missing(const Path& path) {
  std::error_code ignored;
  return symlink_status(path, ignored).type() == std::filesystem::file_type::not_found;
}

/// "4: ACTIVE": the number decides, since kernels spell the names differently.
template <class State>
State parse_state(std::string_view text) {
  return static_cast<State>(parse_in_range(text.substr(0, text.find(':')), 0, 15));
}

/// "2.5 Gb/sec (1X SDR)". A port with an empty cage may say "0 GB/sec", and has no rate.
std::optional<double> parse_gigabits(std::string_view text) {
  double number = 0;
  const auto [unit, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view rest = trim(text.substr(static_cast<std::size_t>(unit - text.data())));
  if (error == std::errc{} && number == 0) return std::nullopt;
  if (error != std::errc{} || !std::isfinite(number) || !rest.starts_with("Gb/sec"))
    fail(ErrorKind::value, "{} is no rate in Gb/sec", quote(text));
  return number;
}

/// A width or speed that is newer than this program stays unknown.
wire::Rate rate_named_in(std::string_view text) {
  wire::Rate rate;
  const std::size_t open = text.find('(');
  if (open == std::string_view::npos) return rate;
  for (const std::string_view word : split(text.substr(open + 1, text.find(')') - open - 1), ' ')) {
    for (const auto& [name, width] : wire::widths) {
      if (equal_ignoring_case(word, name)) rate.width = width;
    }
    for (const auto& [name, speed] : wire::speeds) {
      if (word == name) rate.speed = speed;
    }
  }
  return rate;
}

Guid parse_guid(std::string_view text) {
  const auto guid = try_parse_guid(text);
  if (!guid) fail(ErrorKind::value, "{} is no GUID", quote(text));
  return *guid;
}

class SysfsReader {
 public:
  Host read(const Path& folder) && {
    for (const std::string& name : entries(folder)) {
      if (!is_missing(folder / name / "ports") || !is_missing(folder / name / "fw_ver"))
        host_.devices.push_back(read_device(folder / name));
    }
    return std::move(host_);
  }

 private:
  /// The names in a folder, with their numbers in numeric order.
  std::vector<std::string> entries(const Path& folder) {
    std::vector<std::string> names;
    if (is_missing(folder)) return names;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
      names.push_back(entry->path().filename());
    if (error) host_.failures.push_back(fmt::format("cannot list {}: {}", printable(folder.string()), error.message()));
    std::ranges::sort(names, [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
    return names;
  }

  template <class Parse>
  auto value(const Path& path, Parse parse) -> std::optional<decltype(parse(""))> {
    // Drivers differ in the files that they offer.
    if (is_missing(path)) return std::nullopt;
    try {
      const TextFile file = TextFile::read(path);
      const std::string_view text = trim(file.content);
      // A virtual function has no PMA, and each of its counters says so.
      if (text.empty() || text.starts_with("N/A")) return std::nullopt;
      return within(file.name, [&] { return parse(text); });
    } catch (const Error& error) {
      host_.failures.emplace_back(error.what());
      return std::nullopt;
    }
  }

  Device read_device(const Path& folder) {
    Device device{printable(folder.filename().string()), value(folder / "node_guid", parse_guid),
                  value(folder / "board_id", printable), value(folder / "fw_ver", printable),
                  value(folder / "hca_type", printable)};
    for (const std::string& name : entries(folder / "ports")) {
      const auto number = try_parse_number(name);
      if (number && *number <= all_ones(8))
        device.ports.push_back(read_port(folder / "ports" / name, static_cast<PortNumber>(*number)));
    }
    return device;
  }

  Port read_port(const Path& folder, PortNumber number) {
    Port port{number, value(folder / "state", parse_state<wire::PortState>),
              value(folder / "phys_state", parse_state<wire::PhysState>)};
    const std::size_t earlier_failures = host_.failures.size();
    const auto gigabits = value(folder / "rate", [&](std::string_view text) {
      port.rate = rate_named_in(text);
      return parse_gigabits(text);
    });
    port.gigabits_per_second = gigabits.value_or(std::nullopt);
    // Without a link there is no rate to lose, and some drivers refuse the read.
    if (port.state == wire::PortState::down) host_.failures.resize(earlier_failures);
    port.link_layer = value(folder / "link_layer", printable);
    const auto lid = value(folder / "lid", [](std::string_view text) { return parse_number<std::uint32_t>(text); });
    // Omni-Path's LIDs have 24 bits.
    if (lid && *lid <= Lid::permissive) port.lid = assigned_lid(static_cast<std::uint16_t>(*lid));
    for (std::size_t group = 0; group < counter_groups.size(); ++group) {
      for (const std::string& name : entries(folder / counter_groups[group])) {
        port.counters[group][printable(name)] = value(folder / counter_groups[group] / name, [](std::string_view text) {
          return parse_number<std::uint64_t>(text);
        });
      }
    }
    return port;
  }

  Host host_;
};

}  // namespace

Host read_sysfs(const std::string& root) {
  if (!is_folder(root)) fail(ErrorKind::file, "{} is no folder", quote(root));
  Path folder = root;
  for (const char* below : {"sys", "class", "infiniband"}) {
    if (is_folder(folder / below)) folder /= below;
  }
  Host host = SysfsReader().read(folder);
  if (!host.devices.empty()) return host;
  if (!host.failures.empty()) fail(ErrorKind::file, "{}", host.failures.front());
  if (root == "/") fail(ErrorKind::no_port, "there is no device in /sys/class/infiniband: is its driver loaded?");
  fail(ErrorKind::no_port, "{} holds no device: give a folder that stands for /, /sys or /sys/class/infiniband",
       quote(root));
}

}  // namespace ibsh::host
