#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/fabric.h"

// Nodes and ports as people call them. Views point into the node's name.
namespace ibsh::model {

/// "leaf3" for "MF0;leaf3:MQM9700/U1", and "core1/L02/U1" for a chip of a larger system. Other names stay whole.
std::string short_name(std::string_view name);
inline std::string short_name(const Node& node) { return short_name(node.name); }

/// Whether this is what a device calls itself until a host or an administrator names it.
bool is_factory_description(std::string_view description);
/// Whether the node has no name of its own: just the factory's description, or its GUID for want of any.
bool has_factory_name(const Node& node);

/// Whether a word starts as Linux's names of adapters do: "mlx5_4", "HCA-2", "ibp24s0".
bool is_adapter_word(std::string_view word);

struct HostAndAdapter {
  std::string_view host;
  std::string_view adapter;  ///< empty if the name is the host's alone
};

/// "gpu001" and "mlx5_4" for "gpu001 mlx5_4"; "Server 1" and "IB Port 2" for "Server 1 IB Port 2".
HostAndAdapter split_adapter_name(std::string_view name);

/// The host that an adapter is in. Nothing for other nodes, nor for a factory name or "localhost".
std::optional<std::string_view> host_of(const Node& node);
/// What its host calls an adapter, such as "mlx5_4" or "HCA-5"; empty if the name does not say.
std::string_view adapter_name(const Node& node);

/// A port as the panel and the switch's own software label it: "1/17/1" or "sw17p1". Where the panel simply counts the
/// ports, or the model is not known, it is the number.
std::string port_label(const Node& node, PortNumber port);
/// The port with this label, which may lack its leading "1/". A bare number is no label.
std::optional<PortNumber> port_at_label(const Node& node, std::string_view label);
/// The ports of a cage that holds several, by its label: "1/17" or "sw17".
std::vector<PortNumber> ports_in_cage(const Node& node, std::string_view label);

/// "leaf3/1/17/1": short name and label. It is a valid target.
std::string panel_name(const Node& node, PortNumber port);
/// "MF0;leaf3:MQM9700/U1/33": whole name and number, for results that scripts take apart.
std::string numbered_name(const Fabric& fabric, PortRef at);

}  // namespace ibsh::model
