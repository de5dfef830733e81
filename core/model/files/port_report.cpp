#include "model/files/port_report.h"

#include <map>

#include "base/error.h"
#include "base/text.h"
#include "model/files/cable_claims.h"
#include "model/files/limits.h"
#include "model/node_names.h"

namespace ibsh::model {
namespace {

/// One end in `CA 44 1 0x78e7d10300215995 4x QDR - SW 142 32 0x0008f10500108c9e ( 'node6 HCA-1' - 'leaf1' )`.
struct End {
  wire::NodeType type = wire::NodeType::ca;
  std::optional<Lid> lid;
  PortNumber port = 0;
  Guid guid;
};

struct PortLine {
  std::size_t number = 0;
  End here;
  wire::Rate rate;
  std::optional<End> there;
  std::string descriptions;  ///< from the first quote to the last, without them
};

constexpr std::string_view between_descriptions = "' - '";

std::string_view take_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trim(text.substr(word.size()));
  return word;
}

std::optional<wire::NodeType> type_named(std::string_view word) {
  if (equal_ignoring_case(word, "SW")) return wire::NodeType::switch_node;
  if (equal_ignoring_case(word, "CA")) return wire::NodeType::ca;
  if (equal_ignoring_case(word, "RT")) return wire::NodeType::router;
  return std::nullopt;
}

End take_end(std::string_view& text) {
  const auto type = type_named(take_word(text));
  if (!type) fail(ErrorKind::file, "expected SW, CA or RT; is the file cut short?");
  return {*type, assigned_lid(within("LID", [&] { return parse_number<std::uint16_t>(take_word(text)); })),
          static_cast<PortNumber>(within("port", [&] { return parse_in_range(take_word(text), 1, 255); })),
          Guid{within("GUID", [&] { return parse_number<std::uint64_t>(take_word(text), Radix::hex); })}};
}

PortLine parse_port_line(std::string_view text, std::size_t number) {
  const std::size_t first = text.find('\'');
  const std::size_t last = text.rfind('\'');
  if (first == last) fail(ErrorKind::file, "expected a description in single quotes; is the file cut short?");
  std::string_view fields = text.substr(0, first);
  PortLine line{.number = number,
                .here = take_end(fields),
                .descriptions = std::string(text.substr(first + 1, last - first - 1))};
  const std::string_view width = take_word(fields);
  const std::string_view speed = take_word(fields);
  if (take_word(fields) != "-") return line;
  line.there = take_end(fields);
  if (!text.ends_with(')')) fail(ErrorKind::file, "a closing ) is missing; is the file cut short?");
  // ibnetdiscover prints question marks for what it does not know.
  if (!width.starts_with('?')) line.rate.width = wire::parse_rate(width).width;
  if (!speed.starts_with('?')) line.rate.speed = wire::parse_rate(speed).speed;
  return line;
}

/// A description may itself hold the separator. The other end's line has the same two in the other order.
std::string_view own_description(const PortLine& line, const PortLine& other) {
  const std::string_view both = line.descriptions;
  const std::size_t first = both.find(between_descriptions);
  for (std::size_t at = first; at != std::string_view::npos; at = both.find(between_descriptions, at + 1)) {
    if (other.descriptions.ends_with(both.substr(0, at)) &&
        other.descriptions.starts_with(both.substr(at + between_descriptions.size())))
      return both.substr(0, at);
  }
  return both.substr(0, first);
}

class PortReportReader {
 public:
  explicit PortReportReader(const TextFile& file) : file_(file) {}

  Fabric read() && {
    file_.for_each_line([this](std::string_view text, std::size_t number) {
      if (is_port_line(text)) add(parse_port_line(text, number));
    });
    CableClaims claims;
    for (const auto& [at, line] : lines_) {
      if (line.there) claims.emplace_hint(claims.end(), at, take_cable(at, line));
    }
    require_whole_last_switch();
    choose_origin();
    NodeNames().apply(fabric_);
    connect_claimed(fabric_, claims);
    return std::move(fabric_);
  }

 private:
  static std::string label(const End& end) { return fmt::format("{}/{}", to_string(end.guid), end.port); }

  void add(const PortLine& line) {
    const End& end = line.here;
    const auto [entry, is_new] = ids_.emplace(end.guid, static_cast<NodeId>(fabric_.nodes.size()));
    if (is_new) size_.count_node(end.port);
    if (is_new) fabric_.nodes.push_back({.guid = end.guid, .system_guid = end.guid, .type = end.type});
    const PortRef at{entry->second, end.port};
    if (const auto [first, added] = lines_.emplace(at, line); !added)
      fail(ErrorKind::file, "{} is already listed at line {}", label(end), first->second.number);
    Node& node = fabric_.nodes[at.node];
    node.ports.resize(std::max<std::size_t>(node.ports.size(), end.port + 1U));
    node.ports[end.port].rate = line.rate;
    Port& end_port = node.ports[node.is_switch() ? 0 : end.port];
    end_port.guid = end.guid;
    end_port.lid = end.lid;
    if (!line.there) node.description = line.descriptions;
  }

  CableClaim take_cable(PortRef at, const PortLine& line) {
    const auto id = ids_.find(line.there->guid);
    const auto back = id == ids_.end() ? lines_.end() : lines_.find({id->second, line.there->port});
    if (id == ids_.end() ||
        (back == lines_.end() && id->second + 1 == fabric_.nodes.size() && fabric_.nodes.back().is_switch())) {
      file_.fail_at(line.number, fmt::format("{} leads to {}, which has no line of its own; is the file cut short?",
                                             label(line.here), label(*line.there)));
    }
    fabric_.nodes[at.node].description = own_description(line, back == lines_.end() ? line : back->second);
    return {{id->second, line.there->port}, line.number};
  }

  /// A switch's ports are listed downwards, cabled or not, unless someone has filtered the report.
  void require_whole_last_switch() const {
    const auto& [at, line] = *lines_.lower_bound({static_cast<NodeId>(fabric_.nodes.size() - 1), 0});
    const bool lists_spare_ports = std::ranges::any_of(lines_, [](const auto& entry) { return !entry.second.there; });
    if (fabric_.nodes.back().is_switch() && at.port > 1 && lists_spare_ports)
      file_.fail_at(line.number, "the switch's lower ports are missing; is the file cut short?");
  }

  /// ibnetdiscover lists the node that it ran on last.
  void choose_origin() {
    const Node& node = fabric_.nodes.back();
    fabric_.origin = {static_cast<NodeId>(fabric_.nodes.size() - 1),
                      node.is_switch() ? PortNumber{0} : node.port_count()};
  }

  const TextFile& file_;
  Fabric fabric_;
  SizeGuard size_;
  std::map<Guid, NodeId> ids_;
  std::map<PortRef, PortLine> lines_;
};

}  // namespace

bool is_port_line(std::string_view line) {
  return type_named(take_word(line)) && try_parse_number(take_word(line)) && try_parse_number(take_word(line));
}

Fabric read_port_report(const TextFile& file) { return PortReportReader(file).read(); }

}  // namespace ibsh::model
