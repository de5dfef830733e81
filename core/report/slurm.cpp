#include "report/slurm.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/hostlist.h"
#include "base/text.h"
#include "model/shape/joined_planes.h"
#include "model/shape/shape.h"
#include "model/shape/switch_names.h"
#include "model/shape/votes.h"

namespace ibsh::report {
namespace {

using model::NodeId;

bool is_slurm_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-' || c == '_'; }

/// Slurm knows a host by its short name. Empty if that would mean something else in the file.
std::string slurm_node_name(std::string_view host) {
  const std::string_view name = host.substr(0, host.find('.'));
  return std::ranges::all_of(name, is_slurm_character) ? std::string(name) : "";
}

class SlurmWriter {
 public:
  explicit SlurmWriter(const model::Fabric& fabric)
      : fabric_(fabric), shape_(shape_of(fabric)), names_(distinct_switch_names(fabric)) {
    for (std::size_t i = 0; i < shape_.units.size(); ++i) {
      for (const std::size_t host : shape_.units[i].hosts) unit_of_host_[host] = i;
    }
    for (std::size_t pod = 0; pod < shape_.pods.size(); ++pod) {
      for (const NodeId leaf : shape_.pods[pod].leaves) pod_of_leaf_[leaf] = pod;
    }
  }

  SlurmTopology write() && {
    const std::size_t listed = gather_hosts();
    if (nodes_at_.empty())
      fail(ErrorKind::value,
           "no adapter on a switch names its host: run rdma-ndd on the hosts, or give a --node-name-map");
    std::size_t adapters = 0;
    std::string text = "# For TopologyPlugin=topology/tree. Written by ibsh.\n";
    std::map<std::optional<std::size_t>, std::vector<std::string>> pods;
    for (const auto& row : shape_.rows) {
      for (const NodeId id : row) {
        adapters += host_links(fabric_, id).size();
        if (!nodes_at_.contains(id)) continue;
        const std::string name = unused_name(names_.at(id));
        text += remark_on(id) + fmt::format("SwitchName={} Nodes={}\n", name, compress_hostlist(nodes_at_[id]));
        const bool has_pod = shape_.pods.size() > 1 && pod_of_leaf_.contains(id);
        pods[has_pod ? std::optional(pod_of_leaf_[id]) : std::nullopt].push_back(name);
      }
    }
    std::vector<std::string> top = pods[std::nullopt];
    for (const auto& [pod, switches] : pods) {
      if (!pod) continue;
      top.push_back(unused_name(fmt::format("pod{}", *pod + 1)));
      text += fmt::format("SwitchName={} Switches={}\n", top.back(), compress_hostlist(switches));
    }
    if (top.size() > 1) {
      text += fmt::format("SwitchName={} Switches={}\n", unused_name(shape_.rows.size() == 2 ? "spines" : "core"),
                          compress_hostlist(top));
    }
    return {std::move(text), adapters - listed};
  }

 private:
  /// The switch that stands for a host's place: the first leaf of its unit, or the one with most of its cables.
  NodeId home_of(std::size_t host) const {
    if (const auto unit = unit_of_host_.find(host); unit != unit_of_host_.end())
      return shape_.units[unit->second].leaves().front();
    const auto& cables = shape_.hosts[host].cables;
    model::Votes<NodeId> leaves;
    for (const model::HostCable& cable : cables) leaves.add(cable.leaf.node);
    const std::size_t most = leaves.of(leaves.winner());
    const NodeId leaf =
        std::ranges::find_if(cables, [&](const auto& cable) { return leaves.of(cable.leaf.node) == most; })->leaf.node;
    // A login node on one of a unit's leaves is as near as the unit's own hosts.
    const auto place = shape_.rails.find(leaf);
    return place != shape_.rails.end() ? shape_.units[place->second.unit].leaves().front() : leaf;
  }

  /// Returns how many cables the listed hosts have.
  std::size_t gather_hosts() {
    std::size_t cables = 0;
    std::set<std::string> listed;
    for (std::size_t i = 0; i < shape_.hosts.size(); ++i) {
      const std::string name = slurm_node_name(shape_.hosts[i].name);
      if (name.empty()) continue;
      cables += shape_.hosts[i].cables.size();
      if (listed.insert(name).second) nodes_at_[home_of(i)].push_back(name);
    }
    return cables;
  }

  std::string remark_on(NodeId id) const {
    const auto place = shape_.rails.find(id);
    if (place == shape_.rails.end()) return "";
    std::vector<std::string> leaves;
    for (const NodeId leaf : shape_.units[place->second.unit].leaves()) leaves.push_back(plain(names_.at(leaf)));
    return fmt::format("# The rails {} as one switch\n", compress_hostlist(leaves));
  }

  static std::string plain(std::string name) {
    constexpr std::size_t longest = 56;  // Slurm allows 64, and a number may follow
    std::ranges::replace_if(
        name, [](char c) { return !is_slurm_character(c); }, '_');
    return name.substr(0, longest);
  }

  std::string unused_name(const std::string& wish) {
    std::string name = plain(wish);
    for (unsigned copy = 2; !used_.insert(name).second; ++copy) name = fmt::format("{}_{}", plain(wish), copy);
    return name;
  }

  const model::Fabric& fabric_;
  model::Shape shape_;
  std::map<NodeId, std::string> names_;
  std::map<std::size_t, std::size_t> unit_of_host_;
  std::map<NodeId, std::size_t> pod_of_leaf_;
  std::map<NodeId, std::vector<std::string>> nodes_at_;
  std::set<std::string> used_;
};

}  // namespace

SlurmTopology to_slurm(const model::Fabric& fabric) {
  return SlurmWriter(model::JoinedPlanes(fabric).fabric()).write();
}

}  // namespace ibsh::report
