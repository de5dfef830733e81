#include "model/panel_names.h"

#include <fmt/format.h>

#include "base/number.h"
#include "base/text.h"
#include "model/names.h"

namespace ibsh::model {
namespace {

constexpr std::string_view short_name_key = "short_name";
constexpr std::string_view port_label_key = "port_label";

/// Whether this is all of a managed switch's description, and no sentence that starts with one.
bool is_managed_name(std::string_view text) {
  const std::size_t chip = text.rfind("/U");
  return text.starts_with("MF0;") && chip != std::string_view::npos && text.find(' ') == std::string_view::npos &&
         try_parse_number(text.substr(chip + 2));
}

}  // namespace

void PanelNames::learn(const Fabric& fabric) {
  std::map<std::string, Labels, std::less<>> seen;
  for (const Node& node : fabric.nodes) {
    if (!node.is_switch()) continue;
    Labels labels;
    const unsigned count = port_label(node, 1) == "1" ? 0U : node.port_count();
    for (unsigned port = 1; port <= count; ++port) labels.push_back(port_label(node, static_cast<PortNumber>(port)));
    // Switches of one name may be of different models.
    if (const auto [entry, is_new] = seen.emplace(node.name, labels); !is_new && entry->second != labels) {
      entry->second.clear();
    }
    seen[to_string(node.guid)] = std::move(labels);
  }
  seen.merge(labels_);
  std::erase_if(seen, [](const auto& entry) { return entry.second.empty(); });
  labels_ = std::move(seen);
}

std::string PanelNames::label(std::string_view node, std::uint64_t port) const {
  const auto found = labels_.find(node);
  return found != labels_.end() && port - 1 < found->second.size() ? found->second[port - 1] : std::to_string(port);
}

/// `text` may be a name, a name and a port, or two such with a dash between them.
std::string PanelNames::place(std::string_view text) const {
  constexpr std::string_view dash = " - ";
  if (is_managed_name(text)) return short_name(text);
  const std::size_t slash = text.rfind('/');
  if (slash == std::string_view::npos) return std::string(text);
  const std::string_view node = text.substr(0, slash);
  const auto port = try_parse_number(text.substr(slash + 1));
  if (port && (is_managed_name(node) || labels_.contains(node))) {
    return fmt::format("{}/{}", short_name(node), label(node, *port));
  }
  const std::size_t middle = text.find(dash);
  if (middle == std::string_view::npos || text.rfind(dash) != middle) return std::string(text);
  return fmt::format("{}{}{}", place(text.substr(0, middle)), dash, place(text.substr(middle + dash.size())));
}

Value PanelNames::cell(const Value& row, const Member& member) const {
  const std::string_view key = member.key;
  if (const auto* text = member.value.as<std::string>())
    return key.find("desc") != std::string_view::npos ? *text : place(*text);
  const auto* port = member.value.as<std::uint64_t>();
  if (port == nullptr) return for_table(member.value);
  if (!key.ends_with("port")) return *port;
  const std::string prefix(key == "in_port" || key == "out_port" ? "" : key.substr(0, key.rfind("port")));
  for (const char* owner : {"guid", "name"}) {
    const Value* found = row.find(prefix + owner);
    const auto* node = found != nullptr ? found->as<std::string>() : nullptr;
    if (node != nullptr && labels_.contains(*node)) return label(*node, *port);
  }
  return *port;
}

Value PanelNames::for_table(const Value& value) const {
  if (const auto* list = value.as<List>()) {
    List items;
    for (const Value& item : *list) items.push_back(for_table(item));
    return items;
  }
  const auto* record = value.as<Record>();
  if (record == nullptr) return value;
  Record shown;
  for (const Member& member : *record) {
    if (member.key.ends_with(short_name_key) || member.key.ends_with(port_label_key)) continue;
    shown.push_back({member.key, cell(value, member)});
  }
  return shown;
}

void add_panel_keys(Record& row, std::string_view prefix, const Node* node, std::optional<PortNumber> port) {
  row.push_back({fmt::format("{}{}", prefix, short_name_key), node != nullptr ? Value(short_name(*node)) : Value()});
  row.push_back({fmt::format("{}{}", prefix, port_label_key),
                 node != nullptr && port ? Value(port_label(*node, *port)) : Value()});
}

}  // namespace ibsh::model
