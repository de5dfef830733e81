#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"
#include "model/node_names.h"
#include "model/snapshot.h"
#include "model/snapshot_checks.h"
#include "model/snapshot_fields.h"
#include "model/target.h"

namespace ibsh::model {
namespace {

using namespace snapshot;
using Json = nlohmann::json;

[[noreturn]] void fail_expecting(std::string_view what, const Json& json) {
  if (json.is_null()) fail(ErrorKind::file, "{} is missing", what);
  fail(ErrorKind::file, "expected {}, not {}", what,
       json.is_structured() ? fmt::format("an {}", json.type_name())
                            : quote(json.is_string() ? json.get<std::string>() : json.dump()));
}

std::uint64_t number_in(const Json& json, std::uint64_t least, std::uint64_t most) {
  if (!json.is_number_unsigned() || json < least || json > most)
    fail_expecting(fmt::format("a number from {} to {}", least, most), json);
  return json;
}

const std::string& text_in(const Json& json) {
  if (!json.is_string()) fail_expecting("text", json);
  return json.get_ref<const std::string&>();
}

const Json& member_of(const Json& json, std::string_view key) {
  static const Json absent;
  if (!json.is_object()) fail_expecting("an object", json);
  const auto found = json.find(key);
  return found == json.end() ? absent : *found;
}

/// A class, so that the overloads can call each other in any order.
struct Reader {
  static void take_member(const Json& json, std::string_view key, auto& value) {
    const Json& member = member_of(json, key);
    within(key, [&] { take(member, value); });
  }

  static void take(const Json& json, std::string& text) { text = printable(text_in(json)); }
  static void take(const Json& json, Lid& lid) {
    lid.value = static_cast<std::uint16_t>(number_in(json, 1, Lid::last_unicast));
  }
  static void take(const Json& json, Timestamp& time) {
    time = Timestamp(std::chrono::milliseconds(number_in(json, 0, all_ones(43))));
  }

  static void take(const Json& json, bool& flag) {
    if (!json.is_boolean()) fail_expecting("true or false", json);
    flag = json;
  }

  static void take(const Json& json, double& number) {
    if (!json.is_number()) fail_expecting("a number", json);
    number = json;
  }

  template <class T>
  static T parsed(std::optional<T> value, std::string_view what, const Json& json) {
    if (!value) fail_expecting(what, json);
    return *value;
  }
  static void take(const Json& json, Guid& guid) { guid = parsed(try_parse_guid(text_in(json)), "a GUID", json); }
  static void take(const Json& json, FirmwareVersion& firmware) {
    firmware = parsed(try_parse_firmware_version(text_in(json)), "a firmware version", json);
  }

  static void take(const Json& json, DirectedRoute& route) {
    if (!text_in(json).starts_with("dr:")) fail_expecting("a directed route", json);
    route = std::get<DirectedRoute>(Target::parse(text_in(json)).key);
  }

  static void take(const Json& json, wire::Speed& speed) {
    using enum wire::Speed::Field;
    for (unsigned code = 0; code <= all_ones(8); ++code) {
      for (const auto field : {base, extended, extended2, mellanox}) {
        speed = {field, static_cast<std::uint8_t>(code)};
        if (to_string(speed) == text_in(json)) return;
      }
    }
    fail_expecting("a speed", json);
  }

  static void take(const Json& json, Raw<std::optional<std::string>> raw) {
    if (json.is_array()) {
      std::vector<std::uint8_t> bytes;
      take(json, bytes);
      raw.text.emplace(bytes.begin(), bytes.end());
    } else if (!json.is_null()) {
      raw.text = text_in(json);
    }
  }

  static void take(const Json& json, CounterValues& values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::optional<std::uint64_t> count;
      take_member(json, wire::counters()[i].name, count);
      if (count) values[i] = {*count};
    }
    std::vector<std::string> saturated;
    take_member(json, "saturated", saturated);
    for (const std::string& name : saturated) {
      auto& value = values[wire::counter_index(name)];
      if (!value) fail(ErrorKind::file, "{} is saturated, but has no value", name);
      value->saturated = true;
    }
  }

  static void take_hex(const Json& json, std::span<std::uint8_t> bytes) {
    const std::string_view text = text_in(json);
    if (text.size() != 2 * bytes.size()) fail_expecting(fmt::format("{} hex digits", 2 * bytes.size()), json);
    for (std::size_t i = 0; i < bytes.size(); ++i)
      bytes[i] = parse_number<std::uint8_t>(text.substr(2 * i, 2), Radix::hex);
  }

  template <class T>
  static void take(const Json& json, std::optional<T>& maybe) {
    if (!json.is_null()) take(json, maybe.emplace(T{}));
  }

  template <class T>
  static void take(const Json& json, std::shared_ptr<const T>& maybe) {
    std::optional<T> value;
    take(json, value);
    if (value) maybe = std::make_shared<T>(std::move(*value));
  }

  template <class Items>
  static void take_list(const Json& json, Items& items) {
    using Item = typename Items::value_type;
    if (!json.is_array()) fail_expecting("an array", json);
    const std::size_t most = std::same_as<Item, Port> ? 256 : all_ones(20);
    if (json.size() > most) fail(ErrorKind::file, "{} entries are more than the {} there can be", json.size(), most);
    for (std::size_t i = 0; i < json.size(); ++i) {
      Item item{};
      within(std::to_string(i), [&] { take(json[i], item); });
      items.insert(items.end(), std::move(item));
    }
  }

  template <class T>
  static void take(const Json& json, T& value) {
    if constexpr (std::integral<T>) {
      value = static_cast<T>(number_in(json, 0, std::numeric_limits<T>::max()));
    } else if constexpr (Packed<T>) {
      take_hex(json, wire::writable_bytes_of(value));
    } else if constexpr (Named<T>) {
      for (unsigned code = 0; code <= all_ones(8); ++code) {
        value = T{static_cast<std::uint8_t>(code)};
        if (to_string(value) == text_in(json)) return;
      }
      fail_expecting("a name that this ibsh knows", json);
    } else if constexpr (std::ranges::range<T>) {
      take_list(json, value);
    } else {
      fields(value, [&](std::string_view key, auto& member) { take_member(json, key, member); });
    }
  }
};

Json parse(std::string_view text) {
  require_plausible_size(text);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    if (error.byte > text.size()) fail(ErrorKind::file, "it ends too early; is it cut short?");
    fail(ErrorKind::file, "it is no valid JSON at line {}", std::ranges::count(text.substr(0, error.byte), '\n') + 1);
  } catch (const Json::out_of_range&) {
    fail(ErrorKind::file, "it has a number that is too large");
  }
}

}  // namespace

bool looks_like_snapshot(const TextFile& file) { return trim(file.text()).starts_with('{'); }

Fabric read_snapshot(const TextFile& file) {
  try {
    const Json json = parse(file.text());
    if (member_of(json, "format") != format_name) fail(ErrorKind::file, "it is JSON, but not from `ib snapshot`");
    unsigned found = 0;
    Reader::take_member(json, "version", found);
    if (found != version)
      fail(ErrorKind::file, "it is a snapshot of version {}, and this ibsh reads version {}", found, version);
    Fabric fabric;
    Reader::take(json, fabric);
    require_consistent(fabric);
    NodeNames().apply(fabric);
    return fabric;
  } catch (const Error& error) {
    fail(ErrorKind::file, "{}: {}", file.name, error.what());
  }
}

}  // namespace ibsh::model
