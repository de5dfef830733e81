#pragma once

#include "model/samples.h"

namespace ibsh::readings {

struct AdaptiveRouting {
  static constexpr model::Topic topic{"adaptive_routing"};
  enum class State : std::uint8_t { off, on };
  State state = State::off;
  std::optional<std::uint16_t> service_levels;  ///< a bit for each SL that uses it, if not all do
};

std::string to_string(AdaptiveRouting::State state);

/// Whether any switch routes adaptively. It is unknown if none says so, and they were not all asked or did not all
/// answer.
std::optional<bool> routes_adaptively(const model::Fabric& fabric);

/// Gives every switch a row that says it does, for a file that cannot tell.
void assume_adaptive_routing(model::Fabric& fabric);

}  // namespace ibsh::readings
