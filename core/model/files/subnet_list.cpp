#include "model/files/subnet_list.h"

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"
#include "model/files/cable_claims.h"
#include "model/files/limits.h"
#include "model/node_names.h"

namespace ibsh::model {

namespace {

/// `{ CA-SM Ports:01 SystemGUID:… NodeGUID:… PortGUID:… VenID:0002C9 DevID:101B Rev:000000A1 {n1 HCA-1} LID:0004 PN:01
/// }`
struct ListedEnd {
  Node node;  ///< without its ports
  PortNumber port_count = 0;
  PortNumber port = 0;
  Guid port_guid;
  std::optional<Lid> lid;
  bool has_sm = false;
};

/// What follows `key` in a line that is in lower case, up to a blank or a brace.
std::optional<std::string_view> listed_value(std::string_view text, std::string_view key) {
  const std::size_t at = text.find(key);
  if (at == std::string_view::npos) return std::nullopt;
  text.remove_prefix(at + key.size());
  return text.substr(0, text.find_first_of(" \t{}"));
}

std::uint64_t listed_number(std::string_view text, std::string_view key, std::uint64_t least, std::uint64_t most) {
  const auto value = listed_value(text, lowercase(key) + ':');
  if (!value) fail(ErrorKind::file, "expected {}:; is the file cut short?", key);
  return within(key, [&] { return parse_in_range(*value, least, most, Radix::hex); });
}

/// Where the brace after the description stands. A description may hold braces too.
std::size_t end_of_description(std::string_view text, std::size_t start) {
  for (std::size_t at = start; (at = text.find('}', at)) != std::string_view::npos; ++at) {
    if (trim(text.substr(at + 1)).starts_with("lid:")) return at;
  }
  return std::string_view::npos;
}

/// `lower` is what is left of `line`, in lower case.
ListedEnd take_listed_end(std::string_view line, std::string_view& lower) {
  constexpr std::size_t none = std::string_view::npos;
  const std::size_t start = lower.find('{');
  const std::size_t open = start == none ? none : lower.find('{', start + 1);
  const std::size_t close = open == none ? none : end_of_description(lower, open);
  const std::size_t stop = close == none ? none : lower.find('}', close + 1);
  if (stop == none) fail(ErrorKind::file, "expected both ends of a link, each in braces; is the file cut short?");
  const std::string_view head = trim(lower.substr(start + 1, open - start - 1));
  const std::string_view tail = lower.substr(close + 1, stop - close - 1);
  const std::string_view kind = head.substr(0, head.find_first_of(" \t"));

  ListedEnd end;
  Node& node = end.node;
  if (kind.starts_with("sw")) node.type = wire::NodeType::switch_node;
  if (kind.starts_with("rt")) node.type = wire::NodeType::router;
  node.guid = Guid{listed_number(head, "NodeGUID", 0, all_ones(64))};
  node.system_guid = Guid{listed_number(head, "SystemGUID", 0, all_ones(64))};
  node.vendor_id = static_cast<std::uint32_t>(listed_number(head, "VenID", 0, all_ones(32)) & all_ones(24));
  // Some releases print it in the upper half of 32 bits.
  const std::uint64_t device_id = listed_number(head, "DevID", 0, all_ones(32));
  node.device_id = static_cast<std::uint16_t>(device_id > all_ones(16) ? device_id >> 16U : device_id);
  node.description = line.substr(line.size() - lower.size() + open + 1, close - open - 1);
  end.port = static_cast<PortNumber>(listed_number(tail, "PN", 1, 255));
  end.port_count = std::max(end.port, static_cast<PortNumber>(listed_number(head, "Ports", 0, 255)));
  end.port_guid = Guid{listed_number(head, "PortGUID", 0, all_ones(64))};
  end.lid = assigned_lid(static_cast<std::uint16_t>(listed_number(tail, "LID", 0, Lid::permissive)));
  end.has_sm = kind.ends_with("-sm");
  lower.remove_prefix(stop + 1);
  return end;
}

/// `PHY=4x LOG=ACT SPD=25`, where the speed is that of a lane. What has no name stays unknown.
wire::Rate listed_rate(std::string_view text) {
  wire::Rate rate;
  for (const auto& [name, width] : wire::widths) {
    if (listed_value(text, "phy=") == name) rate.width = width;
  }
  const std::string_view given = listed_value(text, "spd=").value_or("");
  for (const auto& [name, speed] : wire::speeds) {
    const std::string lane = fmt::format("{:g}", *wire::nominal_gbps({wire::widths.front().code, speed}));
    if (!rate.speed && (given == lane || equal_ignoring_case(given, name))) rate.speed = speed;
  }
  return rate;
}

class SubnetListReader {
 public:
  Fabric read(const TextFile& file) && {
    file.for_each_line([this](std::string_view text, std::size_t number) {
      if (is_subnet_line(text)) add(text, number);
    });
    NodeNames().apply(fabric_);
    complete_claims();
    connect_claimed(fabric_, claims_);
    return std::move(fabric_);
  }

