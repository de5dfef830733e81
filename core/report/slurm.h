#pragma once

#include "model/fabric.h"

namespace ibsh::report {

struct SlurmTopology {
  std::string text;
  std::size_t adapters_left_out = 0;  ///< their hosts have no name that Slurm could know
};

/// topology.conf for Slurm's tree plug-in. The leaves of a unit are one switch there, so that each host is listed once.
/// Fails if no adapter names its host.
SlurmTopology to_slurm(const model::Fabric& fabric);

}  // namespace ibsh::report
