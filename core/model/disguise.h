#pragma once

#include "model/reading.h"

namespace ibsh::model {

/// Replaces what identifies a site: names, GUIDs and serial numbers. What was equal stays equal, so cables, hosts and
/// chassis keep together.
class Disguise {
 public:
  explicit Disguise(const Fabric& fabric);

  Fabric applied_to(Fabric fabric);
  /// For a message that may name devices.
  std::string text(std::string_view message);
  PortKey key(PortKey key);

 private:
  Guid guid(Guid real);
  void learn_name(std::string_view name, const Node& node);
  std::shared_ptr<const Samples> samples(const Samples& real);

  std::map<Guid, Guid> guids_;
  std::map<std::string, std::string, std::less<>> words_;
  std::map<std::string, std::string> serials_;
};

}  // namespace ibsh::model
