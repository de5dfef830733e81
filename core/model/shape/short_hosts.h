#pragma once

#include "model/shape/shape.h"

namespace ibsh::model {

struct MissingAdapter {
  std::string adapter;
  std::optional<NodeId> leaf;  ///< where the pattern shows it
  std::optional<PortNumber> port;
};

/// A host with fewer adapters on the fabric than its like.
struct ShortHost {
  std::size_t host = 0;
  std::size_t usual = 0;
  std::vector<MissingAdapter> missing;
};

/// In the order of the hosts. What an absent leaf explains is left out.
std::vector<ShortHost> find_short_hosts(const Fabric& fabric, const Shape& shape);

}  // namespace ibsh::model
