#include "access/device_register.h"
#include "base/text.h"
#include "commands/devices/device_commands.h"
#include "commands/locate.h"

namespace ibsh::commands {
namespace {

using access::Assignment;
using access::Content;
using access::Register;
using access::RegisterField;
using Role = RegisterField::Role;

Register register_in(const Arguments& arguments) {
  Register chosen = access::find_register(arguments.words[1]);
  if (const auto size = arguments.option("size")) {
    chosen.size = within("-size", [&] { return parse_size(*size, 4, wire::block_register_room); });
    within("-size", [&] { mgmt::require_dwords(chosen.size, wire::block_register_room); });
    std::erase_if(chosen.fields,
                  [&](const RegisterField& field) { return field.bits.offset + field.bits.width > 8 * chosen.size; });
  }
  if (chosen.size == 0) fail(ErrorKind::usage, "the length of {} is not known here: add -size BYTES", chosen.name);
  return chosen;
}

/// Pairs of a field and its value. One that is given by its place has the role `otherwise`.
std::vector<Assignment> assignments_in(const Register& chosen, std::span<const std::string> words, Role otherwise) {
  if (words.size() % 2 != 0) fail(ErrorKind::usage, "each field needs one value, after a space");
  std::vector<Assignment> assignments;
  for (std::size_t i = 0; i < words.size(); i += 2) {
    const RegisterField field = chosen.field(words[i], otherwise);
    if (field.role != Role::index && field.role != otherwise)
      fail(ErrorKind::usage, "{} {}", field.name, otherwise == Role::index ? "is no index" : "can be read but not set");
    assignments.push_back(
        {field, within(field.name, [&] { return parse_in_range(words[i + 1], 0, field.bits.most()); })});
  }
  return assignments;
}

access::DeviceRegister register_at(Session& session, const std::string& target, Purpose purpose,
                                   const Register& chosen) {
  const mgmt::Endpoint device = register_endpoint(session, locate(session, target, purpose));
  engine::Engine& engine = session.engine();
  return {engine, run_one(engine, registers_at(engine, device), "waiting for the device"), device.name, chosen};
}

Result show(const Register& chosen, const Content& content) {
  Record record;
  for (const RegisterField& field : chosen.fields) {
    const auto bytes = std::span(content).subspan(field.bits.offset / 8, field.bits.width / 8);
    record.push_back({field.name, field.role == Role::text ? Value(printable(trim(wire::text_in(bytes))))
                                                           : field.bits.get(content)});
  }
  List dwords;
  for (std::size_t at = 0; at < content.size(); at += 4)
    dwords.emplace_back(fmt::format("{:#010x}", wire::load<wire::Be32>(content, at).value()));
  record.push_back({"data", std::move(dwords)});
  return {std::move(record)};
}

Result read_register(Session& session, const Arguments& arguments) {
  const Register chosen = register_in(arguments);
  const Content request = with(Content(chosen.size),
                               assignments_in(chosen, std::span(arguments.words).subspan(2), Role::index), Role::index);
  if (access::clears_on_reading(chosen.id, request))
    fail(ErrorKind::refused, "with that bit set, reading {} clears it; `ib reg write` can do that", chosen.name);
  return show(chosen, register_at(session, arguments.words[0], Purpose::read, chosen).read(request));
}

std::vector<Assignment> changes_in(const Register& chosen, const Arguments& arguments) {
  const std::string index_list = arguments.option("index").value_or("");
  const auto index_words = split_list(index_list);
  auto assignments =
      assignments_in(chosen, std::vector<std::string>(index_words.begin(), index_words.end()), Role::index);
  std::ranges::move(assignments_in(chosen, std::span(arguments.words).subspan(2), Role::setting),
                    std::back_inserter(assignments));
  if (std::ranges::none_of(assignments, [](const Assignment& each) { return each.field.role == Role::setting; }))
    fail(ErrorKind::usage, "there are only indexes, and no field to set");
  // Taken for a setting, an index would have one port's register read and written to another.
  const bool sets_first_dword =
      std::ranges::any_of(assignments, [](const Assignment& each) { return each.field.bits.offset < 32; });
  if (chosen.fields.empty() && sets_first_dword && !arguments.has("index") && !arguments.has("no-read"))
    fail(ErrorKind::refused,
         "the first dword of a register usually holds its indexes: give them with -index, or -index {{}} if it has "
         "none");
  return assignments;
}

Result write_register(Session& session, const Arguments& arguments) {
  session.require_writable();
  const Register chosen = register_in(arguments);
  const auto assignments = changes_in(chosen, arguments);
  if (const auto harm = access::harm_of_writing(chosen.id); harm && !arguments.has(force_option.name))
    fail(ErrorKind::refused, "writing {} {}. Add -force to do it anyway", chosen.name, *harm);
  return show(
      chosen,
      register_at(session, arguments.words[0], Purpose::change, chosen).write(assignments, arguments.has("no-read")));
}

std::string_view to_string(Role role) {
  if (role == Role::index) return "index";
  return role == Role::setting ? "setting" : "reading";
}

Result list_registers(Session& /*session*/, const Arguments& arguments) {
  List rows;
  if (arguments.words.empty()) {
    for (const Register& known : access::known_registers())
      rows.emplace_back(Record{{"register", known.name},
                               {"id", fmt::format("{:#06x}", known.id)},
                               {"bytes", known.size},
                               {"summary", known.summary}});
    return {std::move(rows)};
  }
  const Register chosen = access::find_register(arguments.words[0]);
  for (const RegisterField& field : chosen.fields) {
    rows.emplace_back(Record{{"field", field.name}, {"place", field.place()}, {"role", to_string(field.role)}});
  }
  return {std::move(rows)};
}

}  // namespace

std::vector<Command> register_commands() {
  using Count = Parameter::Count;
  const Parameter target{"TARGET", Parameter::Kind::target};
  constexpr Option size{"size", "BYTES", "the register's length, if `ib reg list` lacks it; or only its first bytes"};
  return {
      {"reg list",
       {{"REGISTER", Parameter::Kind::text, Count::optional}},
       {},
       "List the access registers that have names, or one's fields",
       "",
       "ib reg list mtmp",
       list_registers},
      {"reg read",
       {target, {"REGISTER"}, {"INDEX VALUE", Parameter::Kind::text, Count::any}},
       {size},
       "Read an access register",
       "REGISTER is a name or a number. A field is a name or a place: OFFSET for a dword, or OFFSET.BIT:WIDTH, where "
       "BIT is its lowest. Indexes that are left out are 0.",
       "ib reg read leaf1 mtmp sensor_index 1",
       read_register},
      {"reg write",
       {target, {"REGISTER"}, {"FIELD VALUE", Parameter::Kind::text, Count::at_least_one}},
       {size,
        {"index", "PAIRS", "the indexes that are given by place, with their values"},
        {"no-read", "", "start from zeros and do not read back: for a register that gives an order"},
        force_option},
       "Change fields of an access register",
       "It reads the register, writes it once with these fields changed, and fails unless they read back so.",
       "ib reg write leaf1 mtmp sensor_index 1 temperature_threshold_hi 800",
       write_register},
  };
}

}  // namespace ibsh::commands
