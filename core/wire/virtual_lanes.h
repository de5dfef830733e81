#pragma once

#include <algorithm>
#include <optional>

#include "wire/smp_fields.h"

namespace ibsh::wire {

/// How many data VLs are in use; none for a code without a meaning.
inline std::optional<unsigned> operational_vls(const PortInfo& info) {
  const unsigned coded = port_info::operational_vls.get(info);
  if (coded < 1 || coded > 5) return std::nullopt;
  return std::min(1U << (coded - 1), highest_vl);
}

}  // namespace ibsh::wire
