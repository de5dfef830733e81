#pragma once

// What the methods of ibis's cc* objects do.

#include "wire/congestion_fields.h"

namespace ibsh::tcl {

struct Context;

/// Any reply overwrites `object`. Returns ibis's code: 0, 6 without a reply, or else the MAD's status.
int exchange_cc(Context& context, Lid lid, wire::Method method, std::uint16_t attribute_id, std::uint32_t modifier,
                std::span<std::uint8_t> object);

template <class Layout>
int exchange_cc(Context& context, Lid lid, wire::Method method, std::uint32_t modifier, Layout& object) {
  return exchange_cc(context, lid, method, Layout::id, modifier, wire::writable_bytes_of(object));
}

/// Fails unless it is below `count`.
std::size_t checked_index(std::size_t index, std::size_t count);

}  // namespace ibsh::tcl