 private:
  PortRef add(ListedEnd end) {
    const auto [entry, is_new] = ids_.emplace(end.node.guid, static_cast<NodeId>(fabric_.nodes.size()));
    if (is_new) fabric_.nodes.push_back(std::move(end.node));
    Node& node = fabric_.nodes[entry->second];
    if (is_new) size_.count_node(0);
    if (end.port_count >= node.ports.size()) {
      size_.count_ports(end.port_count + 1U - node.ports.size());
      node.ports.resize(end.port_count + 1U);
    }
    const PortRef end_port{entry->second, node.is_switch() ? PortNumber{0} : end.port};
    fabric_.port(end_port).guid = end.port_guid;
    fabric_.port(end_port).lid = end.lid;
    if (end.has_sm || (is_new && end_port.node == 0)) fabric_.origin = end_port;
    return {entry->second, end.port};
  }

  void add(std::string_view line, std::size_t number) {
    const std::string lower = lowercase(line);
    std::string_view rest = lower;
    const PortRef here = add(take_listed_end(line, rest));
    const PortRef there = add(take_listed_end(line, rest));
    const std::string_view state = listed_value(rest, "log=").value_or("");
    if (state.size() < 3) fail(ErrorKind::file, "expected the link's state, as in LOG=ACT; is the file cut short?");
    if (state == "dwn") return;
    if (const auto [first, added] = claims_.emplace(here, CableClaim{there, number}); !added)
      fail(ErrorKind::file, "this port is already listed at line {}", first->second.line);
    fabric_.port(here).rate = listed_rate(rest);
    if (!state.starts_with("act") && inactive_.insert(std::minmax(here, there)).second)
      fabric_.gaps.push_back({here,
                              fmt::format("its link was not Active when line {} of the file was written", number),
                              {},
                              Gap::Kind::changed});
  }

  /// Lets one line speak for both ends, where the other end has none.
  void complete_claims() {
    CableClaims implied;
    bool lists_both_ends = false;
    for (const auto& [at, claim] : claims_) {
      const auto back = claims_.find(claim.to);
      if (back == claims_.end()) implied.emplace(claim.to, CableClaim{at, claim.line});
      lists_both_ends |= back != claims_.end() && back->second.to == at;
    }
    for (const auto& [at, claim] : implied) fabric_.port(at).rate = fabric_.port(claim.to).rate;
    if (lists_both_ends && !implied.empty()) {
      fabric_.gaps.push_back(
          {implied.begin()->first,
           fmt::format("the file lacks the line of this end of the link, and of {} in all; is it cut short?",
                       counted(implied.size(), "end"))});
    }
    claims_.merge(implied);
  }

  Fabric fabric_;
  SizeGuard size_;
  std::map<Guid, NodeId> ids_;
  CableClaims claims_;
  std::set<std::pair<PortRef, PortRef>> inactive_;
};

}  // namespace

bool is_subnet_line(std::string_view line) {
  if (!line.starts_with('{')) return false;
  const std::string kind = lowercase(trim(line.substr(1)).substr(0, 2));
  return kind == "sw" || kind == "ca" || kind == "rt";
}

Fabric read_subnet_list(const TextFile& file) { return SubnetListReader().read(file); }

}  // namespace ibsh::model
