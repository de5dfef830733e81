#include "model/shape/hosts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "model/names.h"
#include "model/shape/tiers.h"

namespace ibsh::model {
namespace {

std::string adapter_port_name(const Node& node, PortNumber port) {
  const std::string_view adapter = adapter_name(node);
  if (adapter.empty()) return fmt::format("port {}", port);
  return port == 1 ? std::string(adapter) : fmt::format("{} port {}", adapter, port);
}

bool is_before_by_name(const std::string& a, const std::string& b) { return strverscmp(a.c_str(), b.c_str()) < 0; }

}  // namespace

std::vector<std::string> Host::adapters() const {
  std::vector<std::string> names;
  names.reserve(cables.size());
  for (const HostCable& cable : cables) names.push_back(cable.adapter);
  return names;
}

std::vector<NodeId> Host::leaves() const {
  std::vector<Link> links;
  links.reserve(cables.size());
  for (const HostCable& cable : cables) links.push_back({cable.own, cable.leaf});
  return far_nodes(links);
}

std::vector<Host> hosts_of(const Fabric& fabric) {
  std::map<std::string_view, std::vector<HostCable>> cables;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    const Node& node = fabric.nodes[id];
    const auto host = host_of(node);
    if (!host) continue;
    for (const PortNumber number : node.linked_ports()) {
      const auto& peer = node.ports[number].peer;
      if (peer && fabric.nodes[peer->node].is_switch())
        cables[*host].push_back({adapter_port_name(node, number), {id, number}, *peer});
    }
  }
  std::vector<Host> hosts;
  for (auto& [name, own] : cables) {
    std::ranges::stable_sort(own, is_before_by_name, &HostCable::adapter);
    // Where descriptions are just the host's name, its adapters can only be counted.
    const auto are_namesakes = [&](const HostCable& a, const HostCable& b) {
      return a.adapter == b.adapter && !adapter_name(fabric.nodes[a.own.node]).empty();
    };
    if (std::ranges::adjacent_find(own, are_namesakes) == own.end())
      hosts.push_back({std::string(name), std::move(own)});
  }
  std::ranges::sort(hosts, is_before_by_name, &Host::name);
  return hosts;
}

std::size_t unnamed_adapters_on(const Fabric& fabric, NodeId id) {
  return static_cast<std::size_t>(std::ranges::count_if(
      host_links(fabric, id), [&](const Link& link) { return !host_of(fabric.nodes[link.b.node]); }));
}

}  // namespace ibsh::model
