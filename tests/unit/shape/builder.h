#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <random>

#include "checks/pattern.h"

namespace ibsh::test {

using model::NodeId;
using model::PortRef;

/// Cables a fabric by name. Hosts take a switch's ports from 1 on, and uplinks from the middle on.
class FabricBuilder {
 public:
  explicit FabricBuilder(PortNumber ports = 64) : ports_(ports) {}

  NodeId node(const std::string& name) const { return ids_.at(name); }

  NodeId add(const std::string& name, wire::NodeType type, PortNumber ports) {
    const auto id = static_cast<NodeId>(fabric.nodes.size());
    fabric.nodes.push_back({.guid = Guid{id + 1U}, .type = type, .name = name});
    fabric.nodes.back().ports.resize(ports + 1U);
    return ids_[name] = id;
  }

  NodeId switch_named(const std::string& name) {
    return ids_.contains(name) ? node(name) : add(name, wire::NodeType::switch_node, ports_);
  }

  PortRef vacant(const std::string& name, unsigned from = 1) {
    PortRef at{switch_named(name), static_cast<PortNumber>(from)};
    while (fabric.nodes[at.node].ports.at(at.port).peer) ++at.port;
    return at;
  }

  void connect(PortRef a, PortRef b) {
    fabric.connect(a, b);
    fabric.port(a).rate = fabric.port(b).rate = {wire::width_4x, wire::ndr};
  }

  void uplink(const std::string& lower, const std::string& upper, unsigned cables = 1) {
    for (unsigned i = 0; i < cables; ++i) {
      const PortRef from = vacant(lower, ports_ / 2U + 1);
      connect(from, vacant(upper));
    }
  }

  void sideways(const std::string& a, const std::string& b, unsigned cables = 1) {
    for (unsigned i = 0; i < cables; ++i) {
      const PortRef from = vacant(a, ports_ / 2U + 1);
      connect(from, vacant(b, ports_ / 2U + 1));
    }
  }

  void adapter(const std::string& name, const std::string& leaf) {
    const PortRef at = vacant(leaf);
    connect({add(name, wire::NodeType::ca, 1), 1}, at);
  }

  void hosts(const std::string& leaf, unsigned count, const std::string& stem = "node") {
    for (unsigned i = 0; i < count; ++i) adapter(fmt::format("{}{:03} mlx5_0", stem, ++hosts_), leaf);
  }

  void dual_port_host(const std::string& first, const std::string& second) {
    const NodeId id = add(fmt::format("node{:03} mlx4_0", ++hosts_), wire::NodeType::ca, 2);
    connect({id, 1}, vacant(first));
    if (!second.empty()) connect({id, 2}, vacant(second));
  }

  /// Returns the other end.
  PortRef pull(PortRef at) {
    const PortRef peer = *fabric.port(at).peer;
    fabric.port(at) = fabric.port(peer) = {};
    return peer;
  }

  void swap(PortRef a, PortRef b) {
    const PortRef peer_of_a = pull(a);
    connect(a, pull(b));
    connect(b, peer_of_a);
  }

  /// As a sweep would see the fabric without this switch.
  void remove(const std::string& name) {
    const NodeId id = node(name);
    for (const PortNumber number : fabric.nodes[id].linked_ports()) pull({id, number});
    fabric.nodes[id] = {.guid = fabric.nodes[id].guid, .name = "gone", .ports = {{}}};
  }

  /// The link is up, and the node behind it does not answer.
  void silence(PortRef at) {
    pull(at);
    fabric.gaps.push_back({.at = at, .kind = model::Gap::Kind::silent});
  }

  model::Fabric fabric;

 private:
  PortNumber ports_;
  unsigned hosts_ = 0;
  std::map<std::string, NodeId> ids_;
};

inline std::string nth(std::string_view stem, unsigned index) { return fmt::format("{}{}", stem, index + 1); }
inline std::string gpu(unsigned host, unsigned rail) { return fmt::format("gpu{:03} mlx5_{}", host + 1, rail); }

/// A rail-optimised fat tree, with cores if it has several pods.
struct Design {
  unsigned units = 2;  ///< in each pod
  unsigned hosts = 8;  ///< in each unit
  unsigned rails = 4;
  unsigned spines = 4;  ///< in each pod
  unsigned bundle = 2;  ///< cables from a leaf to each spine
  unsigned pods = 1;
  unsigned cores = 2;  ///< for each spine

  unsigned leaves() const { return pods * units * rails; }

  FabricBuilder build() const {
    FabricBuilder built;
    for (unsigned leaf = 0; leaf < leaves(); ++leaf) {
      const unsigned unit = leaf / rails;
      for (unsigned i = 0; i < hosts; ++i) built.adapter(gpu(unit * hosts + i, leaf % rails), nth("leaf", leaf));
      for (unsigned i = 0; i < spines; ++i)
        built.uplink(nth("leaf", leaf), nth("spine", unit / units * spines + i), bundle);
    }
    for (unsigned spine = 0; pods > 1 && spine < pods * spines; ++spine) {
      for (unsigned i = 0; i < cores; ++i) built.uplink(nth("spine", spine), nth("core", spine % spines * cores + i));
    }
    return built;
  }
};

inline checks::Findings findings_on(const model::Fabric& fabric) {
  checks::Findings findings;
  checks::check_pattern(fabric, {}, findings);
  return findings;
}

/// Each as "code place: message".
inline std::vector<std::string> lines_of(const model::Fabric& fabric, const checks::Findings& findings) {
  const auto label = [&](const checks::Place& at) {
    return at.port ? fabric.label({at.node, *at.port}) : fabric.nodes[at.node].name;
  };
  std::vector<std::string> lines;
  for (const checks::Finding& finding : findings) {
    lines.push_back(fmt::format("{} {}{}: {}", finding.code, finding.at ? label(*finding.at) : "fabric",
                                finding.peer ? " - " + label(*finding.peer) : "", finding.message));
  }
  return lines;
}

inline std::vector<std::string> pattern_findings(const model::Fabric& fabric) {
  return lines_of(fabric, findings_on(fabric));
}

/// Numbers that are the same with every standard library.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  unsigned below(unsigned limit) { return static_cast<unsigned>(engine_() % limit); }
  unsigned between(unsigned least, unsigned most) { return least + below(most - least + 1); }

 private:
  std::mt19937 engine_;
};

/// Directors of two tiers of chips, under leaves that have one cable to each of `blades` chips of each.
inline FabricBuilder under_directors(unsigned directors, unsigned groups, unsigned blades, unsigned empty_chips) {
  FabricBuilder built(40);
  constexpr unsigned leaves_in_group = 5;
  const auto chip = [](unsigned director, char kind, unsigned slot) {
    return fmt::format("MF0;director{}:MCS8500/{}{:02}/U1", director + 1, kind, slot + 1);
  };
  for (unsigned leaf = 0; leaf < groups * leaves_in_group; ++leaf) {
    built.hosts(nth("leaf", leaf), 8);
    for (unsigned i = 0; i < directors * blades; ++i)
      built.uplink(nth("leaf", leaf), chip(i / blades, 'L', leaf / leaves_in_group * blades + i % blades));
  }
  for (unsigned director = 0; director < directors; ++director) {
    for (unsigned slot = 0; slot < groups * blades + empty_chips; ++slot) {
      for (unsigned spine = 0; spine < 6; ++spine) built.uplink(chip(director, 'L', slot), chip(director, 'S', spine));
    }
  }
  return built;
}

}  // namespace ibsh::test
