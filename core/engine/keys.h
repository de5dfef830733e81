#pragma once

#include <map>

#include "engine/lid_directory.h"
#include "engine/request.h"

namespace ibsh::engine {

/// The keys that requests carry.
class Keys {
 public:
  // Each is for the ports that have no key of their own.
  std::uint64_t m_key = 0;
  std::uint64_t vendor_key = 0;
  std::uint64_t cc_key = 0;
  std::uint64_t pm_key = 0;

  /// Takes keys per port from OpenSM's cache folder: `guid2mkey`, `guid2vskey`, `guid2cckey` and `guid2pmkey`, of which
  /// one must be there. `neighbors` tells where a directed route ends, and `guid2lid` whose a LID is.
  void read_opensm_cache(const std::string& folder);
  /// The files that the keys came from.
  const std::vector<std::string>& files() const { return files_; }
  bool has_keys_per_port() const { return !port_keys_.empty(); }
  bool has_any() const { return has_keys_per_port() || (m_key | vendor_key | cc_key | pm_key) != 0; }

  /// Gives a request that has no key the one for its destination. `swept` is newer than `guid2lid`, and goes first.
  void stamp(Request& request, Guid local_port, const LidDirectory& swept) const;

 private:
  using PortId = std::pair<Guid, PortNumber>;

  std::optional<Guid> destination_of(const Request& request, Guid local_port, const LidDirectory& swept) const;

  std::vector<std::string> files_;
  std::map<std::pair<std::string_view, Guid>, std::uint64_t> port_keys_;  ///< by file and port
  std::map<PortId, Guid> neighbours_;
  LidDirectory lid_owners_;
};

}  // namespace ibsh::engine
