#include "sa/groups.h"

#include "sa/fields.h"

namespace ibsh::sa {

namespace {

using mgmt::SaQuery;
using namespace wire;

/// By MGID, as text.
using Members = std::map<std::string, std::vector<GroupMember>>;

std::string mgid_of(std::span<const std::uint8_t> record) { return to_string(gid_of(load<MemberRecord>(record).mgid)); }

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

}  // namespace

std::vector<Group> read_groups(SaReader& sa, const SaQuery& query) {
  SaQuery with_key = query;
  with_key.sm_key = sa.sm_key();
  SaReader::Records groups = sa.read(with_key);
  std::optional<Members> members;
  if (sa.sm_key() != 0) {
    members = members_in(groups);
    add_empty_groups(sa, query, groups);
  }
  std::ranges::stable_sort(groups, {}, [](const auto& record) { return load<MemberRecord>(record).mlid.value(); });
  if (groups.empty()) return {};

  const std::vector<EndPort> ports = end_ports_of(sa.fabric());
  std::map<Guid, std::size_t> places;
  for (std::size_t i = 0; i < ports.size(); ++i) places.emplace(Guid{ports[i].gid.guid}, i);
  const auto place_of = [&](const GroupMember& member) {
    const auto found = places.find(member.gid.guid);
    return found == places.end() ? ports.size() : found->second;
  };
  if (!members) members = members_port_by_port(sa, query, ports);

  std::vector<Group> result;
  std::set<std::string> listed;
  for (const auto& record : groups) {
    if (!listed.insert(mgid_of(record)).second) continue;
    Group& group = result.emplace_back(Group{record});
    if (!members) continue;
    std::vector<GroupMember>& own = group.members.emplace(std::move((*members)[mgid_of(record)]));
    std::ranges::stable_sort(own, {}, place_of);
    for (GroupMember& member : own) {
      if (const std::size_t place = place_of(member); place < ports.size()) member.at = ports[place].at;
    }
  }
  return result;
}

}  // namespace ibsh::sa
