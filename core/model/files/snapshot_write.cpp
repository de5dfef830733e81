#include <fmt/format.h>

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
    sink_(out_ += "}\n");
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

  void put(const CounterValues& values) {
    out_ += '{';
    std::vector<std::string> saturated;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::string_view name = wire::counters()[i].name;
      put_member(name, values[i] ? std::optional(values[i]->count) : std::nullopt);
      if (values[i] && values[i]->saturated) saturated.emplace_back(name);
    }
    put_member("saturated", saturated);
    out_ += '}';
  }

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
      if (std::same_as<Item, Node> && out_.size() > piece_size) {
        sink_(out_);
        out_.clear();
      }
      // A line for each, so that grep and diff are of use.
      if (std::same_as<Item, Node> || std::same_as<Item, Port>) out_ += '\n';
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
