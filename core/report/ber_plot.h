#pragma once

#include "checks/ber.h"

namespace ibsh::report {

/// A section of the page with every link's bit error rate against its limit; empty if no rate is known. A link that
/// has a finding leads to that finding's details.
std::string ber_section(const model::Fabric& fabric, std::span<const checks::LinkBer> links,
                        std::span<const checks::Finding> findings);

}  // namespace ibsh::report
