#include <bit>

#include "base/text.h"
#include "commands/locate.h"
#include "commands/sa/membership.h"
#include "commands/sa/sa_fields.h"
#include "commands/sa/sa_table.h"
#include "commands/source.h"
#include "model/target.h"

namespace ibsh::commands {
namespace {

using Kind = RecordField::Kind;
using namespace wire;

using Data = std::span<const std::uint8_t>;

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
  if (zero.as<bool>() != nullptr) return codec::flag().parse(text, field.bits);
  if (zero.as<List>() != nullptr) return parse_set(field, text);
  if (is_plain_number(field)) return codec::number().parse(text, field.bits);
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

class QueryBuilder {
 public:
  QueryBuilder(Session& session, const RecordView& view)
      : query(*view.type, view.type->id == ClassPortInfo::id ? Method::get : Method::get_table),
        session_(session),
        view_(view) {}

  void give(const std::string& name, const std::string& text) {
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

  /// Whether the record has the codes that were given, be they sent or not.
  bool accepts(Data record) const {
    return std::ranges::all_of(given_, [&](const RecordField* field) {
      if (field->kind != Kind::code) return true;
      if (wants_empty_list(*field)) return is_empty_list(field->show(record));
      const std::uint64_t wanted = field->bits.get(query.data);
      const bool may_have_more = component_of(*field).match == Component::Match::all_bits;
      return ((field->bits.get(record) ^ wanted) & (may_have_more ? wanted : field->compared)) == 0;
    });
  }

  mgmt::SaQuery query;

 private:
  void note(const RecordField& field) {
    if (std::ranges::count(given_, field.bits.offset, [](const RecordField* each) { return each->bits.offset; }) > 0)
      fail(ErrorKind::usage, "{} is given twice", field.name);
    given_.push_back(&field);
  }

  const Component& component_of(const RecordField& field) const {
    return view_.type->components[static_cast<std::size_t>(std::countr_zero(view_.type->mask_of(field.bits)))];
  }

  /// More than one code may stand for it.
  bool wants_empty_list(const RecordField& field) const { return is_empty_list(field.show(query.data)); }

  /// Not if the SA would then give other records than those that match.
  bool can_send(const RecordField& field) const {
    // OpenSM looks for a base LID only at the record's own LID, and wants an equal CapabilityMask2.
    if (field.name == "base_lid" || field.name == "capability_mask2") return false;
    // It also makes up an empty P_Key block for any number that it is asked for.
    if (view_.type->id == PKeyRecord::id && field.name == "block") return false;
    return component_of(field).bits.width <= field.bits.width && !wants_empty_list(field);
  }

  void read(const RecordField& field, const std::string& text) {
    const std::size_t offset = field.bits.offset / 8;
    switch (field.kind) {
      case Kind::lid: read_lid(field, text); break;
      case Kind::gid: store(query.data, offset, bytes_of(gid_for(field, text))); break;
      case Kind::text: store(query.data, offset, bytes_of(make_description(text))); break;
      default: field.bits.set(query.data, parse_code(field, text)); break;
    }
  }

  void read_lid(const RecordField& field, const std::string& text) {
    const auto target = model::Target::parse(text);
    std::optional<Lid> lid;
    std::optional<PortNumber> port = target.port;
    if (const auto* given = std::get_if<Lid>(&target.key)) {
      if (session_.last_fabric() != nullptr) model::require_unmistakable(*session_.last_fabric(), target);
      lid = *given;
    } else {
      const Device device = locate(session_, text, Purpose::read);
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

  WireGid gid_for(const RecordField& field, const std::string& text) {
    if (const auto gid = try_parse_gid(text)) return {gid->prefix, gid->guid.value};
    if (field.name == "mgid") fail(ErrorKind::value, "{} is not a GID such as ff12:401b:ffff::ffff:ffff", quote(text));
    const Device device = locate(session_, text, Purpose::read);
    return {device.end_port_info(device.entered_port()).subnet_prefix, device.info.port_guid};
  }

  Session& session_;
  const RecordView& view_;
  std::vector<const RecordField*> given_;
};

/// What a table shows: one record in full, or the main columns of several.
Value summarize(const RecordView& view, const List& rows, std::span<const std::string> given) {
  if (rows.size() == 1) return rows.front();
  List brief;
  for (const Value& row : rows) {
    Record members = *row.as<Record>();
    std::erase_if(members, [&](const Member& member) {
      return !view.brief.empty() &&
             std::ranges::count(view.brief, member.key) + std::ranges::count(given, member.key) == 0;
    });
    brief.emplace_back(std::move(members));
  }
  return brief;
}

Result query_sa(Session& session, const Arguments& arguments) {
  const std::string& name = arguments.words[0];
  const RecordView* view = find_record(name);
  if (view == nullptr) {
    const std::string near = suggest(name, record_names());
    fail(ErrorKind::usage, "there is no record {}{}", quote(name),
         near.empty() ? "; use one of " + join(record_names(), ", ") : near);
  }
  if (arguments.words.size() % 2 == 0)
    fail(ErrorKind::usage, "each field needs one value: use ib sa RECORD FIELD VALUE...");
  QueryBuilder builder(session, *view);
  std::vector<std::string> given;
  for (std::size_t i = 1; i < arguments.words.size(); i += 2)
    builder.give(given.emplace_back(lowercase(arguments.words[i])), arguments.words[i + 1]);

  SaReader sa(session, arguments);
  mgmt::SaQuery& query = builder.query;
  query.sm_key = sa.sm_key();
  // The paths between all pairs of ports would be millions, which the SM works out while it does nothing else.
  const std::uint64_t source = mask_of(&PathRecord::slid) | mask_of(&PathRecord::sgid);
  if (query.type->id == PathRecord::id && (query.mask & source) == 0)
    query.with(&PathRecord::slid, sa.port().lid.value_or(Lid{}).value);

  List rows;
  for (const auto& record : sa.read(query)) {
    if (builder.accepts(record)) rows.emplace_back(view->show(record, arguments.has("show-keys")));
  }
  if (rows.empty()) return {List(), std::move(sa.problems), "no record matches"};
  Value summary = summarize(*view, rows, given);
  Result result{std::move(rows), std::move(sa.problems), std::move(summary)};
  if (query.type->id == MemberRecord::id && query.sm_key == 0)
    result.footer = "Without -sm-key the SA gives a record for each group, not each member: see `ib groups`.";
  return result;
}

}  // namespace

std::vector<Command> sa_commands() {
  using Count = Parameter::Count;
  static const std::string details = fmt::format(
      "RECORD is one of {}; `help sa RECORD` lists its fields. A LID or GID may be given as a target. A path starts at "
      "the local port unless slid or sgid is given. The result is empty if nothing matches.",
      join(record_names(), ", "));
  return {
      {"sa",
       {{"RECORD", Parameter::Kind::record}, {"FIELD VALUE", Parameter::Kind::record_fields, Count::any}},
       {sm_key_option, {"show-keys", "", "include the keys that the SA gives"}},
       "Ask the SM for its records of nodes, paths, multicast members and more",
       details,
       "ib sa path slid host1 dlid host5",
       query_sa},
      {"partitions",
       {{"PKEY", Parameter::Kind::text, Count::optional}},
       {from_option},
       "List the members of each partition",
       "It reads the P_Key tables of the active end ports themselves, so it needs no SM_Key.",
       "ib partitions",
       list_partitions},
      {"groups",
       {{"MGID|MLID", Parameter::Kind::text, Count::optional}},
       {sm_key_option},
       "List the members of each multicast group",
       "A group without members has one row. Without the SM_Key the SA is asked about each port in turn.",
       "ib groups",
       list_groups},
  };
}

}  // namespace ibsh::commands
