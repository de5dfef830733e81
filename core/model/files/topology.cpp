#include "model/files/topology.h"

#include <map>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "model/files/cable_claims.h"
#include "model/files/failed_requests.h"
#include "model/files/limits.h"
#include "model/files/port_report.h"
#include "model/files/subnet_list.h"
#include "model/files/topology_line.h"
#include "model/node_names.h"
#include "model/planes.h"

namespace ibsh::model {
namespace {

using namespace topology;

/// The GUID in an ibnetdiscover id such as "S-0002c90200400098".
std::optional<Guid> guid_in_id(std::string_view id) {
  return id.size() == 18 && id[1] == '-' ? try_parse_guid(id.substr(2)) : std::nullopt;
}

class TopologyReader {
 public:
  explicit TopologyReader(const TextFile& file) : file_(file) {}

  Fabric read() && {
    file_.for_each_line([this](std::string_view text, std::size_t number) {
      line_ = number;
      has_port_lines_ |= is_port_line(text);
      has_subnet_lines_ |= is_subnet_line(text);
      std::visit([this](const auto& line) { this->add(line); }, parse_line(text));
    });
    if (facts_line_ != 0) file_.fail_at(facts_line_, "no node follows this line; is the file cut short?");
    if (fabric_.nodes.empty() && has_port_lines_) return read_port_report(file_);
    if (fabric_.nodes.empty() && has_subnet_lines_) return read_subnet_list(file_);
    if (fabric_.nodes.empty()) {
      fail(ErrorKind::file,
           "{} describes no node: expected an ibsim topology, the output of ibnetdiscover or a subnet.lst", file_.name);
    }
    CableClaims claims;
    for (const auto& [at, cable] : cables_) claims.emplace_hint(claims.end(), at, claim_of(at, cable));
    if (cables_.empty() && !is_lone_adapter())
      file_.fail_at(line_, "the file ends before its first cable; is it cut short?");
    NodeNames().apply(fabric_);
    connect_claimed(fabric_, claims);
    choose_origin();
    return std::move(fabric_);
  }

 private:
  struct Cable {
    CableLine end;
    std::size_t line;
  };
  struct Declaration {
    NodeId node;
    std::size_t line;
  };

  static void add(const OtherLine& /*unused*/) {}

  void add(const OriginLine& origin) {
    origin_ = origin;
    origin_line_ = line_;
  }

  void add(const UnreadLine& unread) {
    if (fabric_.nodes.empty() || unread.port > fabric_.nodes.back().port_count()) return;
    fabric_.gaps.emplace_back(PortRef{static_cast<NodeId>(fabric_.nodes.size() - 1), unread.port},
                              "what lies behind this port could not be read when the file was written");
  }

  void add(const FactLine& fact) {
    facts_[fact.kind] = fact.value;
    facts_line_ = line_;
  }

  std::optional<std::uint64_t> fact(FactLine::Kind kind) const {
    const auto found = facts_.find(kind);
    return found == facts_.end() ? std::nullopt : std::optional(found->second);
  }

  void add(const NodeLine& line) {
    const auto id = static_cast<NodeId>(fabric_.nodes.size());
    if (const auto [first, added] = declared_.emplace(line.id, Declaration{id, line_}); !added) {
      fail(ErrorKind::file, "{} is already described at line {}", quote(line.id), first->second.line);
    }
    Node node;
    node.type = line.type;
    node.description = line.description.value_or(line.id);
    node.ports.resize(line.port_count + 1U);
    std::uint64_t& next_guid = next_guid_[line.type];
    node.guid = Guid{fact(FactLine::Kind::node_guid).value_or(guid_in_id(line.id).value_or(Guid{next_guid}).value)};
    next_guid = node.guid.value + (node.is_switch() ? 1 : node.ports.size());
    node.system_guid = Guid{fact(FactLine::Kind::system_guid).value_or(node.guid.value)};
    if (const auto vendor = fact(FactLine::Kind::vendor_id)) node.vendor_id = static_cast<std::uint32_t>(*vendor);
    if (const auto device = fact(FactLine::Kind::device_id)) node.device_id = static_cast<std::uint16_t>(*device);
    if (node.is_switch()) {
      node.ports[0].guid = node.guid;
      node.ports[0].lid = line.lids.base;
      node.ports[0].lmc = line.lids.lmc;
    }
    size_.count_node(node.ports.size());
    fabric_.nodes.push_back(std::move(node));
    ids_.push_back(line.id);
    facts_.clear();
    facts_line_ = 0;
  }

  void add(const CableLine& line) {
    if (fabric_.nodes.empty() || facts_line_ != 0) {
      fail(ErrorKind::file, "this cable belongs to no node: a line such as Switch 36 \"leaf1\" must come before it");
    }
    Node& node = fabric_.nodes.back();
    const PortRef at{static_cast<NodeId>(fabric_.nodes.size() - 1), line.port};
    if (line.port > node.port_count()) {
      fail(ErrorKind::file, "{} has {}, so no port {}", quote(ids_.back()), counted(node.port_count(), "port"),
           line.port);
    }
    if (const auto [first, added] = cables_.emplace(at, Cable{line, line_}); !added) {
      fail(ErrorKind::file, "{} is already cabled at line {}", label(at), first->second.line);
    }
    Port& port = node.ports[line.port];
    port.rate = line.rate;
    if (node.is_switch()) return;
    port.guid = line.port_guid.value_or(Guid{node.guid.value + line.port});
    port.lid = line.lids.base;
    port.lmc = line.lids.lmc;
  }

  std::string label(PortRef at) const { return fmt::format("{}[{}]", quote(ids_[at.node]), at.port); }

