#pragma once

#include <functional>
#include <memory>

#include "base/monitor.h"
#include "base/text_file.h"
#include "base/value.h"

namespace ibsh::commands {

/// A script of checks, in a language that the core knows nothing of.
class SiteScript {
 public:
  /// Takes a finding's severity, place, message and hint, and may fail.
  using Report = std::function<void(const std::vector<std::string>&)>;

  SiteScript() = default;
  SiteScript(const SiteScript&) = delete;
  SiteScript& operator=(const SiteScript&) = delete;
  virtual ~SiteScript() = default;

  virtual std::vector<std::string> codes() = 0;
  /// Each member becomes a variable of every check.
  virtual void show(const Record& facts) = 0;
  /// Fails with the script's error.
  virtual void run(const std::string& code, const Report& report) = 0;
};

using SiteScriptLoader = std::function<std::unique_ptr<SiteScript>(const TextFile&, Monitor&)>;

}  // namespace ibsh::commands
