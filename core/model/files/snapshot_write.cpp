#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <utility>

#include "base/gzip.h"
#include "base/text.h"
#include "model/files/snapshot.h"
#include "model/files/snapshot_fields.h"

namespace ibsh::model {
namespace {

using namespace snapshot;
using Sink = std::function<void(std::string_view)>;

/// It writes text as it goes: a tree of a large fabric would take ten times the memory.
class Writer {
 public:
  explicit Writer(const Sink& sink) : sink_(sink) {}

  void write(const Fabric& fabric) {
    print(R"({{"format":"{}","version":{})", format_name, version);
    fields(fabric, [this](std::string_view key, const auto& value) { this->put_member(key, value); });
    put_member("nodes", fabric.nodes);
    out_ += R"(,"readings":[)";
    for (const auto& entry : fabric.readings) put_samples(*entry.second);
    sink_(out_ += "]}\n");
  }

 private:
  template <class... Args>
  void print(fmt::format_string<Args...> format, Args&&... args) {
    fmt::format_to(std::back_inserter(out_), format, std::forward<Args>(args)...);
  }

  void separate() {
    if (out_.back() != '{' && out_.back() != '[') out_ += ',';
  }

  void put_member(std::string_view key, const auto& value) {
    separate();
    print(R"("{}":)", key);
    put(value);
  }

  void put_member(std::string_view key, Rare<const std::uint8_t> rare) {
    if (rare.number != 0) put_member(key, rare.number);
  }

  void put_member(std::string_view key, const std::optional<std::vector<RouteLevel>>& levels) {
    if (levels) put_member(key, *levels);
  }

  void start_line() {
    if (out_.size() > piece_size) {
      sink_(out_);
      out_.clear();
    }
    out_ += '\n';
  }

  void put_key(const PortKey& key) { print(R"(["{}",{},{},{})", to_string(key.node), key.port, key.plane, key.twin); }

  void put_samples(const Samples& samples) {
    std::vector<const Field*> saved;
    std::vector<std::string> names;
    for (const Field& field : samples.reading().fields) {
      if (!field.set) continue;
      saved.push_back(&field);
      names.emplace_back(field.name);
    }
    separate();
    start_line();
    print(R"({{"name":"{}")", samples.reading().topic.name());
    put_member("fields", names);
    out_ += R"(,"unsupported":[)";
    for (const PortKey& key : samples.unsupported) {
      separate();
      put_key(key);
      out_ += ']';
    }
    out_ += R"(],"rows":[)";
    for (std::size_t place = 0; place < samples.keys().size(); ++place) {
      separate();
      start_line();
      put_key(samples.keys()[place]);
      for (const Field* field : saved) {
        out_ += ',';
        put(field->get(samples.row(place)));
      }
      out_ += ']';
    }
    out_ += "]}";
  }

  void put(const Value& value) {
    if (const auto* count = value.as<std::uint64_t>()) return put(*count);
    if (const auto* number = value.as<double>()) return put(*number);
    if (const auto* text = value.as<std::string>()) return put(*text);
    if (const auto* flag = value.as<bool>()) return put(*flag);
    if (const auto* list = value.as<List>()) return put(*list);
    out_ += "null";
  }

  void put(const std::string& text) { out_ += nlohmann::json(printable(text)).dump(); }
  void put(double number) { out_ += nlohmann::json(number).dump(); }
  void put(Lid lid) { put(lid.value); }
  void put(Timestamp time) { print("{}", time.time_since_epoch().count()); }
  void put_hex(std::span<const std::uint8_t> bytes) { print(R"("{:02x}")", fmt::join(bytes, "")); }

  void put(Raw<const std::optional<std::string>> raw) {
    if (!raw.text || printable(*raw.text) == *raw.text) {
      put(raw.text);
      return;
    }
    put(std::vector<std::uint8_t>(raw.text->begin(), raw.text->end()));
  }

  void put(Deflated<const Lft> lft) { put_hex(deflated(lft.bytes)); }

  void put(wire::PortInfo info) {
    info.m_key = 0;
    put_hex(bytes_of(info));
  }

  template <class T>
  void put(const T& value) {
    if constexpr (std::integral<T>) {
      print("{}", value);
    } else if constexpr (Packed<T>) {
      put_hex(value);
    } else if constexpr (requires { to_string(value); }) {
      put(to_string(value));
    } else if constexpr (requires { *value; }) {
      if (value) return put(*value);
      out_ += "null";
    } else if constexpr (std::ranges::range<T>) {
      put_list(value);
    } else {
      out_ += '{';
      fields(value, [this](std::string_view key, const auto& member) { this->put_member(key, member); });
      out_ += '}';
    }
  }

  template <class Items>
  void put_list(const Items& items) {
    using Item = std::ranges::range_value_t<Items>;
    out_ += '[';
    for (const Item& item : items) {
      separate();
      // A line for each, so that grep and diff are of use.
      if (std::same_as<Item, Node> || std::same_as<Item, Port>) start_line();
      put(item);
    }
    out_ += ']';
  }

  static constexpr std::size_t piece_size = 1U << 20U;

  const Sink& sink_;
  std::string out_;
};

}  // namespace

void write_snapshot(const Fabric& fabric, const Sink& sink) { Writer(sink).write(fabric); }

}  // namespace ibsh::model
