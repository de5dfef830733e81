#include "commands/sa/membership.h"

#include "base/text.h"
#include "commands/sa/sa_fields.h"
#include "commands/sa/sa_table.h"
#include "commands/source.h"

namespace ibsh::commands {
namespace {

using mgmt::SaQuery;
using namespace wire;

constexpr unsigned full_membership = 0x8000;

void add_port(Record& row, const model::Fabric& fabric, model::PortRef at) {
  const model::Node& node = fabric.nodes[at.node];
  row.insert(row.end(), {{"guid", node.guid}, {"name", node.name}, {"port", at.port}});
}

/// By partition: whether the port is a `full` member, a `limited` one, or `both`.
std::map<unsigned, std::string_view> memberships_in(const std::vector<std::uint16_t>& p_keys) {
  std::map<unsigned, std::string_view> memberships;
  for (const unsigned p_key : p_keys) {
    const std::string_view kind = (p_key & full_membership) != 0 ? "full" : "limited";
    const auto [entry, is_new] = memberships.try_emplace(p_key & ~full_membership, kind);
    if (entry->second != kind) entry->second = "both";
  }
  memberships.erase(0);
  return memberships;
}

struct GroupMember {
  Gid gid;
  Value join_state;
};
/// By MGID, as text.
using Members = std::map<std::string, std::vector<GroupMember>>;

std::string mgid_of(std::span<const std::uint8_t> record) { return to_string(gid_of(load<MemberRecord>(record).mgid)); }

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

Members members_in(const SaReader::Records& records) {
  const RecordField& join_state = *find_record("mcmember")->find_field("join_state");
  Members members;
  for (const auto& record : records)
    members[mgid_of(record)].push_back({gid_of(load<MemberRecord>(record).port_gid), join_state.show(record)});
  return members;
}

/// OpenSM lists the groups without members only to a request without the key, which a strict SA may turn down.
void add_empty_groups(SaReader& sa, const SaQuery& query, SaReader::Records& groups) {
  try {
    std::ranges::move(sa.read_all({&query, 1}).front(), std::back_inserter(groups));
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::interrupted) throw;
    sa.problems.push_back({.message = fmt::format("groups without members may be missing: {}", error.what())});
  }
}

/// Without the key an SA lists no members, but OpenSM says which groups a given port is in. None if this SA does not.
std::optional<Members> members_port_by_port(SaReader& sa, const SaQuery& query, const std::vector<EndPort>& ports) {
  if (ports.empty()) return std::nullopt;
  const WireGid nobody{ports.front().gid.prefix, all_ones(64)};
  try {
    if (!sa.read(SaQuery(query).with(&MemberRecord::port_gid, nobody)).empty()) return std::nullopt;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::refused && error.kind() != ErrorKind::status) throw;
    return std::nullopt;
  }
  std::vector<SaQuery> queries;
  for (const EndPort& port : ports) queries.emplace_back(query).with(&MemberRecord::port_gid, port.gid);
  const auto tables = sa.read_all(queries);
  Members members;
  for (std::size_t i = 0; i < ports.size(); ++i) {
    for (const auto& record : tables[i]) members[mgid_of(record)].push_back({gid_of(ports[i].gid)});
  }
  // An SA that keeps all members to itself looks just like this.
  return members.empty() ? std::nullopt : std::optional(std::move(members));
}

Record group_columns(std::span<const std::uint8_t> record) {
  Record row;
  for (const char* name : {"mgid", "mlid", "pkey", "mtu", "rate", "sl"})
    row.push_back({name, find_record("mcmember")->find_field(name)->show(record)});
  return row;
}

/// A row for each member, in the order of `ports`; those that the sweep did not find come last.
void add_members(List& rows, const Record& group, std::vector<GroupMember> members, const model::Fabric& fabric,
                 const std::vector<EndPort>& ports, const std::map<Guid, std::size_t>& places) {
  const auto place_of = [&](const GroupMember& member) {
    const auto found = places.find(member.gid.guid);
    return found == places.end() ? ports.size() : found->second;
  };
  std::ranges::stable_sort(members, {}, place_of);
  for (const GroupMember& member : members) {
    Record row = group;
    if (const std::size_t place = place_of(member); place < ports.size()) {
      add_port(row, fabric, ports[place].at);
    } else {
      row.insert(row.end(), {{"guid", {}}, {"name", {}}, {"port", {}}});
    }
    row.insert(row.end(), {{"port_gid", to_string(member.gid)}, {"join_state", member.join_state}});
    rows.emplace_back(std::move(row));
  }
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
    only = within("PKEY", [&] { return parse_number<std::uint16_t>(arguments.words[0]); }) & ~full_membership;
  model::Fabric fabric = fabric_for(session, arguments, {model::Topic::p_keys});
  if (!fabric.topics.contains(model::Topic::p_keys))
    fail(ErrorKind::file, "that file has no P_Key tables; a snapshot has them");
  std::map<unsigned, List> partitions;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    const model::Node& node = fabric.nodes[id];
    for (std::size_t number = 0; number < (node.is_switch() ? 1 : node.ports.size()); ++number) {
      for (const auto& [partition, kind] :
           memberships_in(node.ports[number].p_keys.value_or(std::vector<std::uint16_t>()))) {
        if (only && partition != only) continue;
        Record row{{"pkey", fmt::format("{:#06x}", partition)}, {"membership", kind}};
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
  SaReader sa(session, arguments);
  SaQuery with_key = query;
  with_key.sm_key = sa.sm_key();
  SaReader::Records groups = sa.read(with_key);
  std::optional<Members> members;
  if (sa.sm_key() != 0) {
    members = members_in(groups);
    add_empty_groups(sa, query, groups);
  }
  std::ranges::stable_sort(groups, {}, [](const auto& record) { return load<MemberRecord>(record).mlid.value(); });
  if (groups.empty()) return {.value = List(), .problems = std::move(sa.problems)};

  const model::Fabric& fabric = sa.fabric();
  const std::vector<EndPort> ports = end_ports_of(fabric);
  std::map<Guid, std::size_t> places;
  for (std::size_t i = 0; i < ports.size(); ++i) places.emplace(Guid{ports[i].gid.guid}, i);
  if (!members) members = members_port_by_port(sa, query, ports);

  List rows;
  std::set<std::string> listed;
  for (const auto& group : groups) {
    if (!listed.insert(mgid_of(group)).second) continue;
    Record columns = group_columns(group);
    const std::vector<GroupMember> own = members ? (*members)[mgid_of(group)] : std::vector<GroupMember>();
    columns.push_back({"members", members ? Value(own.size()) : Value()});
    if (own.empty()) rows.emplace_back(columns);
    add_members(rows, columns, own, fabric, ports, places);
  }
  Result result{rows, std::move(sa.problems), summarize(rows, sa.sm_key() != 0)};
  if (!members) {
    result.problems.push_back(
        {.message = "without the SM_Key the SA shows no members, so there may be some: give it with -sm-key"});
  } else if (sa.sm_key() == 0) {
    result.footer = "With -sm-key, join states and virtual ports are listed too.";
  }
  return result;
}

}  // namespace ibsh::commands
