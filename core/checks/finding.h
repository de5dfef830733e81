#pragma once

#include <set>

#include "base/value.h"
#include "checks/ber_rule.h"
#include "model/fabric.h"
#include "wire/pma_attributes.h"

namespace ibsh::model {
class NodeNames;
}

namespace ibsh::checks {

/// Worst first.
enum class Severity : std::uint8_t { error, warning, info };

std::string to_string(Severity severity);

/// A node, or one of its ports.
struct Place {
  Place(model::NodeId id) : node(id) {}
  Place(model::PortRef at) : node(at.node), port(at.port) {}

  model::NodeId node;
  std::optional<PortNumber> port;
};

/// A node that is not in the fabric, but that the SA or an earlier reading tells of.
struct AbsentNode {
  Guid guid;
  std::string name;
  std::optional<PortNumber> port;
};

/// The cables that a switch lacks.
struct Shortfall {
  std::size_t cables = 0;
  std::optional<double> gbps;
};

struct Finding {
  Severity severity = Severity::warning;
  std::string code;
  std::optional<Place> at;    ///< none for the fabric as a whole
  std::optional<Place> peer;  ///< the other end of the cable, or the other party
  std::string message;
  std::string hint;                       ///< the next step
  bool stands_for_more = false;           ///< its message names further places
  std::vector<Place> further_places;      ///< all of those, if they are known
  std::vector<std::string> effects;       ///< what follows from it, and so is no finding of its own
  std::optional<AbsentNode> absent_peer;  ///< in place of `peer`
  std::optional<Shortfall> shortfall;     ///< if nothing tells why, so that a table may sum up many such findings
};

/// Per counter, the highest count that is no finding.
using Thresholds = std::array<std::optional<std::uint64_t>, wire::counter_count>;

struct Options {
  wire::Rate expected;                         ///< the least that a link should run at
  Thresholds thresholds;                       ///< each takes the place of the built-in one
  std::vector<BerRule> ber_rules;              ///< likewise
  const model::Fabric* baseline = nullptr;     ///< an earlier reading: what has gone or was counted since is judged
  std::set<std::string, std::less<>> skipped;  ///< codes
  bool judges_qos = false;
  model::Topics further_topics;             ///< what other checks than the built-in ones rely on
  const model::NodeNames* names = nullptr;  ///< for nodes that are not in the fabric
  bool is_baseline_from_history = false;    ///< it then moves on by itself, as a snapshot does not
};

std::vector<std::string> built_in_codes();
/// What a live fabric must be read for.
model::Topics topics_for(const Options& options);

/// Judges what `fabric` holds, and says what it could not judge. Worst first; places refer to `fabric`.
std::vector<Finding> run_checks(const model::Fabric& fabric, const Options& options = {});

/// The built-in codes that `fabric` holds enough for.
std::vector<std::string> codes_judged_in(const model::Fabric& fabric);
/// Two sentences: what these options had examined in `fabric`, and what not.
std::string extent_of_checks(const model::Fabric& fabric, const Options& options);

/// Whether any is an error or a warning.
bool needs_attention(std::span<const Finding> findings);

/// `severity`, `code`, `guid`, `name`, `port`, `peer_guid`, `peer_name`, `peer_port`, `message`, `hint`, `effects`;
/// and the short names and labels of both places.
Record to_row(const model::Fabric& fabric, const Finding& finding);

}  // namespace ibsh::checks
