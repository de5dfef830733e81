#include <simdjson.h>

#include <charconv>
#include <map>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/gzip.h"
#include "base/text.h"
#include "model/files/limits.h"
#include "model/files/snapshot.h"
#include "model/files/snapshot_checks.h"
#include "model/files/snapshot_fields.h"
#include "model/node_names.h"
#include "model/target.h"

namespace ibsh::model {
namespace {

using namespace snapshot;
using Json = simdjson::dom::element;

[[noreturn]] void fail_expecting(std::string_view what, Json json) {
  if (json.is_null()) fail(ErrorKind::file, "{} is missing", what);
  if (json.is_array() || json.is_object())
    fail(ErrorKind::file, "expected {}, not an {}", what, json.is_array() ? "array" : "object");
  fail(ErrorKind::file, "expected {}, not {}", what,
       quote(json.is_string() ? std::string(json.get_string().value()) : simdjson::minify(json)));
}

std::uint64_t number_in(Json json, std::uint64_t least, std::uint64_t most) {
  std::uint64_t number = 0;
  if (json.get(number) != simdjson::SUCCESS || number < least || number > most)
    fail_expecting(fmt::format("a number from {} to {}", least, most), json);
  return number;
}

std::string_view text_in(Json json) {
  if (!json.is_string()) fail_expecting("text", json);
  return json.get_string().value();
}

Json member_of(Json json, std::string_view key) {
  static simdjson::dom::parser parser;
  static const Json absent = parser.parse(std::string("null")).value();
  if (!json.is_object()) fail_expecting("an object", json);
  Json member;
  return json.at_key(key).get(member) == simdjson::SUCCESS ? member : absent;
}

template <class T>
using ByName = std::map<std::string, T, std::less<>>;

template <class T>
ByName<T> all_names() {
  ByName<T> names;
  for (unsigned number = 0; number <= all_ones(8); ++number) {
    const auto code = static_cast<std::uint8_t>(number);
    if constexpr (std::same_as<T, wire::Speed>) {
      using enum wire::Speed::Field;
      for (const auto field : {base, extended, extended2, mellanox})
        names.emplace(to_string(T{field, code}), T{field, code});
    } else {
      names.emplace(to_string(T{code}), T{code});
    }
  }
  return names;
}

template <class T>
T named_in(Json json, std::string_view what) {
  static const ByName<T> names = all_names<T>();
  const auto found = names.find(text_in(json));
  if (found == names.end()) fail_expecting(what, json);
  return found->second;
}

/// A class, so that the overloads can call each other in any order.
struct Reader {
  static void take_member(Json json, std::string_view key, auto& value) {
    const Json member = member_of(json, key);
    within(key, [&] { take(member, value); });
  }

  static void take(Json json, std::string& text) { text = printable(text_in(json)); }
  static void take(Json json, Lid& lid) {
    lid.value = static_cast<std::uint16_t>(number_in(json, 1, Lid::last_unicast));
  }
  static void take(Json json, Timestamp& time) {
    time = Timestamp(std::chrono::milliseconds(number_in(json, 0, all_ones(43))));
  }

  static void take(Json json, bool& flag) {
    if (!json.is_bool()) fail_expecting("true or false", json);
    flag = json.get_bool().value();
  }

  static void take(Json json, double& number) {
    if (!json.is_number()) fail_expecting("a number", json);
    number = json.get_double().value();
  }

  template <class T>
  static T parsed(std::optional<T> value, std::string_view what, Json json) {
    if (!value) fail_expecting(what, json);
    return *value;
  }
  static void take(Json json, Guid& guid) { guid = parsed(try_parse_guid(text_in(json)), "a GUID", json); }
  static void take(Json json, FirmwareVersion& firmware) {
    firmware = parsed(try_parse_firmware_version(text_in(json)), "a firmware version", json);
  }

  static void take(Json json, DirectedRoute& route) {
    if (!text_in(json).starts_with("dr:")) fail_expecting("a directed route", json);
    route = std::get<DirectedRoute>(Target::parse(text_in(json)).key);
  }

  static void take(Json json, wire::Speed& speed) { speed = named_in<wire::Speed>(json, "a speed"); }

  static void take(Json json, Deflated<Lft> lft) {
    std::vector<std::uint8_t> stream(text_in(json).size() / 2);
    take_hex(json, stream);
    lft.bytes = inflated(stream, Lid::first_multicast);
  }

  static void take(Json json, Raw<std::optional<std::string>> raw) {
    if (json.is_array()) {
      std::vector<std::uint8_t> bytes;
      take(json, bytes);
      raw.text.emplace(bytes.begin(), bytes.end());
    } else if (!json.is_null()) {
      raw.text = text_in(json);
    }
  }

