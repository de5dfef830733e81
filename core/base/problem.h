#pragma once

#include "base/ids.h"

namespace ibsh {

/// Something that could not be read or done.
struct Problem {
  std::optional<Guid> guid;
  std::string name;
  std::optional<PortNumber> port;
  std::string message;

  std::string describe() const;
  bool operator==(const Problem&) const = default;
};

}  // namespace ibsh
