#include <fmt/format.h>

#include <map>

#include "checks/family.h"
#include "model/partitions.h"
#include "model/traits.h"

namespace ibsh::checks {
namespace {

using model::PortRef;

void check_filter(const model::Fabric& fabric, PortRef at, const std::map<std::uint16_t, model::Membership>& own,
                  Findings& out) {
  const auto& peer = fabric.port(at).peer;
  if (!peer || !fabric.nodes[peer->node].is_switch() || !fabric.port(*peer).p_keys) return;
  const auto passed = model::memberships_in(*fabric.port(*peer).p_keys);
  std::vector<std::string> blocked;
  for (const auto& partition : own) {
    if (!passed.contains(partition.first)) blocked.push_back(fmt::format("{:#06x}", partition.first));
  }
  if (blocked.empty()) return;
  out.push_back(at_cable(fabric, at, Severity::error, "pkey",
                         fmt::format("is in partition {}, which {} filters out", some_of(blocked), fabric.label(*peer)),
                         "have the SM sweep again; its log says if the switch's table is too small"));
}

}  // namespace

void check_partitions(const model::Fabric& fabric, const Options& /*options*/, Findings& out) {
  std::map<unsigned, std::vector<PortRef>> limited;
  std::set<unsigned> with_full_member;
  for (const PortRef at : end_ports(fabric)) {
    const auto& keys = fabric.port(at).p_keys;
    if (!keys) continue;
    const auto own = model::memberships_in(*keys);
    if (!own.contains(wire::default_partition)) {
      out.push_back(at_cable(fabric, at, Severity::error, "pkey",
                             "is not in the default partition, so it cannot reach the SA",
                             "see `ib get pkeys`, and the SM's partitions.conf"));
    }
    check_filter(fabric, at, own, out);
    for (const auto& [partition, membership] : own) {
      const bool is_full = membership != model::Membership::limited;
      if (is_full) with_full_member.insert(partition);
      if (!is_full && !is_aggregation_node(fabric.nodes[at.node])) limited[partition].push_back(at);
    }
  }
  // The full member may be among what was not read.
  if (!fabric.gaps.empty() || std::ranges::count(fabric.unread, model::Topic::p_keys, &model::Unread::topic) > 0)
    return;
  for (const auto& [partition, members] : limited) {
    // Sites keep every host limited in the default partition, so that it serves only to reach the SA.
    if (partition == wire::default_partition || with_full_member.contains(partition) || members.size() < 2) continue;
    out.push_back({Severity::warning, "pkey", members[0], members[1],
                   fmt::format("all {} members of partition {:#06x} are limited, so none can reach another",
                               members.size(), partition),
                   "its full member may be down; else make one `full` in the SM's partitions.conf"});
  }
}

}  // namespace ibsh::checks
