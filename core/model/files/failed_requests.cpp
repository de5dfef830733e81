#include "model/files/failed_requests.h"

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"
#include "model/files/port_report.h"
#include "wire/smp_attributes.h"

namespace ibsh::model {

namespace {

bool tells_of_failure(std::string_view line) {
  constexpr std::array signs{"bad status", "timed out", "mad_rpc:", "_do_madrpc", "skipping port"};
  // A node's description may say anything.
  const std::string words = lowercase(line.substr(0, line.find(is_port_line(line) ? '\'' : '"')));
  return !line.starts_with('#') &&
         std::ranges::any_of(signs, [&](const char* sign) { return words.find(sign) != std::string::npos; });
}

/// The characters of `allowed` that follow `lead`.
std::string_view word_after(std::string_view line, std::string_view lead, std::string_view allowed) {
  const std::size_t start = line.find(lead);
  if (start == std::string_view::npos) return {};
  line.remove_prefix(start + lead.size());
  return line.substr(0, line.find_first_not_of(allowed));
}

struct FailedRequest {
  std::vector<std::string_view> route;
  std::optional<std::uint64_t> attribute;
  std::optional<std::uint64_t> modifier;
};

/// "umad (DR path slid 0; dlid 0; 0,1,3,2 Attr 0x11:0) bad status 110; Connection timed out"
FailedRequest request_in(std::string_view line) {
  const auto attribute = split(word_after(line, "Attr ", "0123456789abcdefx:"), ':');
  FailedRequest request{split(word_after(line, "; 0,", "0123456789,"), ',')};
  if (attribute.size() != 2) return request;
  request.attribute = try_parse_number(attribute[0]);
  request.modifier = try_parse_number(attribute[1]);
  return request;
}

std::optional<PortRef> place_of(const FailedRequest& request, const Fabric& fabric) {
  std::optional<PortRef> at;
  NodeId node = fabric.origin.node;
  for (const std::string_view hop : request.route) {
    const auto port = try_parse_number(hop);
    if (!port || *port > fabric.nodes[node].port_count()) return std::nullopt;
    const PortRef exit{node, static_cast<PortNumber>(*port)};
    at = fabric.port(exit).peer;
    if (!at) return exit;
    node = at->node;
  }
  if (at && request.attribute == wire::PortInfo::id && request.modifier &&
      *request.modifier <= fabric.nodes[node].port_count())
    at->port = static_cast<PortNumber>(*request.modifier);
  return at;
}

}  // namespace

void note_failed_requests(const TextFile& file, Fabric& fabric) {
  std::set<PortRef> places;
  std::optional<std::size_t> unplaced;
  file.for_each_line([&](std::string_view line, std::size_t number) {
    if (!tells_of_failure(line)) return;
    const FailedRequest request = request_in(line);
    // Many devices refuse this one, and it only tells FDR10 from QDR.
    if (request.attribute == wire::MlnxExtPortInfo::id) return;
    const auto at = place_of(request, fabric);
    if (!at) {
      unplaced = unplaced.value_or(number);
    } else if (places.insert(*at).second) {
      fabric.gaps.push_back(
          {*at,
           fmt::format("a request through this port failed (line {} of the file), so nodes behind it may be missing",
                       number)});
    }
  });
  // libibmad follows a line without a route by one that has it.
  if (unplaced && places.empty())
    fabric.gaps.push_back(
        {fabric.origin,
         fmt::format("a request from here failed (line {} of the file), so nodes may be missing", *unplaced)});
}

}  // namespace ibsh::model
