#include "base/problem.h"

#include <fmt/format.h>

namespace ibsh {

std::string Problem::describe() const {
  if (name.empty()) return message;
  return port ? fmt::format("{}/{}: {}", name, *port, message) : fmt::format("{}: {}", name, message);
}

}  // namespace ibsh
