#pragma once

#include "model/fabric.h"

namespace ibsh::report {

/// What crossed a link between two readings, per second. A rate is unknown rather than wrong: where its counter was
/// not read, was reset or is stuck.
struct LinkRates {
  model::PortRef at;
  std::optional<model::PortRef> peer;
  std::optional<double> xmit_bytes;
  std::optional<double> rcv_bytes;
  std::optional<double> utilization;  ///< of the busier direction, in percent
  std::optional<double> xmit_wait;
  std::optional<double> peer_xmit_wait;
  std::optional<double> errors;  ///< of both ends; at least this many if `notes` tells of a counter that is unknown
  std::vector<std::string> notes;
  bool is_wait_saturated = false;  ///< at either end, which may then be the most congested of all
};

/// The two are readings of one sweep, which differ only in their counters.
std::vector<LinkRates> link_rates(const model::Fabric& before, const model::Fabric& after);

enum class Measure { all, errors, congestion, traffic };

/// The `count` worst links, worst first. For `all`, each of the other measures has an equal share of them.
std::vector<LinkRates> top_links(const std::vector<LinkRates>& links, Measure measure, std::size_t count);

}  // namespace ibsh::report
