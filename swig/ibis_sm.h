#pragma once

// What the methods of ibis's sm* objects do.

#include "mgmt/smp.h"

namespace ibsh::tcl {

struct Context;

/// The modifier of an MFT block; none unless the LID and port are the first of one.
std::optional<std::uint32_t> mft_block_modifier(std::uint16_t first_lid, std::uint8_t first_port);

/// Sends `object` as the payload and overwrites it with any reply. Returns ibis's code: 0, 1 without a modifier,
/// 6 without a reply, or else the MAD's status, which keeps the direction bit of a directed route.
int exchange_smp(Context& context, const mgmt::SmpPath& path, wire::Method method, std::uint16_t attribute_id,
                 std::optional<std::uint32_t> modifier, std::span<std::uint8_t> object);

template <class Layout>
int exchange_smp(Context& context, const mgmt::SmpPath& path, wire::Method method,
                 std::optional<std::uint32_t> modifier, Layout& object) {
  return exchange_smp(context, path, method, Layout::id, modifier, wire::writable_bytes_of(object));
}

}  // namespace ibsh::tcl
