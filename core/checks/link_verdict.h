#pragma once

#include "checks/finding.h"

namespace ibsh::checks {

/// What the signs at both ends of one link come to.
struct LinkVerdict {
  enum class State : std::uint8_t { ok, suspect, down, unknown };

  State state = State::suspect;
  std::optional<model::PortRef> suspect;  ///< the end to go to first
  std::optional<std::size_t> lane;
  std::string conclusion;             ///< "the light is lost on its way to leaf1/5"
  std::string action;                 ///< what to try first; empty if there is nothing to do
  std::vector<std::string> evidence;  ///< each starts with the end that shows it
};

std::string_view to_string(LinkVerdict::State state);

/// What the modules, bit errors and drops of a link that is up point to. None if they show no fault.
std::optional<LinkVerdict> physical_verdict(const model::Fabric& fabric, const Options& options, model::PortRef at);

/// Why a port has no link, by its own word and its module's. `conclusion` is empty if neither tells.
LinkVerdict down_verdict(const model::Fabric& fabric, model::PortRef at);

/// One of those, or else what the port's state, rate and counters show.
LinkVerdict link_verdict(const model::Fabric& fabric, const Options& options, model::PortRef at);

}  // namespace ibsh::checks
