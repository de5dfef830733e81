#include "base/text.h"
#include "commands/locate.h"
#include "commands/sa/membership.h"
#include "commands/sa/open_sa.h"
#include "commands/source.h"
#include "sa/fields.h"
#include "sa/query_builder.h"

namespace ibsh::commands {
namespace {

using namespace wire;
using sa::record_names;
using sa::RecordView;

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
  const RecordView* view = sa::find_record(name);
  if (view == nullptr) {
    const std::string near = suggest(name, record_names());
    fail(ErrorKind::usage, "there is no record {}{}", quote(name),
         near.empty() ? "; use one of " + join(record_names(), ", ") : near);
  }
  if (arguments.words.size() % 2 == 0)
    fail(ErrorKind::usage, "each field needs one value: use ib sa RECORD FIELD VALUE...");
  sa::QueryBuilder builder(
      *view, [&](std::string_view target) { return locate(session, target, Purpose::read); },
      [&] { return session.last_fabric(); });
  std::vector<std::string> given;
  for (std::size_t i = 1; i < arguments.words.size(); i += 2)
    builder.give(given.emplace_back(lowercase(arguments.words[i])), arguments.words[i + 1]);

  sa::SaReader sa = open_sa(session, arguments);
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
