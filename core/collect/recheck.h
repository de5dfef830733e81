#pragma once

#include "engine/engine.h"
#include "model/fabric.h"

namespace ibsh::collect {

/// Questions of one MAD each, whose answers an earlier sweep has.
struct Recheck {
  std::vector<model::PortRef> ports;      ///< link, rate, LID and SM
  std::vector<model::PortRef> crossings;  ///< what is behind the port
  std::vector<model::PortRef> descriptions;
};

/// What tells that no link, rate or LID has changed: one end of each link, each end port, and the silent nodes.
Recheck recheck_of_links(const model::Fabric& fabric);

/// Whether each answer is as `fabric` has it. It works outwards from this host, and stops soon after one is not.
bool is_unchanged(engine::Engine& engine, const engine::Settings& settings, model::Fabric& fabric,
                  const Recheck& recheck);

}  // namespace ibsh::collect
