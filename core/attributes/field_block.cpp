#include "attributes/field_block.h"

#include "base/cells.h"

namespace ibsh::attributes {
namespace {

bool is_named(const AttributeCall& call, const Field& field) {
  return std::ranges::count(call.changes, field.name, &Change::field) > 0;
}

}  // namespace

void make_changes(const AttributeCall& call, std::span<std::uint8_t> block) {
  for (const Change& change : call.changes) {
    const auto field = std::ranges::find(call.attribute.fields, change.field, &Field::name);
    if (field == call.attribute.fields.end() || field->access == Field::Access::read_only)
      fail_unknown_field(call.attribute, change);
    field->bits.set(block, within(field->name, [&] { return field->codec.parse(change.value, field->bits); }));
  }
}

wire::SmpData with_changes(const AttributeCall& call, wire::SmpData block) {
  make_changes(call, block);
  return block;
}

void require_applied(const AttributeCall& call, std::span<const std::uint8_t> written,
                     std::span<const std::uint8_t> read_back) {
  for (const Field& field : call.attribute.fields) {
    if (!is_named(call, field) || field.access == Field::Access::order) continue;
    const std::uint64_t wanted = field.bits.get(written);
    const bool means_all_supported = wanted == field.bits.most() && field.show(written).as<List>() != nullptr;
    if (wanted == field.bits.get(read_back) || means_all_supported) continue;
    fail(ErrorKind::not_applied, "{} acknowledged the change, but {} reads {}", call.device.smp.label(), field.name,
         field.access == Field::Access::secret ? "otherwise" : cell_text(field.show(read_back), ""));
  }
}

View show_fields(const AttributeCall& call, std::span<const std::uint8_t> block, Record leading) {
  Record named;
  for (const Field& field : call.attribute.fields) {
    if (field.access == Field::Access::secret && !call.options.shows_keys) continue;
    leading.push_back({std::string(field.name), field.show(block)});
    if (is_named(call, field)) named.push_back(leading.back());
  }
  return {std::move(leading), {}, call.changes.empty() ? std::nullopt : std::optional<Value>(std::move(named))};
}

}  // namespace ibsh::attributes
