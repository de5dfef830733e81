#pragma once

// What the families of checks share. Each is a function in a file of its own, and a line in run.cpp's table.

#include "checks/finding.h"

namespace ibsh::checks {

using Findings = std::vector<Finding>;

/// A finding at a port, which names the other end of its cable too.
Finding at_cable(const model::Fabric& fabric, model::PortRef at, Severity severity, std::string code,
                 std::string message, std::string hint);

/// "leaf2" or "leaf2/5"
std::string label(const model::Fabric& fabric, const Place& place);
/// "a, b, c and 4 more"
std::string some_of(std::span<const std::string> words);

/// Adds findings that say the same of different places; as one, if they are so many that the cause must be common.
/// `subject` is what each is about: "node".
void add_folded(const model::Fabric& fabric, Findings alike, std::string_view subject, Findings& out);

/// A sweep meets nodes in an order that differs from run to run.
void sort_by_place(const model::Fabric& fabric, std::span<Finding> findings);

/// The ports that can have a LID and are on the fabric, in the order of `nodes_in_order`.
std::vector<model::PortRef> end_ports(const model::Fabric& fabric);
/// The ports with a master SM.
std::vector<model::PortRef> masters(const model::Fabric& fabric);
/// Whether `no_sm` applies.
bool lacks_sm(const model::Fabric& fabric);

/// What sharpens the judgement of routes. Without it they are still judged.
model::Topics route_details();

void check_silent_nodes(const model::Fabric& fabric, const Options& options, Findings& out);
void check_reach(const model::Fabric& fabric, const Options& options, Findings& out);
void check_addresses(const model::Fabric& fabric, const Options& options, Findings& out);
void check_managers(const model::Fabric& fabric, const Options& options, Findings& out);
void check_sm_lids(const model::Fabric& fabric, const Options& options, Findings& out);
void check_port_states(const model::Fabric& fabric, const Options& options, Findings& out);
void check_down_ports(const model::Fabric& fabric, const Options& options, Findings& out);
void check_planes(const model::Fabric& fabric, const Options& options, Findings& out);
void check_rates(const model::Fabric& fabric, const Options& options, Findings& out);
void check_changes(const model::Fabric& fabric, const Options& options, Findings& out);
void check_counters(const model::Fabric& fabric, const Options& options, Findings& out);
void check_modules(const model::Fabric& fabric, const Options& options, Findings& out);
void check_bit_errors(const model::Fabric& fabric, const Options& options, Findings& out);
void check_flaps(const model::Fabric& fabric, const Options& options, Findings& out);
void check_routes(const model::Fabric& fabric, const Options& options, Findings& out);
void check_multicast(const model::Fabric& fabric, const Options& options, Findings& out);
void check_partitions(const model::Fabric& fabric, const Options& options, Findings& out);
void check_mtus(const model::Fabric& fabric, const Options& options, Findings& out);
void check_lanes(const model::Fabric& fabric, const Options& options, Findings& out);
void check_firmware(const model::Fabric& fabric, const Options& options, Findings& out);
void check_fans(const model::Fabric& fabric, const Options& options, Findings& out);
void check_supplies(const model::Fabric& fabric, const Options& options, Findings& out);
void check_temperatures(const model::Fabric& fabric, const Options& options, Findings& out);

/// The codes that `run_checks` would have raised, had there been such a fault.
std::set<std::string_view> codes_examined(const model::Fabric& fabric, const Options& options);

/// Makes one finding of all that follows from a switch none of whose links is Active.
void fold_stalled_switches(const model::Fabric& fabric, const Options& options, Findings& findings);
/// Rewords the findings on links inside a switch, where nobody can reach a cable.
void reword_internal_links(const model::Fabric& fabric, Findings& findings);

/// Reports the sweep's gaps, and what could not be read of `topics`. `out` has the other findings already.
void check_coverage(const model::Fabric& fabric, const model::Topics& topics, Findings& out);

}  // namespace ibsh::checks
