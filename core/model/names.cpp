#include "model/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "model/traits.h"

namespace ibsh::model {
namespace {

bool is_digit_run(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// How a switch's port numbers lie on its panel.
struct Panel {
  unsigned cages = 0;
  unsigned ports_per_cage = 1;
  unsigned halves = 1;  ///< 2 on a split-ready switch, which keeps two numbers for each port
  bool has_xdr_labels = false;

  unsigned numbers_per_cage() const { return ports_per_cage * halves; }
};

std::optional<Panel> panel_of(const Node& node) {
  if (!node.is_switch()) return std::nullopt;
  const auto is_model = [&](std::uint16_t device_id, std::string_view model) {
    return node.device_id == device_id ||
           (node.description ? *node.description : node.name).find(model) != std::string_view::npos;
  };
  // One more port, which has no socket, may lead to the aggregation node.
  const unsigned sockets = node.port_count() & ~1U;
  if (is_model(0xd2f0, ":MQM87") && (sockets == 40 || sockets == 80)) return Panel{40, 1, sockets / 40};
  if (is_model(0xd2f2, ":MQM97") && (sockets == 64 || sockets == 128)) return Panel{32, 2, sockets / 64};
  if (is_model(0xd2f4, ":Q3400") && sockets >= 144 && sockets < 152) return Panel{72, 2, 1, true};
  return std::nullopt;
}

/// Whether the port that has the numbers `first` and `first` + 1 runs as two halves.
bool runs_split(const Node& node, unsigned first) {
  const Port& second = node.ports[first + 1];
  if (second.peer || (second.info && wire::has_link(*second.info))) return true;
  return node.ports[first].rate.width == wire::width_2x;
}

/// The numbers in "1/17/1", or in "sw17p1" with a 1 in front; empty if it is neither.
std::vector<unsigned> label_numbers(const Panel& panel, std::string_view label) {
  std::string text = lowercase(label);
  if (text.starts_with("sw") && panel.ports_per_cage > 1) {
    text.replace(0, 2, "1/");
    std::ranges::replace(text, 'p', '/');
    std::ranges::replace(text, 's', '/');
  }
  std::vector<unsigned> numbers;
  for (const std::string_view part : split(text, '/')) {
    if (!is_digit_run(part) || part.size() > 3) return {};
    numbers.push_back(static_cast<unsigned>(std::stoul(std::string(part))));
  }
  return numbers;
}

/// `place` is the cage, then the port if a cage has several, and then perhaps the half.
std::optional<PortNumber> port_at_place(const Panel& panel, std::span<const unsigned> place) {
  const std::size_t whole = panel.ports_per_cage > 1 ? 2 : 1;
  if (place.size() != whole && (panel.halves == 1 || place.size() != whole + 1)) return std::nullopt;
  const unsigned cage = place[0] - 1;
  const unsigned port = whole == 2 ? place[1] - 1 : 0;
  const unsigned half = place.size() > whole ? place[whole] - 1 : 0;
  if (cage >= panel.cages || port >= panel.ports_per_cage || half >= panel.halves) return std::nullopt;
  return static_cast<PortNumber>(cage * panel.numbers_per_cage() + port * panel.halves + half + 1);
}

}  // namespace

std::string short_name(std::string_view name) {
  constexpr std::string_view managed = "MF0;";
  const std::size_t colon = name.find(':');
  if (!name.starts_with(managed) || colon == std::string_view::npos || colon == managed.size())
    return std::string(name);
  const std::string_view model = name.substr(colon + 1);
  const std::string_view chip = model.substr(std::min(model.find('/'), model.size()));
  const bool is_only_chip = chip == "/U1" && !model.starts_with("Q3400");
  return fmt::format("{}{}", name.substr(managed.size(), colon - managed.size()), is_only_chip ? "" : chip);
}

bool is_factory_description(std::string_view description) {
  const std::string text = lowercase(trim(description));
  constexpr std::array<std::string_view, 6> openings{"mellanox technologies", "mellanox connectx", "qlogic infiniband",
                                                     "intel infiniband",      "voltaire 4036 - ",  "nvidia connectx"};
  const auto opens = [&](std::string_view opening) { return text.starts_with(opening); };
  if (std::ranges::any_of(openings, opens)) return true;
  // The chip comes first, as in "MT4129 ConnectX7   Mellanox Technologies"; a host's name may precede it.
  constexpr std::array<std::string_view, 8> chips{"connectx",    "connectib", "bluefield", "infinihost",
                                                  "infiniscale", "switchx",   "switchib",  "quantum"};
  const bool has_part_number = opens("mt") && is_digit_run(std::string_view(text).substr(2, 4));
  return text.ends_with("mellanox technologies") && (has_part_number || std::ranges::any_of(chips, opens));
}

bool has_factory_name(const Node& node) {
  return is_factory_description(node.name) || (node.name.starts_with("0x") && node.name == to_string(node.guid));
}

bool is_adapter_word(std::string_view word) {
  constexpr std::array<std::string_view, 11> stems{"mlx4_", "mlx5_", "mlx5_ib", "mlx5_bond_", "hca-", "hfi1_",
                                                   "qib",   "mthca", "ibp",     "ibs",        "ib"};
  const std::string lower = lowercase(word);
  return std::ranges::any_of(stems, [&](std::string_view stem) {
    return lower.starts_with(stem) && is_digit_run(std::string_view(lower).substr(stem.size(), 1));
  });
}

HostAndAdapter split_adapter_name(std::string_view name) {
  name = trim(name);
  std::size_t space = name.find(' ');
  if (space == std::string_view::npos) return {name, {}};
  if (const std::size_t last = name.rfind(' '); last != space) {
    const std::size_t ib_port = lowercase(name).rfind(" ib port ");
    if (ib_port != std::string_view::npos) {
      space = ib_port;
    } else if (is_adapter_word(name.substr(last + 1)) && !is_adapter_word(trim(name.substr(space)))) {
      space = last;
    }
  }
  return {trim(name.substr(0, space)), trim(name.substr(space))};
}

std::optional<std::string_view> host_of(const Node& node) {
  if (node.type != wire::NodeType::ca || is_aggregation_node(node) || has_factory_name(node)) return std::nullopt;
  const std::string_view host = split_adapter_name(node.name).host;
  const bool is_unset = host.empty() || host == "(none)" || host.substr(0, host.find('.')) == "localhost";
  return is_unset ? std::nullopt : std::optional(host);
}

std::string_view adapter_name(const Node& node) {
  return node.is_switch() || has_factory_name(node) ? "" : split_adapter_name(node.name).adapter;
}

std::string port_label(const Node& node, PortNumber port) {
  const auto panel = panel_of(node);
  if (!panel || panel->numbers_per_cage() == 1 || port == 0 || port > panel->cages * panel->numbers_per_cage()) {
    return std::to_string(port);
  }
  const unsigned index = port - 1U;
  const unsigned cage = index / panel->numbers_per_cage() + 1;
  const unsigned in_cage = index / panel->halves % panel->ports_per_cage + 1;
  if (panel->has_xdr_labels) return fmt::format("sw{}p{}", cage, in_cage);
  std::string label = fmt::format("1/{}", cage);
  if (panel->ports_per_cage > 1) label += fmt::format("/{}", in_cage);
  if (panel->halves > 1 && (index % 2 == 1 || runs_split(node, port))) label += fmt::format("/{}", index % 2 + 1);
  return label;
}

std::optional<PortNumber> port_at_label(const Node& node, std::string_view label) {
  if (!node.is_switch()) return std::nullopt;
  // Other switches have a cage for each port.
  const Panel panel = panel_of(node).value_or(Panel{node.port_count()});
  const auto numbers = label_numbers(panel, label);
  if (numbers.size() < 2) return std::nullopt;
  const auto port = numbers[0] == 1 ? port_at_place(panel, std::span(numbers).subspan(1)) : std::nullopt;
  return port ? port : port_at_place(panel, numbers);
}

std::vector<PortNumber> ports_in_cage(const Node& node, std::string_view label) {
  const auto panel = panel_of(node);
  if (!panel || panel->ports_per_cage == 1) return {};
  const auto numbers = label_numbers(*panel, label);
  if (numbers.size() != 2 || numbers[0] != 1 || numbers[1] - 1 >= panel->cages) return {};
  std::vector<PortNumber> ports;
  for (unsigned index = 1; index <= panel->numbers_per_cage(); ++index) {
    ports.push_back(static_cast<PortNumber>((numbers[1] - 1) * panel->numbers_per_cage() + index));
  }
  return ports;
}

std::string panel_name(const Node& node, PortNumber port) {
  return fmt::format("{}/{}", short_name(node), port_label(node, port));
}

std::string numbered_name(const Fabric& fabric, PortRef at) {
  return fmt::format("{}/{}", fabric.nodes[at.node].name, at.port);
}

}  // namespace ibsh::model
