#include "swig/ibis_sac.h"

#include "mgmt/sa.h"
#include "swig/ibis_session.h"
#include "swig/unseen_problems.h"

namespace ibsh::tcl {
namespace {

using Outcome = mgmt::SaAnswer::Outcome;

std::string add_handle(Objects& objects, std::span<std::uint8_t> record, const HandleKind& kind) {
  return objects.number(&record[kind.offset], kind.class_name, kind.prefix);
}

bool is_decimal_in_ibis(std::string_view name, unsigned bit) {
  const auto is_for = [name](std::string_view record) { return name.starts_with(fmt::format("IB_{}_", record)); };
  return is_for("NR") || is_for("LR") || is_for("PR") ||
         (is_for("PIR") && bit >= 4 && bit < 32 && !name.ends_with("RESV2")) || (is_for("SMR") && bit >= 5);
}

mgmt::SaAnswer ask(Context& context, const mgmt::SaQuery& query) {
  engine::Engine& engine = bound_engine(context);
  std::optional<transport::LocalPort>& port = context.ibis.sac.port;
  if (!port || !port->is_same_as(engine.port())) port = engine.port();
  mgmt::SaClient client(engine, *port, [&context] { return context.session->local_port(); });
  mgmt::SaAnswer answer = client.ask(query);
  port = client.port();
  return answer;
}

}  // namespace

void define_query(Tcl_Interp* interp, const char* name, std::uint16_t attribute_id, const RecordClass& record_class) {
  Context& context = Context::of(interp);
  context.ibis.sac.classes.emplace(attribute_id, record_class);
  const auto record = context.objects.allocate(record_class.size, Objects::Owner::interpreter);
  if (record_class.part) add_handle(context.objects, record, *record_class.part);
  add_handle(context.objects, record, record_class.whole);
  context.objects.define_object(interp, name, record_class.whole.class_name, record.data());
}

void define_mask(Tcl_Interp* interp, const std::string& name, unsigned bit) {
  struct Linked {
    std::string text;
    const char* start = text.c_str();
  };
  static std::map<std::string, std::unique_ptr<Linked>> all;
  std::unique_ptr<Linked>& linked = all[name];
  const std::uint64_t mask = std::uint64_t{1} << bit;
  if (!linked)
    linked =
        std::make_unique<Linked>(is_decimal_in_ibis(name, bit) ? std::to_string(mask) : fmt::format("{:#x}", mask));
  Tcl_LinkVar(interp, name.c_str(), reinterpret_cast<char*>(&linked->start), TCL_LINK_STRING | TCL_LINK_READ_ONLY);
}

std::string ask_sa(Context& context, wire::Method method, std::uint16_t attribute_id,
                   std::span<const std::uint8_t> record, ComponentMask mask) {
  SacState& state = context.ibis.sac;
  mgmt::SaQuery query(*wire::find_record_type(attribute_id), method);
  wire::store(query.data, 0, record.first(std::min(record.size(), query.type->size())));
  query.mask = mask.bits;
  const std::uint64_t own_key = context.ibis.options.sm_key;
  query.sm_key = own_key != 0 ? own_key : context.session->sm_key();

  state.last_status.clear();
  const mgmt::SaAnswer answer = ask(context, query);
  state.last_status = {{"outcome", to_string(answer.outcome)}, {"status", answer.status}, {"message", answer.message}};
  if (answer.outcome != Outcome::ok && answer.outcome != Outcome::no_match) {
    log_failure(context, answer.message);
    UnseenProblems::of_process().add({"an SA query", "sacStatus"}, std::array{Problem{.message = answer.message}});
  }

  const RecordClass& record_class = state.classes.at(attribute_id);
  std::string handles;
  for (const auto& found : answer.records) {
    const auto storage = context.objects.allocate(record_class.size, Objects::Owner::script);
    wire::store(storage, 0, found);
    handles += add_handle(context.objects, storage, record_class.whole) + ' ';
    if (record_class.part) add_handle(context.objects, storage, *record_class.part);
  }
  return handles;
}

Tcl_Obj* last_sa_status(Context& context) {
  const Value status = context.ibis.sac.last_status;
  if (const Value* message = status.find("message"))
    UnseenProblems::of_process().mark_seen(std::array{Problem{.message = *message->as<std::string>()}});
  return make_value(status);
}

}  // namespace ibsh::tcl
