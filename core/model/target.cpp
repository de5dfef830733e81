#include "model/target.h"

#include <set>

#include "base/error.h"
#include "base/hostlist.h"
#include "base/text.h"
#include "model/name_search.h"
#include "model/names.h"

namespace ibsh::model {
namespace {

struct NodeAndPort {
  std::string_view node;
  std::optional<std::string_view> port;
};

NodeAndPort split_port(std::string_view text) {
  const std::size_t slash = text.find_last_not_of("0123456789");
  if (slash == std::string_view::npos || text[slash] != '/' || slash + 1 == text.size()) return {text, std::nullopt};
  return {text.substr(0, slash), text.substr(slash + 1)};
}

PortNumber parse_port(std::string_view text) {
  return within("port", [&] { return parse_number<PortNumber>(text); });
}

DirectedRoute parse_route(std::string_view text) {
  const auto hops = split(text, ',');
  if (try_parse_number(hops.front()) != 0U) {
    fail(ErrorKind::value, "a directed route starts with 0, the local node, as in dr:0,1,5");
  }
  DirectedRoute route;
  for (std::size_t hop = 1; hop < hops.size(); ++hop) {
    route = route.then(
        within(fmt::format("hop {}", hop), [&] { return static_cast<PortNumber>(parse_in_range(hops[hop], 1, 255)); }));
  }
  return route;
}

Lid parse_lid(std::string_view text) {
  return within("LID", [&] { return Lid{static_cast<std::uint16_t>(parse_in_range(text, 1, Lid::last_unicast))}; });
}

std::optional<Guid> guid_in(std::string_view text) {
  if (const auto guid = try_parse_guid(text)) return guid;
  // The prefix rules out names such as "a:b", which would pass for ibis's spelling of a GID.
  constexpr std::uint64_t least_prefix = 1ULL << 48U;
  const auto gid = try_parse_gid(text);
  return gid && gid->prefix >= least_prefix ? std::optional(gid->guid) : std::nullopt;
}

std::vector<Match> find(const Fabric& fabric, const Target::Name& name) {
  return search_names(fabric, std::span(&name.text, 1)).front();
}

template <class Matches>
std::vector<Match> find_end_ports(const Fabric& fabric, Matches matches) {
  std::vector<Match> found;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    const Node& node = fabric.nodes[id];
    for (std::size_t number = 0; number < node.ports.size(); ++number) {
      if (!matches(node.ports[number])) continue;
      // The first plane of a port stands for all.
      if (node.ports[number].plane != 0 && !found.empty() && found.back().node == id) continue;
      found.push_back({id, node.is_switch() ? std::nullopt : std::optional(static_cast<PortNumber>(number))});
    }
  }
  return found;
}

std::vector<Match> find(const Fabric& fabric, Lid lid) {
  return find_end_ports(
      fabric, [lid](const Port& port) { return port.lid && port.lid->value >> port.lmc == lid.value >> port.lmc; });
}

std::vector<Match> find(const Fabric& fabric, Guid guid) {
  std::vector<Match> found;
  for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
    if (fabric.nodes[id].guid == guid) found.push_back({id, std::nullopt});
  }
  return found.empty() ? find_end_ports(fabric, [guid](const Port& port) { return port.guid == guid; }) : found;
}

std::vector<Match> find(const Fabric& fabric, const DirectedRoute& route) {
  PortRef at = fabric.origin;
  bool is_first_hop = true;
  for (const PortNumber exit : route.hops()) {
    const Node& node = fabric.nodes[at.node];
    const bool may_leave = node.is_switch() ? exit <= node.port_count() : is_first_hop && exit == at.port;
    const auto next = may_leave ? node.ports[exit].peer : std::nullopt;
    if (!next) return {};
    at = *next;
    is_first_hop = false;
  }
  return {Match{at.node, fabric.nodes[at.node].is_switch() ? std::nullopt : std::optional(at.port)}};
}

std::vector<Match> find_target(const Fabric& fabric, const Target& target) {
  return std::visit([&](const auto& key) { return find(fabric, key); }, target.key);
}

/// Where a node that a sweep did not find may be.
std::string blind_spots(const Fabric& fabric) {
  constexpr std::size_t most_named = 4;
  std::vector<std::string> places;
  for (const Gap& gap : fabric.gaps) {
    if (places.size() < most_named) places.push_back(fabric.label(gap.at));
  }
  if (places.empty()) return {};
  return fmt::format(" among those that answered; the sweep failed at {}{}", join(places, ", "),
                     fabric.gaps.size() > most_named ? " and elsewhere" : "");
}

PortNumber last_socket(const Node& node) {
  const PortNumber last = node.port_count();
  const bool is_inner = last > 1 && port_label(node, last) == std::to_string(last) && port_label(node, 1) != "1";
  return is_inner ? static_cast<PortNumber>(last - 1) : last;
}

