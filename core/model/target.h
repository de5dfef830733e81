#pragma once

#include <span>
#include <variant>

#include "model/fabric.h"

namespace ibsh::model {

/// What a user typed to point at a node or a port.
struct Target {
  /// The text may end in a port or not: only a fabric can tell, because names contain slashes too.
  struct Name {
    std::string text;
  };

  std::string text;
  std::variant<Name, Lid, Guid, DirectedRoute> key;
  std::optional<PortNumber> port;
  bool has_prefix = false;  ///< `name:`, `lid:`, `guid:` or `dr:` said what it is

  static Target parse(std::string_view text);
};

struct Match {
  NodeId node = 0;
  std::optional<PortNumber> port;  ///< the one given, or the one that an adapter's LID or port GUID stands for
};

/// One name of a hostlist, or any other target, and what it matches.
struct NameMatches {
  std::string text;
  std::vector<Match> matches;  ///< empty if the fabric has no such node
};

/// What each name in `text` matches, for callers to whom a name without a node is no error.
std::vector<NameMatches> look_up_all(const Fabric& fabric, std::string_view text);

/// Every node or port that `text` means, each once: an address, a name, a host's adapters, a panel label or a hostlist
/// of names, in any letter case. Fails if a name matches nothing.
std::vector<Match> resolve_all(const Fabric& fabric, std::string_view text);

/// Whether these are several that belong together: the adapters of a host, the chips of a switch, or a cage's ports.
bool is_group(const Fabric& fabric, std::span<const Match> matches);

struct Selection {
  std::vector<Match> matches;
  std::vector<std::string> absent;  ///< the names in a hostlist that match nothing
};

/// As `resolve_all`, but a name that unrelated nodes share is ambiguous, and only one name of a hostlist must match.
Selection select(const Fabric& fabric, std::string_view text);
/// Fails if any is absent.
void require_all_found(const Fabric& fabric, const Selection& selection);
std::string describe_absent(const Fabric& fabric, std::span<const std::string> names);
/// `select`, where every name must match.
std::vector<Match> resolve_group(const Fabric& fabric, std::string_view text);

/// The one node or port that `target` means. Fails with near names if nothing matches, and with the candidates if
/// several do.
Match resolve(const Fabric& fabric, const Target& target);

/// Fails if `target` reads as an address, yet is also the name of a node that is not at that address.
void require_unmistakable(const Fabric& fabric, const Target& target);

/// "node7" for "node7 mlx5_0", and "leaf1" for a managed switch's "MF0;leaf1:MQM8700/U1".
std::string_view host_name(std::string_view name);

/// Whether more than one port has this LID.
bool is_shared(const Fabric& fabric, Lid lid);

/// The nodes, or their ports, whose name is exactly `text`.
std::vector<Match> find_named(const Fabric& fabric, std::string_view text);

/// Fails unless such a node has this port.
void require_port(std::string_view name, wire::NodeType type, PortNumber port_count, PortNumber port);

}  // namespace ibsh::model