  [[noreturn]] void fail_undescribed(std::size_t line, std::string_view subject) const {
    file_.fail_at(line, fmt::format("{}, which is not described when the file ends at line {}; is it cut short?",
                                    subject, line_));
  }

  /// ibnetdiscover lists switches first, so nothing was cut off a report that begins with an adapter and has no cable.
  bool is_lone_adapter() const {
    return ids_.size() == 1 && !fabric_.nodes[0].is_switch() && guid_in_id(ids_[0]) &&
           (origin_ || file_.content.ends_with('\n'));
  }

  CableClaim claim_of(PortRef at, const Cable& cable) const {
    const auto declaration = declared_.find(cable.end.peer_id);
    if (declaration == declared_.end()) {
      fail_undescribed(cable.line, fmt::format("{} leads to {}", label(at), quote(cable.end.peer_id)));
    }
    const PortRef peer{declaration->second.node, cable.end.peer_port};
    // What a tool has seen of a changing fabric may disagree with itself. What a person has typed must not.
    const bool is_typed = !guid_in_id(ids_[at.node]);
    const auto back = cables_.find(peer);
    if (back != cables_.end()) {
      const bool is_unended_last_line = cable.line == line_ && !file_.content.ends_with('\n');
      if (is_unended_last_line && back->second.end.rate.speed && !cable.end.rate.speed)
        file_.fail_at(cable.line, "the line ends before its rate; is the file cut short?");
      if (is_typed) require_agreement(at, cable, peer, back->second);
    } else if (const bool may_be_cut = is_past_the_end(peer, at); may_be_cut || is_typed) {
      file_.fail_at(cable.line,
                    fmt::format("{} leads to {}, but that node (line {}) lists no cable there{}", label(at),
                                label(peer), declaration->second.line, may_be_cut ? "; is the file cut short?" : ""));
    }
    return {peer, cable.line};
  }

  /// Whether a line for `peer` would come after the last, and its node has no other line for the cable from `at`.
  bool is_past_the_end(PortRef peer, PortRef at) const {
    return peer.node + 1 == ids_.size() &&
           std::none_of(cables_.lower_bound({peer.node, 0}), cables_.end(), [&](const auto& entry) {
             return entry.first > peer ||
                    (entry.second.end.peer_id == ids_[at.node] && entry.second.end.peer_port == at.port);
           });
  }

  void require_agreement(PortRef at, const Cable& cable, PortRef peer, const Cable& other) const {
    if (other.end.peer_id != ids_[at.node] || other.end.peer_port != at.port) {
      file_.fail_at(cable.line,
                    fmt::format("the ends of a cable disagree: {} leads to {}, but line {} leads from there to {}[{}]",
                                label(at), label(peer), other.line, quote(other.end.peer_id), other.end.peer_port));
    }
    if (const std::string rates = rate_disagreement(cable.end.rate, other.end.rate); !rates.empty())
      file_.fail_at(cable.line,
                    fmt::format("the ends of a cable disagree: this line and line {} have {}", other.line, rates));
  }

  void choose_origin() {
    NodeId id = 0;
    if (origin_) {
      const auto found = std::ranges::find(fabric_.nodes, origin_->node, &Node::guid);
      if (found == fabric_.nodes.end())
        fail_undescribed(origin_line_, "the sweep began at " + to_string(origin_->node));
      id = static_cast<NodeId>(found - fabric_.nodes.begin());
    }
    const Node& node = fabric_.nodes[id];
    fabric_.origin = {id, 0};
    if (node.is_switch()) return;
    const auto linked = node.linked_ports();
    fabric_.origin.port = linked.empty() ? 1 : linked.front();
    // A port without a link has no line, but its GUID follows its node's.
    if (linked.empty() && origin_ && origin_->port.value - node.guid.value - 1 < node.port_count())
      fabric_.origin.port = static_cast<PortNumber>(origin_->port.value - node.guid.value);
    for (const PortNumber number : linked) {
      if (origin_ && node.ports[number].guid == origin_->port) fabric_.origin.port = number;
    }
  }

  const TextFile& file_;
  bool has_subnet_lines_ = false;
  bool has_port_lines_ = false;
  std::size_t line_ = 0;
  Fabric fabric_;
  SizeGuard size_;
  std::vector<std::string> ids_;
  std::unordered_map<std::string, Declaration> declared_;
  std::map<PortRef, Cable> cables_;
  std::map<FactLine::Kind, std::uint64_t> facts_;
  std::size_t facts_line_ = 0;
  std::optional<OriginLine> origin_;
  std::size_t origin_line_ = 0;
  std::map<wire::NodeType, std::uint64_t> next_guid_{
      {wire::NodeType::ca, 0x100000}, {wire::NodeType::switch_node, 0x200000}, {wire::NodeType::router, 0}};
};

}  // namespace

Fabric read_topology(const TextFile& file) {
  Fabric fabric = TopologyReader(file).read();
  note_failed_requests(file, fabric);
  number_planes(fabric);
  return fabric;
}

bool states_guids(const TextFile& file) {
  bool found = false;
  file.for_each_line([&](std::string_view text, std::size_t /*number*/) {
    if (found) return;
    const Line line = parse_line(text);
    const auto* fact = std::get_if<FactLine>(&line);
    const auto* node = std::get_if<NodeLine>(&line);
    found = is_port_line(text) || is_subnet_line(text) ||
            (fact != nullptr && fact->kind == FactLine::Kind::node_guid) || (node != nullptr && guid_in_id(node->id));
  });
  return found;
}

}  // namespace ibsh::model
