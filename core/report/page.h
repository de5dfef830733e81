#pragma once

#include "checks/ber.h"

namespace ibsh::report {

/// What a page shows beside the fabric and its findings.
struct PageParts {
  std::string source;   ///< where the fabric came from
  std::string caveats;  ///< what the findings leave out
  std::span<const checks::LinkBer> link_bers;
  std::optional<List> work;  ///< the rows of a work list, if there is a plan
  std::string history;       ///< the sections of `timeline_html`
};

/// One HTML page that needs no other file.
std::string to_html(model::Fabric fabric, std::span<const checks::Finding> findings, const PageParts& parts);

}  // namespace ibsh::report
