#pragma once

#include <map>

#include "model/fabric.h"

namespace ibsh::model {

/// What a file's line for one port says of the other end of its cable. That node need not have such a port.
struct CableClaim {
  PortRef to;
  std::size_t line = 0;
};

using CableClaims = std::map<PortRef, CableClaim>;

/// Connects the cables of a fabric whose nodes have their names, and whose ports have their rates. A tool reads the two
/// ends of a link at different times, so they may disagree. Each such link becomes one gap. It is kept if its ends
/// agree on the nodes, and a width or speed on which they differ is unknown.
void connect_claimed(Fabric& fabric, const CableClaims& claims);

/// In what the two ends of a link differ, as in "4xHDR and 4xEDR"; empty if in nothing that both tell.
std::string rate_disagreement(const wire::Rate& here, const wire::Rate& there);

}  // namespace ibsh::model
