#pragma once

#include "checks/finding.h"
#include "commands/session.h"

namespace ibsh::commands {

/// The checks in a site's own script.
class SiteChecks {
 public:
  /// Fails if the script does, or declares no check.
  SiteChecks(Session& session, const std::string& path);

  const std::vector<std::string>& codes() const { return codes_; }
  /// A check that fails gives an `incomplete` finding, and stops no other.
  void run(const model::Fabric& fabric, const checks::Options& options, std::vector<checks::Finding>& out) const;

 private:
  std::unique_ptr<SiteScript> script_;
  std::vector<std::string> codes_;
};

}  // namespace ibsh::commands
