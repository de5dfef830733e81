#pragma once

#include "checks/ber.h"

namespace ibsh::report {

/// One HTML page that needs no other file. `source` says where the fabric came from, and `caveats` what the findings
/// leave out. `work` is the rows of a work list, if there is a plan.
std::string to_html(model::Fabric fabric, std::span<const checks::Finding> findings, std::string_view source,
std::string_view caveats, std::span<const checks::LinkBer> link_bers, const std::optional<List>& work = std::nullopt);

}  // namespace ibsh::report
