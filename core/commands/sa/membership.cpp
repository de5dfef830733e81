#include "commands/sa/membership.h"

#include "base/text.h"
#include "commands/sa/open_sa.h"
#include "commands/source.h"
#include "model/partitions.h"
#include "sa/fields.h"
#include "sa/groups.h"

namespace ibsh::commands {
namespace {

using mgmt::SaQuery;
using namespace wire;

void add_port(Record& row, const model::Fabric& fabric, model::PortRef at) {
  const model::Node& node = fabric.nodes[at.node];
  row.insert(row.end(), {{"guid", node.guid}, {"name", node.name}, {"port", at.port}});
}

SaQuery group_query(const Arguments& arguments) {
  SaQuery query(record_type<MemberRecord>());
  if (arguments.words.empty()) return query;
  const std::string& text = arguments.words[0];
  if (const auto mgid = try_parse_gid(text)) return query.with(&MemberRecord::mgid, {mgid->prefix, mgid->guid.value});
  const std::uint64_t mlid = try_parse_number(text).value_or(0);
  if (mlid < Lid::first_multicast || mlid >= Lid::permissive)
    fail(ErrorKind::value, "{} is neither an MGID such as ff12:401b:ffff::ffff:ffff nor an MLID such as 0xc000",
         quote(text));
  return query.with(&MemberRecord::mlid, static_cast<std::uint16_t>(mlid));
}

Record group_columns(std::span<const std::uint8_t> record) {
  Record row;
  for (const char* name : {"mgid", "mlid", "pkey", "mtu", "rate", "sl"})
    row.push_back({name, sa::find_record("mcmember")->find_field(name)->show(record)});
  return row;
}

Record member_row(Record row, const sa::GroupMember& member, const model::Fabric& fabric) {
  if (member.at) {
    add_port(row, fabric, *member.at);
  } else {
    row.insert(row.end(), {{"guid", {}}, {"name", {}}, {"port", {}}});
  }
  row.insert(row.end(), {{"port_gid", to_string(member.gid)}, {"join_state", member.join_state}});
  return row;
}

/// A table shows a GID only where it has no name.
List summarize(List rows, bool has_join_states) {
  for (Value& row : rows) {
    Record brief = *row.as<Record>();
    const bool is_named = row.find("name") != nullptr && !row.find("name")->is_unknown();
    std::erase_if(brief, [&](const Member& member) {
      return member.key == "guid" || (member.key == "port_gid" && is_named) ||
             (member.key == "join_state" && !has_join_states);
    });
    row = std::move(brief);
  }
  return rows;
}

}  // namespace

Result list_partitions(Session& session, const Arguments& arguments) {
  std::optional<unsigned> only;
  if (!arguments.words.empty())
    only = wire::partition_of(within("PKEY", [&] { return parse_number<std::uint16_t>(arguments.words[0]); }));
  model::Fabric fabric = fabric_for(session, arguments, {model::Topic::p_keys});
  if (!fabric.topics.contains(model::Topic::p_keys))
    fail(ErrorKind::file, "that file has no P_Key tables; a snapshot has them");
  std::map<unsigned, List> partitions;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    const model::Node& node = fabric.nodes[id];
    for (std::size_t number = 0; number < (node.is_switch() ? 1 : node.ports.size()); ++number) {
      for (const auto& [partition, kind] :
           model::memberships_in(node.ports[number].p_keys.value_or(std::vector<std::uint16_t>()))) {
        if (only && partition != only) continue;
        Record row{{"pkey", fmt::format("{:#06x}", partition)}, {"membership", to_string(kind)}};
        add_port(row, fabric, {id, static_cast<PortNumber>(number)});
        partitions[partition].emplace_back(std::move(row));
      }
    }
  }
  List rows;
  for (auto& [partition, members] : partitions) std::ranges::move(members, std::back_inserter(rows));
  // A snapshot may have missed other things too.
  std::erase_if(fabric.unread, [](const model::Unread& unread) { return unread.topic != model::Topic::p_keys; });
  return {std::move(rows), problems_in(fabric)};
}

Result list_groups(Session& session, const Arguments& arguments) {
  const SaQuery query = group_query(arguments);
  sa::SaReader sa = open_sa(session, arguments);
  const std::vector<sa::Group> groups = read_groups(sa, query);
  if (groups.empty()) return {.value = List(), .problems = std::move(sa.problems)};

  List rows;
  for (const auto& [record, members] : groups) {
    Record columns = group_columns(record);
    columns.push_back({"members", members ? Value(members->size()) : Value()});
    if (!members || members->empty()) {
      rows.emplace_back(std::move(columns));
      continue;
    }
    for (const sa::GroupMember& member : *members) rows.emplace_back(member_row(columns, member, sa.fabric()));
  }
  Result result{rows, std::move(sa.problems), summarize(rows, sa.sm_key() != 0)};
  if (!groups.front().members) {
    result.problems.push_back(
        {.message = "without the SM_Key the SA shows no members, so there may be some: give it with -sm-key"});
  } else if (sa.sm_key() == 0) {
    result.footer = "With -sm-key, join states and virtual ports are listed too.";
  }
  return result;
}

}  // namespace ibsh::commands
