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
};

GroupAudit audit_group(const SwitchGraph& graph, std::uint16_t mlid);

}  // namespace ibsh::routing
