#pragma once

#include <map>
#include <span>
#include <string>

#include "wire/p_key.h"

namespace ibsh::model {

enum class Membership : std::uint8_t { limited, full, both };

std::string to_string(Membership membership);

/// What a port with this P_Key table is a member of, by partition.
std::map<std::uint16_t, Membership> memberships_in(std::span<const std::uint16_t> p_keys);

}  // namespace ibsh::model
