#pragma once

#include "diagnosis/path_filters.h"

namespace ibsh::diagnosis {

/// Whether two end ports can talk. What could not be learnt is absent.
struct Diagnosis {
  Verdict verdict = Verdict::ok;
  std::string reason;
  Value there;  ///< the route, in words
  Value back;
  std::optional<model::Link> narrowest;
  std::optional<unsigned> mtu;
  Value partitions;                  ///< that both can use
  std::vector<Reason> reasons;       ///< worst first
  std::uint64_t adaptive_paths = 0;  ///< both ways together
};

/// Of a live fabric it reads what lies on the way. Afterwards `fabric` has the counters of those ports only.
Diagnosis diagnose_path(model::Fabric& fabric, model::PortRef from, model::PortRef to,
                        const std::optional<LiveFabric>& live);

}  // namespace ibsh::diagnosis
