#pragma once

#include "checks/finding.h"
#include "commands/session.h"

namespace ibsh::commands {

/// The checks in a site's own scripts.
class SiteChecks {
 public:
  /// Fails if a script does, or declares no check. Each has an interpreter of its own.
  SiteChecks(Session& session, std::span<const std::string> paths);

  const std::vector<std::string>& codes() const { return codes_; }
  /// A check that fails gives an `incomplete` finding, and stops no other.
  void run(const model::Fabric& fabric, const checks::Options& options, std::vector<checks::Finding>& out) const;

 private:
  std::vector<std::unique_ptr<SiteScript>> scripts_;
  std::vector<std::string> codes_;
};

}  // namespace ibsh::commands
