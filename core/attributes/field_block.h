#pragma once

// Reading and changing an attribute that is one block of named fields.

#include "attributes/attribute.h"

namespace ibsh::attributes {

/// A field at a whole member of a layout, or at some bits of one.
template <class Place>
Field field(std::string_view name, Place place, Codec codec = codec::number(),
            Field::Access access = Field::Access::read_only) {
  return {name, wire::span_of(place), std::move(codec), access};
}

template <class Place>
Field writable(std::string_view name, Place place, Codec codec = codec::number()) {
  return field(name, place, std::move(codec), Field::Access::writable);
}

void make_changes(const AttributeCall& call, std::span<std::uint8_t> block);
/// The block with the call's changes in it.
wire::SmpData with_changes(const AttributeCall& call, wire::SmpData block);
/// Fails unless the changed fields read back as they were written.
void require_applied(const AttributeCall& call, std::span<const std::uint8_t> written,
                     std::span<const std::uint8_t> read_back);
/// `leading`, then the fields. After a change, a table shows only those that were named.
View show_fields(const AttributeCall& call, std::span<const std::uint8_t> block, Record leading = {});

/// All of `get` and `set` for such an attribute. `base_of` turns what was read into what the changes are made in.
template <class Layout>
View access_fields(
    const AttributeCall& call, std::uint32_t modifier = 0, Record leading = {},
    Layout (*base_of)(Layout) = [](Layout as_read) { return as_read; }) {
  const auto as_read = call.device.smp.get<Layout>(modifier);
  if (call.changes.empty()) return show_fields(call, wire::recast<wire::SmpData>(as_read), std::move(leading));
  const wire::SmpData written = with_changes(call, wire::recast<wire::SmpData>(base_of(as_read)));
  const wire::SmpData read_back = call.device.smp.set_block(Layout::id, {modifier, written});
  require_applied(call, written, read_back);
  return show_fields(call, read_back, std::move(leading));
}

}  // namespace ibsh::attributes
