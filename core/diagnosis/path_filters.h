#pragma once

// What drops a packet although its route arrives: P_Key filters and SL2VL tables.

#include "base/value.h"
#include "diagnosis/path_reads.h"

namespace ibsh::diagnosis {

/// Worst first.
enum class Verdict : std::uint8_t { broken, unknown, degraded, ok };

std::string to_string(Verdict verdict);

struct Reason {
  Verdict verdict;
  std::string code;
  std::string message;
};

/// The paths between two end ports, both ways.
struct RoundTrip {
  std::array<model::PortRef, 2> ends;
  std::vector<routing::Path> to_base_lids;
  std::vector<routing::Path> alternatives;  ///< to further LIDs, on further planes, or by adaptive routing
};

/// Reads the P_Key and SL2VL tables that the packets meet.
void read_filters(const LiveFabric& live, model::Fabric& fabric, const RoundTrip& trip);

/// Returns the partitions that the ends can use, if that is known.
Value judge_partitions(const model::Fabric& fabric, const RoundTrip& trip, std::vector<Reason>& reasons);
void judge_service_levels(const model::Fabric& fabric, const RoundTrip& trip, bool is_live,
                          std::vector<Reason>& reasons);

}  // namespace ibsh::diagnosis
