#include <charconv>
#include <map>

#include "base/error.h"
#include "base/gzip.h"
#include "base/text.h"
#include "model/files/limits.h"
#include "model/files/snapshot.h"
#include "model/files/snapshot_checks.h"
#include "model/files/snapshot_fields.h"
#include "model/files/snapshot_migration.h"
#include "model/node_names.h"
#include "model/target.h"

namespace ibsh::model {
namespace {

using namespace snapshot;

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

  template <class T>
  static T parsed(std::optional<T> value, std::string_view what, Json json) {
    if (!value) fail_expecting(what, json);
    return *value;
  }
  static void take(Json json, Guid& guid) { guid = parsed(try_parse_guid(text_in(json)), "a GUID", json); }
  static void take(Json json, Topic& topic) { topic = topic_in(json); }

  static void take(Json json, Rare<std::uint8_t> rare) {
    if (!json.is_null()) take(json, rare.number);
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

unsigned version_of(Document& document) {
  const Json format = document.parse(document.members, "format");
  if (!format.is_string() || snapshot::text_in(format) != format_name)
    fail(ErrorKind::file, "it is JSON, but not from `ib snapshot`");
  unsigned found = 0;
  within("version", [&] { Reader::take(document.parse(document.members, "version"), found); });
  if (found < 1 || found > version)
    fail(ErrorKind::file, "it is a snapshot of version {}, and this ibsh reads versions 1 to {}", found, version);
  return found;
}

Fabric parse_fabric(Document& document, Catalog catalog) {
  SizeGuard count;
  for (std::size_t node = 0; node < document.nodes.size(); ++node) count.count_node(0);
  const unsigned saved_version = version_of(document);
  Fabric fabric;
  fields(fabric, [&](std::string_view key, auto& member) {
    const Json json = document.parse(document.members, key);
    within(key, [&] { Reader::take(json, member); });
  });
  SizeGuard size;
  for (const std::string_view piece : document.nodes) {
    const Json node = document.parse(piece);
    within(fmt::format("nodes: {}", fabric.nodes.size()), [&] { Reader::take(node, fabric.nodes.emplace_back()); });
    size.count_node(fabric.nodes.back().ports.size());
  }
  require_consistent(fabric);
  fabric.number_twins();
  within("readings", [&] { read_readings(document, catalog, fabric); });
  migrate(saved_version, document, catalog, fabric);
  // A reading that is named, but whose rows are missing, must not pass as one that found nothing.
  for (const Reading* reading : catalog) {
    if (!fabric.readings.contains(reading->topic)) fabric.topics.erase(reading->topic);
  }
  return fabric;
}

}  // namespace

bool looks_like_snapshot(const TextFile& file) { return trim(file.text()).starts_with('{'); }

Fabric read_snapshot(TextFile file, Catalog catalog) {
  try {
    file.content.erase(0, file.content.size() - file.text().size());
    Document document(std::move(file.content));
    Fabric fabric = parse_fabric(document, catalog);
    NodeNames().apply(fabric);
    return fabric;
  } catch (const Error& error) {
    fail(ErrorKind::file, "{}: {}", file.name, error.what());
  }
}

}  // namespace ibsh::model
