#pragma once

// The syntax of one line of an ibsim topology or of ibnetdiscover's output.

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "wire/link_rate.h"

namespace ibsh::model::topology {

struct LidRange {
  std::optional<Lid> base;
  std::uint8_t lmc = 0;
};

/// `Switch 36 "S-0002c90200400098" # "leaf1" enhanced port 0 lid 9 lmc 0`
struct NodeLine {
  wire::NodeType type = wire::NodeType::ca;
  PortNumber port_count = 0;
  std::string id;
  std::optional<std::string> description;
  LidRange lids;
};

/// `[1](2c90300080e85) "S-0002c90200400098"[27] # lid 17 lmc 0 "leaf1" lid 9 4xQDR`
struct CableLine {
  PortNumber port = 0;
  std::optional<Guid> port_guid;
  std::string peer_id;
  PortNumber peer_port = 0;
  LidRange lids;  ///< the port's own, on an adapter
  wire::Rate rate;
};

/// `devid=0x673c`: a fact about the next node.
struct FactLine {
  enum class Kind { vendor_id, device_id, system_guid, node_guid };
  Kind kind = Kind::vendor_id;
  std::uint64_t value = 0;
};

/// `# Initiated from node 0002c90300080e84 port 0002c90300080e85`
struct OriginLine {
  Guid node;
  Guid port;
};

/// `# Unread behind port 5`: `ib export` could not tell where this port of the node above leads.
struct UnreadLine {
  static constexpr std::string_view lead = "# Unread behind port";
  PortNumber port = 0;
};

/// Comments, banners, prompts and warnings.
struct OtherLine {};

using Line = std::variant<OtherLine, NodeLine, CableLine, FactLine, OriginLine, UnreadLine>;

/// Fails if the line starts like a node, a cable or a fact but is none.
Line parse_line(std::string_view text);

}  // namespace ibsh::model::topology
