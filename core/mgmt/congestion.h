#pragma once

#include "engine/request.h"
#include "wire/congestion_fields.h"

namespace ibsh::mgmt {

/// A Get carries no data. A Set may be repeated unless it changes the key; a trap has no reply.
engine::Request congestion_request(Lid lid, wire::Method method, std::uint16_t attribute_id, std::uint32_t modifier,
                                   std::span<const std::uint8_t> attribute);

}  // namespace ibsh::mgmt
