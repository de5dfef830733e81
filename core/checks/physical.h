#pragma once

// The physical layer is judged in two steps: a glance at every port, and then all that there is of a few.

#include "checks/finding.h"

namespace ibsh::checks {

class Scope;

/// What the second step reads.
model::Topics topics_of_suspects();
/// The ports at which a glance leaves a doubt, with their peers.
std::set<model::PortRef> suspect_ports(const model::Fabric& fabric, const Options& options);

/// A sentence on the linked ports whose devices do not tell their bit errors or modules; empty if all do.
std::string unexamined_ports_in(const model::Fabric& fabric, const Scope* scope);

/// Makes one finding of all that a cable's module, bit errors, drops and counters show. It comes after silencing, so
/// that a known fault hides no new one.
void fold_bad_cables(const model::Fabric& fabric, const Options& options, std::vector<Finding>& findings);

/// Adds to a finding at a port without a link what the device says of the reason, and what to do.
void add_down_reason(const model::Fabric& fabric, Finding& finding);

}  // namespace ibsh::checks