  static void take(Json json, CounterValues& values) {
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

  static void take_hex(Json json, std::span<std::uint8_t> bytes) {
    const std::string_view text = text_in(json);
    if (text.size() != 2 * bytes.size()) fail_expecting(fmt::format("{} hex digits", 2 * bytes.size()), json);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      const char* digits = &text[2 * i];
      if (std::from_chars(digits, digits + 2, bytes[i], 16).ptr != digits + 2) fail_expecting("hex digits", json);
    }
  }

  template <class T>
  static void take(Json json, std::optional<T>& maybe) {
    if (!json.is_null()) take(json, maybe.emplace(T{}));
  }

  template <class T>
  static void take(Json json, std::shared_ptr<const T>& maybe) {
    std::optional<T> value;
    take(json, value);
    if (value) maybe = std::make_shared<T>(std::move(*value));
  }

  template <class Items>
  static void take_list(Json json, Items& items) {
    using Item = std::ranges::range_value_t<Items>;
    if (!json.is_array()) fail_expecting("an array", json);
    const std::size_t most = std::same_as<Item, Port> ? 256 : all_ones(20);
    const simdjson::dom::array array = json.get_array().value();
    if (array.size() > most) fail(ErrorKind::file, "{} entries are more than the {} there can be", array.size(), most);
    items.clear();
    if constexpr (requires { items.reserve(0); }) items.reserve(array.size());
    std::size_t place = 0;
    for (const Json each : array) {
      Item item{};
      within(std::to_string(place++), [&] { take(each, item); });
      items.insert(items.end(), std::move(item));
    }
  }

  template <class T>
  static void take(Json json, T& value) {
    if constexpr (std::integral<T>) {
      value = static_cast<T>(number_in(json, 0, std::numeric_limits<T>::max()));
    } else if constexpr (Packed<T>) {
      take_hex(json, wire::writable_bytes_of(value));
    } else if constexpr (Named<T>) {
      value = named_in<T>(json, "a name that this ibsh knows");
    } else if constexpr (std::ranges::range<T>) {
      take_list(json, value);
    } else {
      fields(value, [&](std::string_view key, auto& member) { take_member(json, key, member); });
    }
  }
};

/// The fast parser does not tell where it stopped.
[[noreturn]] void fail_syntax(std::string_view text) {
  try {
    std::ignore = nlohmann::json::parse(text, [](auto&&...) { return false; });
  } catch (const nlohmann::json::parse_error& error) {
    if (error.byte > text.size()) fail(ErrorKind::file, "it ends too early; is it cut short?");
    fail(ErrorKind::file, "it is no valid JSON at line {}", std::ranges::count(text.substr(0, error.byte), '\n') + 1);
  } catch (const nlohmann::json::out_of_range&) {
    fail(ErrorKind::file, "it has a number that is too large");
  }
  fail(ErrorKind::file, "it has a number that is too large for 64 bits");
}

Fabric parse_fabric(std::string_view text) {
  const Pieces pieces = take_apart(text);
  simdjson::dom::parser parser;
  const auto parse = [&](std::string_view piece) {
    Json json;
    if (parser.parse(piece.data(), piece.size()).get(json) != simdjson::SUCCESS) fail_syntax(text);
    return json;
  };
  const Json frame = parse(pieces.frame);
  const Json format = member_of(frame, "format");
  if (!format.is_string() || text_in(format) != format_name)
    fail(ErrorKind::file, "it is JSON, but not from `ib snapshot`");
  unsigned found = 0;
  Reader::take_member(frame, "version", found);
  if (found != version)
    fail(ErrorKind::file, "it is a snapshot of version {}, and this ibsh reads version {}", found, version);
  Fabric fabric;
  Reader::take(frame, fabric);
  SizeGuard size;
  for (const std::string_view piece : pieces.nodes) {
    const Json node = parse(piece);
    within(fmt::format("nodes: {}", fabric.nodes.size()), [&] { Reader::take(node, fabric.nodes.emplace_back()); });
    size.count_node(fabric.nodes.back().ports.size());
  }
  return fabric;
}

}  // namespace

bool looks_like_snapshot(const TextFile& file) { return trim(file.text()).starts_with('{'); }

Fabric read_snapshot(const TextFile& file) {
  try {
    Fabric fabric = parse_fabric(file.text());
    require_consistent(fabric);
    NodeNames().apply(fabric);
    return fabric;
  } catch (const Error& error) {
    fail(ErrorKind::file, "{}: {}", file.name, error.what());
  }
}

}  // namespace ibsh::model
