#include "base/text.h"
#include "commands/devices/device_commands.h"
#include "commands/devices/register_catalog.h"
#include "commands/locate.h"

namespace ibsh::commands {
namespace {

using wire::RegisterMethod;
using Role = RegisterField::Role;
using Content = std::vector<std::uint8_t>;

struct Assignment {
  RegisterField field;
  std::uint64_t value = 0;
};

Register register_in(const Arguments& arguments) {
  Register chosen = find_register(arguments.words[1]);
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

Content with(Content content, const std::vector<Assignment>& assignments, Role role) {
  for (const auto& [field, value] : assignments) {
    if (field.role == role) field.bits.set(content, value);
  }
  return content;
}

class DeviceRegister {
 public:
  DeviceRegister(Session& session, const std::string& target, Purpose purpose, const Register& chosen)
      : session_(session),
        register_(chosen),
        device_(register_endpoint(session, locate(session, target, purpose))),
        client_(session.engine(), device_.path, std::nullopt) {
    if (chosen.size > wire::smp_register_room)
      client_ = run_one(session.engine(), registers_at(session.engine(), device_), label);
  }

  mgmt::RegisterReply send(RegisterMethod method, const Content& content) const {
    return within(device_.name,
                  [&] { return run_one(session_.engine(), client_.access(register_.id, method, content), label); });
  }

  Content require(const mgmt::RegisterReply& reply) const {
    within(device_.name, [&] { reply.require(register_.name); });
    return reply.bytes;
  }

  Content read(const Content& indexes) const { return require(send(RegisterMethod::read, indexes)); }
  const std::string& device_name() const { return device_.name; }

 private:
  static constexpr std::string_view label = "waiting for the device";

  Session& session_;
  const Register& register_;
  mgmt::Endpoint device_;
  mgmt::RegisterClient client_;
};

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
  if (clears_on_reading(chosen.id, request))
    fail(ErrorKind::refused, "with that bit set, reading {} clears it; `ib reg write` can do that", chosen.name);
  return show(chosen, DeviceRegister(session, arguments.words[0], Purpose::read, chosen).read(request));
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
  const DeviceRegister access(session, arguments.words[0], Purpose::change, chosen);
  const Content indexes = with(Content(chosen.size), assignments, Role::index);
  const bool is_blind = arguments.has("no-read");
  // A reply need not repeat the indexes.
  const Content base = is_blind ? indexes : with(access.read(indexes), assignments, Role::index);
  const mgmt::RegisterReply reply = access.send(RegisterMethod::write, with(base, assignments, Role::setting));
  if (reply.is_in_doubt() && is_blind)
    fail(ErrorKind::timeout, "{}: no good reply to {}, so the outcome is unknown", access.device_name(), chosen.name);
  if (!reply.is_in_doubt()) access.require(reply);
  if (is_blind) return show(chosen, reply.bytes);

  const std::string_view fate = reply.ok() ? "was acknowledged" : "got no good reply";
  return within(fmt::format("the write {}, and reading back did not confirm it", fate), [&] {
    const Content now = access.read(indexes);
    for (const auto& [field, value] : assignments) {
      if (field.role == Role::setting && field.bits.get(now) != value)
        fail(ErrorKind::not_applied, "{} of {} is {}, not {}", field.name, access.device_name(), field.bits.get(now),
             value);
    }
    return show(chosen, now);
  });
}

std::string_view to_string(Role role) {
  if (role == Role::index) return "index";
  return role == Role::setting ? "setting" : "reading";
}

Result list_registers(Session& /*session*/, const Arguments& arguments) {
  List rows;
  if (arguments.words.empty()) {
    for (const Register& known : known_registers())
      rows.emplace_back(Record{{"register", known.name},
                               {"id", fmt::format("{:#06x}", known.id)},
                               {"bytes", known.size},
                               {"summary", known.summary}});
    return {std::move(rows)};
  }
  const Register chosen = find_register(arguments.words[0]);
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
        {"no-read", "", "start from zeros and do not read back: for a register that gives an order"}},
       "Change fields of an access register",
       "It reads the register, writes it once with these fields changed, and fails unless they read back so.",
       "ib reg write leaf1 mtmp sensor_index 1 temperature_threshold_hi 800",
       write_register},
  };
}

}  // namespace ibsh::commands
