#pragma once

#include "routing/switch_graph.h"

namespace ibsh::routing {

/// Members that cannot hear from others.
struct Split {
  std::size_t apart = 0;  ///< those outside the largest part
  model::PortRef example;
  std::optional<model::PortRef> gap;  ///< a port that is dead, or lacks the group though its peer has it
};

struct GroupAudit {
  std::size_t members = 0;
  std::vector<model::PortRef> loop;  ///< the out ports that a packet goes round
  std::optional<Split> split;        ///< not judged unless the whole tree is known
  /// For each switch that is sent the group but has no entry for it, a port that it comes in by. Whatever members it
  /// had are in no table, so `split` cannot count them.
  std::vector<model::PortRef> dead_ends;
};

GroupAudit audit_group(const SwitchGraph& graph, std::uint16_t mlid);

}  // namespace ibsh::routing
