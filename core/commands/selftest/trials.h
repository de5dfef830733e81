#pragma once

#include "commands/session.h"

namespace ibsh::commands {

/// One way of reading a device, and how it went.
struct Trial {
  enum class Outcome : std::uint8_t {
    agrees,  ///< with what `against` read
    differs,
    answered,     ///< and there is nothing to compare it with
    unsupported,  ///< the device refused, or ignored a class that is optional
    failed,
    not_compared,
  };

  model::PortRef at;
  std::string read;
  std::string against;
  Outcome outcome = Outcome::answered;
  std::string detail;
};

std::string_view to_string(Trial::Outcome outcome);

/// A linked port of one device for each model and firmware version.
std::vector<model::PortRef> one_of_each_kind(const model::Fabric& fabric);

/// Reads that device in every way, by the commands that a user would run. It changes nothing.
std::vector<Trial> try_device(Session& session, const model::Fabric& fabric, model::PortRef at);

}  // namespace ibsh::commands
