#include "sa/query_builder.h"

#include <bit>

#include "base/text.h"
#include "model/target.h"

namespace ibsh::sa {

namespace {

using Kind = RecordField::Kind;
using namespace wire;

Value shown_for(const RecordField& field, std::uint64_t code) { return field.codec.show(code, field.bits); }

bool is_plain_number(const RecordField& field) {
  const Value most = shown_for(field, field.bits.most());
  return most.as<std::uint64_t>() != nullptr && *most.as<std::uint64_t>() == field.bits.most();
}

bool is_empty_list(const Value& value) { return value.as<List>() != nullptr && value.as<List>()->empty(); }

std::uint64_t parse_set(const RecordField& field, std::string_view text) {
  if (trim(text).empty() || equal_ignoring_case(text, "none")) return 0;
  return field.codec.parse(equal_ignoring_case(text, "all") ? join(field.codec.words, " ") : text, field.bits);
}

/// A query may give any value that a field shows, and not only those that `ib set` may write.
std::uint64_t parse_code(const RecordField& field, std::string_view text) {
  if (field.name.ends_with("guid")) {
    const auto guid = try_parse_guid(text);
    if (!guid) fail(ErrorKind::value, "{} is not a GUID such as 0x0002c90300080e84", quote(text));
    return guid->value;
  }
  if (field.compared == 0) return field.codec.parse(text, field.bits);
  const Value zero = shown_for(field, 0);
  if (zero.as<bool>() != nullptr) return attributes::codec::flag().parse(text, field.bits);
  if (zero.as<List>() != nullptr) return parse_set(field, text);
  if (is_plain_number(field)) return attributes::codec::number().parse(text, field.bits);
  std::vector<std::string> names;
  for (std::uint64_t code = 0; field.bits.width <= 8 && code <= field.bits.most(); ++code) {
    const Value shown = shown_for(field, code);
    const auto* name = shown.as<std::string>();
    if (name == nullptr || name->starts_with("0x") || name->starts_with("unknown")) continue;
    if (equal_ignoring_case(*name, text)) return code;
    names.push_back(*name);
  }
  if (!names.empty()) fail(ErrorKind::value, "{} is not one of {}", quote(text), join(names, ", "));
  return field.codec.parse(text, field.bits);
}

}  // namespace

QueryBuilder::QueryBuilder(const RecordView& view, Locate locate, std::function<const model::Fabric*()> last_sweep)
    : query(*view.type, view.type->id == ClassPortInfo::id ? Method::get : Method::get_table),
      view_(view),
      locate_(std::move(locate)),
      last_sweep_(std::move(last_sweep)) {}

void QueryBuilder::give(const std::string& name, const std::string& text) {
  const RecordField* field = view_.find_field(name);
  if (field == nullptr || field->kind >= Kind::shown) {
    const auto names = view_.field_names();
    const std::string near = suggest(name, names);
    fail(ErrorKind::usage, "{} records cannot be picked by {}{}", view_.name, quote(name.substr(0, name.find('='))),
         !near.empty() || names.empty() ? near : "; use one of " + join(names, ", "));
  }
  note(*field);
  within(name, [&] { read(*field, text); });
  if (!can_send(*field)) return;
  query.mask |= view_.type->mask_of(field->bits);
  if (component_of(*field).match == Component::Match::all_bits) query.modifier = match_capability_bits;
}

bool QueryBuilder::accepts(Data record) const {
  return std::ranges::all_of(given_, [&](const RecordField* field) {
    if (field->kind != Kind::code) return true;
    if (wants_empty_list(*field)) return is_empty_list(field->show(record));
    const std::uint64_t wanted = field->bits.get(query.data);
    const bool may_have_more = component_of(*field).match == Component::Match::all_bits;
    return ((field->bits.get(record) ^ wanted) & (may_have_more ? wanted : field->compared)) == 0;
  });
}

void QueryBuilder::note(const RecordField& field) {
  if (std::ranges::count(given_, field.bits.offset, [](const RecordField* each) { return each->bits.offset; }) > 0)
    fail(ErrorKind::usage, "{} is given twice", field.name);
  given_.push_back(&field);
}

const Component& QueryBuilder::component_of(const RecordField& field) const {
  return view_.type->components[static_cast<std::size_t>(std::countr_zero(view_.type->mask_of(field.bits)))];
}

/// More than one code may stand for it.
bool QueryBuilder::wants_empty_list(const RecordField& field) const { return is_empty_list(field.show(query.data)); }

/// Not if the SA would then give other records than those that match.
bool QueryBuilder::can_send(const RecordField& field) const {
  // OpenSM looks for a base LID only at the record's own LID, and wants an equal CapabilityMask2.
  if (field.name == "base_lid" || field.name == "capability_mask2") return false;
  // It also makes up an empty P_Key block for any number that it is asked for.
  if (view_.type->id == PKeyRecord::id && field.name == "block") return false;
  return component_of(field).bits.width <= field.bits.width && !wants_empty_list(field);
}

void QueryBuilder::read(const RecordField& field, const std::string& text) {
  const std::size_t offset = field.bits.offset / 8;
  switch (field.kind) {
    case Kind::lid: read_lid(field, text); break;
    case Kind::gid: store(query.data, offset, bytes_of(gid_for(field, text))); break;
    case Kind::text: store(query.data, offset, bytes_of(make_description(text))); break;
    default: field.bits.set(query.data, parse_code(field, text)); break;
  }
}

void QueryBuilder::read_lid(const RecordField& field, const std::string& text) {
  const auto target = model::Target::parse(text);
  std::optional<Lid> lid;
  std::optional<PortNumber> port = target.port;
  if (const auto* given = std::get_if<Lid>(&target.key)) {
    if (last_sweep_() != nullptr) model::require_unmistakable(*last_sweep_(), target);
    lid = *given;
  } else {
    const access::Device device = locate_(text);
    lid = assigned_lid(device.end_port_info(device.port()).base_lid);
    if (!lid) fail(ErrorKind::port_down, "{} has no LID: is an SM running?", device.smp.label());
    port = device.is_switch() ? device.given_port : std::nullopt;
  }
  field.bits.set(query.data, lid->value);
  if (!port || field.port_field.empty()) return;
  const RecordField& port_field = *view_.find_field(field.port_field);
  note(port_field);
  port_field.bits.set(query.data, *port);
  query.mask |= view_.type->mask_of(port_field.bits);
}

WireGid QueryBuilder::gid_for(const RecordField& field, const std::string& text) {
  if (const auto gid = try_parse_gid(text)) return {gid->prefix, gid->guid.value};
  if (field.name == "mgid") fail(ErrorKind::value, "{} is not a GID such as ff12:401b:ffff::ffff:ffff", quote(text));
  const access::Device device = locate_(text);
  return {device.end_port_info(device.entered_port()).subnet_prefix, device.info.port_guid};
}

}  // namespace ibsh::sa
