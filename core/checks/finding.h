#pragma once

#include <set>

#include "base/value.h"
#include "model/fabric.h"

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

struct Finding {
  Severity severity = Severity::warning;
  std::string code;
  std::optional<Place> at;    ///< none for the fabric as a whole
  std::optional<Place> peer;  ///< the other end of the cable, or the other party
  std::string message;
  std::string hint;  ///< the next step
};

/// Per counter, the highest count that is no finding; none for one that is not judged.
using Thresholds = std::array<std::optional<std::uint64_t>, wire::counter_count>;

struct Options {
  wire::Rate expected;                         ///< the least that a link should run at
  std::optional<Thresholds> thresholds;        ///< instead of the built-in ones
  const model::Fabric* baseline = nullptr;     ///< an earlier reading: only what was counted since is judged
  std::set<std::string, std::less<>> skipped;  ///< codes
};

/// Judges what `fabric` holds, and says what it could not judge. Worst first; places refer to `fabric`.
std::vector<Finding> run_checks(const model::Fabric& fabric, const Options& options = {});

/// Whether any is an error or a warning.
bool needs_attention(std::span<const Finding> findings);

/// `severity`, `code`, `guid`, `name`, `port`, `peer_guid`, `peer_name`, `peer_port`, `message`, `hint`.
Record to_row(const model::Fabric& fabric, const Finding& finding);

}  // namespace ibsh::checks