[[noreturn]] void fail_unknown(const Fabric& fabric, const Target& target) {
  const std::string doubt = blind_spots(fabric);
  const auto* name = std::get_if<Target::Name>(&target.key);
  if (name == nullptr) fail(ErrorKind::target, "there is no node at {}{}", quote(target.text), doubt);
  const NodeAndPort parts = split_port(name->text);
  if (parts.port) parse_port(*parts.port);
  const std::string node_text(without_port(name->text));
  if (const auto owners = find(fabric, Target::Name{node_text}); !owners.empty()) {
    const Node& node = fabric.nodes[owners.front().node];
    fail(ErrorKind::target, "{} has no port labelled {}: its ports are {} to {}", short_name(node),
         quote(name->text.substr(node_text.size() + 1)), port_label(node, 1), port_label(node, last_socket(node)));
  }
  std::vector<std::string> names;
  for (const Node& node : fabric.nodes) {
    names.push_back(node.name);
    names.emplace_back(host_name(node.name));
  }
  fail(ErrorKind::target, "no node is named {}{}{}", quote(node_text),
       doubt.empty() ? ", unless its links are down" : doubt, suggest(node_text, names));
}

[[noreturn]] void fail_ambiguous(const Fabric& fabric, std::string_view text, const std::vector<Match>& found) {
  std::string message = fmt::format("{} matches {} targets; use one of these:", quote(text), found.size());
  for (const Match& match : found) {
    const Node& node = fabric.nodes[match.node];
    message += fmt::format("\n  {}{}  {}",
                           node.route && fabric.is_disputed(node.guid) ? to_string(*node.route) : to_string(node.guid),
                           match.port ? fmt::format("/{}", *match.port) : "", node.name);
    // Where they are plugged in tells adapters of one name apart.
    const auto linked = node.linked_ports();
    const auto peer = linked.empty() || node.is_switch() ? std::nullopt : node.ports[linked.front()].peer;
    if (peer) message += fmt::format("  (on {})", fabric.label(*peer));
  }
  throw Error(ErrorKind::ambiguous, message);
}

/// Gives each match the port that followed an address, and fails unless its node has that port.
void settle_ports(const Fabric& fabric, const Target& target, std::vector<Match>& found) {
  for (Match& match : found) {
    if (target.port) match.port = target.port;
    const Node& node = fabric.nodes[match.node];
    if (match.port) require_port(node.name, node.type, node.port_count(), *match.port);
  }
}

/// Fails if nothing at all matches.
Selection merged(const Fabric& fabric, std::string_view text, std::span<const NameMatches> all) {
  Selection selection;
  std::set<std::pair<NodeId, std::optional<PortNumber>>> seen;
  for (const NameMatches& named : all) {
    if (named.matches.empty()) selection.absent.push_back(named.text);
    for (const Match& match : named.matches) {
      if (seen.emplace(match.node, match.port).second) selection.matches.push_back(match);
    }
  }
  if (selection.matches.empty() && all.front().text == text) fail_unknown(fabric, Target::parse(text));
  if (selection.matches.empty()) require_all_found(fabric, selection);
  return selection;
}

}  // namespace

std::string_view host_name(std::string_view name) {
  constexpr std::string_view managed = "MF0;";
  if (name.starts_with(managed)) return name.substr(managed.size(), name.find(':') - managed.size());
  return name.substr(0, name.find(' '));
}

Target Target::parse(std::string_view text) {
  Target target{std::string(text), Name{printable(text)}};
  const auto take = [&](std::string_view prefix) {
    if (target.has_prefix || !equal_ignoring_case(text.substr(0, prefix.size()), prefix)) return false;
    text.remove_prefix(prefix.size());
    target.has_prefix = true;
    return true;
  };
  if (take("name:")) {
    target.key = Name{printable(text)};
    return target;
  }
  const bool is_route = take("dr:");
  const bool is_lid = take("lid:");
  const bool is_guid = take("guid:");
  const NodeAndPort parts = split_port(text);
  const auto number = try_parse_number(parts.node);
  constexpr std::size_t guid_digits = 16;
  if (is_route) {
    target.key = parse_route(parts.node);
  } else if (is_lid || (!is_guid && number && *number <= Lid::permissive && parts.node.size() < guid_digits)) {
    target.key = parse_lid(parts.node);
  } else if (const auto guid = guid_in(parts.node)) {
    target.key = *guid;
  } else if (is_guid) {
    fail(ErrorKind::value, "{} is no GUID", quote(parts.node));
  } else {
    return target;
  }
  if (parts.port) target.port = parse_port(*parts.port);
  return target;
}

