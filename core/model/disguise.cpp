#include "model/disguise.h"

#include <fmt/format.h>

#include "base/text.h"

namespace ibsh::model {
namespace {

constexpr std::string_view word_separators = " ;:/,\"()";

/// `text`, with each word replaced by what `change` makes of it.
std::string with_words(std::string_view text, const std::function<std::string(std::string_view)>& change) {
  std::string changed;
  while (!text.empty()) {
    const std::size_t length = std::min(text.find_first_of(word_separators), text.size());
    changed += length == 0 ? std::string(text.substr(0, 1)) : change(text.substr(0, length));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return changed;
}

/// A word that vendors and drivers put into descriptions, such as "HCA-3" or "MQM9700". It tells nothing of the site.
bool is_vendors_word(std::string_view word) {
  const std::string lower = lowercase(word);
  const std::size_t stem_length = lower.find_last_not_of("0123456789") + 1;
  const auto stems = split_list(
      "mf hca- mlx4_ mlx5_ ib u l s q mt mqm msb mcs msx connectx connectx- quantum quantum- switchib switchx mellanox "
      "technologies aggregation node");
  return lower.size() - stem_length <= 5 && std::ranges::count(stems, lower.substr(0, stem_length)) > 0;
}

}  // namespace

Disguise::Disguise(const Fabric& fabric) {
  for (const NodeId id : fabric.nodes_in_order()) {
    const Node& node = fabric.nodes[id];
    learn_name(node.description.value_or(""), node);
    learn_name(node.name, node);
  }
}

void Disguise::learn_name(std::string_view name, const Node& node) {
  if (name.starts_with("MF0;")) name.remove_prefix(4);
  // The first word is the site's choice even if it looks like a vendor's, as "node7" does.
  bool is_own = !name.ends_with("Mellanox Technologies") && !name.ends_with("Aggregation Node");
  with_words(name, [&](std::string_view word) {
    if (std::exchange(is_own, false) || !is_vendors_word(word))
      words_.emplace(word, fmt::format("{}{}", node.is_switch() ? "sw-" : "ca-", words_.size() + 1));
    return "";
  });
}

Guid Disguise::guid(Guid real) {
  constexpr std::uint64_t made_up_prefix = 0x0200'0000'0000'0000;  // locally administered
  if (real == Guid{}) return real;
  return guids_.emplace(real, Guid{made_up_prefix + guids_.size() + 1}).first->second;
}

PortKey Disguise::key(PortKey key) {
  key.node = guid(key.node);
  return key;
}

std::string Disguise::text(std::string_view message) {
  return with_words(message, [this](std::string_view word) {
    constexpr std::size_t guid_length = 18;
    if (const auto real = try_parse_guid(word.substr(0, guid_length)); real && word.size() >= guid_length)
      return to_string(guid(*real));
    // In a sentence, a name may have a full stop or "'s" after it.
    for (const std::size_t length : {word.size(), word.rfind('.'), word.rfind('\'')}) {
      const std::string_view name = word.substr(0, length);
      if (const auto found = words_.find(name); found != words_.end())
        return found->second + std::string(word.substr(name.size()));
    }
    return std::string(word);
  });
}

std::shared_ptr<const Samples> Disguise::samples(const Samples& real) {
  const Reading& reading = real.reading();
  const std::shared_ptr<Samples> made = reading.make_samples(reading);
  for (std::size_t place = 0; place < real.keys().size(); ++place) {
    void* row = made->add_empty(key(real.keys()[place]));
    for (const Field& field : reading.fields) {
      if (!field.set) continue;
      Value value = field.get(real.row(place));
      const auto* serial = field.name.ends_with("serial") ? value.as<std::string>() : nullptr;
      if (serial != nullptr && !serial->empty())
        value = serials_.emplace(*serial, fmt::format("SN{:06}", serials_.size() + 1)).first->second;
      field.set(row, value);
    }
  }
  for (const PortKey& each : real.unsupported) made->unsupported.push_back(key(each));
  made->seal();
  return made;
}

Fabric Disguise::applied_to(Fabric fabric) {
  for (Node& node : fabric.nodes) {
    node.guid = guid(node.guid);
    node.system_guid = guid(node.system_guid);
    node.name = text(node.name);
    if (node.description) node.description = text(*node.description);
    for (Port& port : node.ports) {
      if (port.guid) port.guid = guid(*port.guid);
    }
  }
  for (Gap& gap : fabric.gaps) {
    gap.what = text(gap.what);
    if (gap.disputed) gap.disputed = guid(*gap.disputed);
  }
  for (Unread& unread : fabric.unread) unread.why = text(unread.why);
  for (auto& [topic, table] : fabric.readings) table = samples(*table);
  return fabric;
}

}  // namespace ibsh::model