std::vector<Match> find_named(const Fabric& fabric, std::string_view text) {
  const NodeAndPort parts = split_port(text);
  const std::uint64_t port = try_parse_number(parts.port.value_or("")).value_or(all_ones(64));
  std::vector<Match> found;
  for (NodeId id = 0; id < fabric.nodes.size() && !parts.node.empty(); ++id) {
    if (fabric.nodes[id].name == text) found.push_back({id, std::nullopt});
    if (port <= 255 && fabric.nodes[id].name == parts.node) found.push_back({id, static_cast<PortNumber>(port)});
  }
  return found;
}

bool is_shared(const Fabric& fabric, Lid lid) { return find(fabric, lid).size() > 1; }

void require_unmistakable(const Fabric& fabric, const Target& target) {
  if (std::holds_alternative<Target::Name>(target.key) && !target.has_prefix) return;
  const auto named = find_named(fabric, target.text);
  const auto addressed = named.empty() ? named : find_target(fabric, target);
  for (const Match& match : named) {
    if (std::ranges::count(addressed, match.node, &Match::node) > 0) continue;
    fail(ErrorKind::ambiguous, "{0} is an address, and also the name of {1}: write name:{2} for that node{3}",
         quote(target.text), to_string(fabric.nodes[match.node].guid), printable(target.text),
         target.has_prefix ? "" : ", or put lid: or guid: in front of the address");
  }
}

std::vector<NameMatches> look_up_all(const Fabric& fabric, std::string_view text) {
  const Target target = Target::parse(text);
  require_unmistakable(fabric, target);
  auto found = find_target(fabric, target);
  const auto* name = std::get_if<Target::Name>(&target.key);
  if (!found.empty() || name == nullptr || !is_hostlist(name->text)) {
    settle_ports(fabric, target, found);
    return {{std::string(text), std::move(found)}};
  }
  const auto names = expand_hostlist(name->text);
  auto matches = search_names(fabric, names);
  std::vector<NameMatches> all;
  for (std::size_t index = 0; index < names.size(); ++index) {
    settle_ports(fabric, target, matches[index]);
    all.push_back({names[index], std::move(matches[index])});
  }
  return all;
}

bool is_group(const Fabric& fabric, std::span<const Match> matches) {
  if (matches.size() < 2) return false;
  const Node& first = fabric.nodes[matches.front().node];
  if (std::ranges::all_of(matches, [&](const Match& match) { return match.node == matches.front().node; })) {
    // An odd one out is the other reading of a label such as "1/2".
    return matches.size() % 2 == 0 && matches.front().port;
  }
  std::set<std::string> names;
  return std::ranges::all_of(matches, [&](const Match& match) {
    const Node& node = fabric.nodes[match.node];
    const bool is_of_one = first.is_switch()
                               ? node.name.starts_with("MF0;") && host_name(node.name) == host_name(first.name)
                               : host_of(node) && host_of(node) == host_of(first);
    return is_of_one && match.port == matches.front().port && names.insert(short_name(node)).second;
  });
}

std::string describe_absent(const Fabric& fabric, std::span<const std::string> names) {
  const std::string doubt = blind_spots(fabric);
  return fmt::format("no node is named {}{}", quote(compress_hostlist({names.begin(), names.end()})),
                     doubt.empty() ? ", unless its links are down" : doubt);
}

void require_all_found(const Fabric& fabric, const Selection& selection) {
  const auto& absent = selection.absent;
  if (absent.size() == 1) fail_unknown(fabric, {absent[0], Target::Name{absent[0]}});
  if (!absent.empty()) throw Error(ErrorKind::target, describe_absent(fabric, absent));
}

Selection select(const Fabric& fabric, std::string_view text) {
  const auto all = look_up_all(fabric, text);
  for (const NameMatches& named : all) {
    if (named.matches.size() > 1 && !is_group(fabric, named.matches)) fail_ambiguous(fabric, named.text, named.matches);
  }
  return merged(fabric, text, all);
}

std::vector<Match> resolve_all(const Fabric& fabric, std::string_view text) {
  Selection selection = merged(fabric, text, look_up_all(fabric, text));
  require_all_found(fabric, selection);
  return std::move(selection.matches);
}

std::vector<Match> resolve_group(const Fabric& fabric, std::string_view text) {
  Selection selection = select(fabric, text);
  require_all_found(fabric, selection);
  return std::move(selection.matches);
}

Match resolve(const Fabric& fabric, const Target& target) {
  const auto found = resolve_all(fabric, target.text);
  if (found.size() > 1) fail_ambiguous(fabric, target.text, found);
  return found.front();
}

void require_port(std::string_view name, wire::NodeType type, PortNumber port_count, PortNumber port) {
  const unsigned first = type == wire::NodeType::switch_node ? 0 : 1;
  if (port < first || port > port_count) {
    fail(ErrorKind::target, "{} has no port {}: its ports are {} to {}", name, port, first, port_count);
  }
}

}  // namespace ibsh::model
