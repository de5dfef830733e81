#pragma once

#include <map>

#include "engine/request.h"

namespace ibsh::engine {

/// The keys that requests carry.
class Keys {
 public:
  std::uint64_t m_key = 0;  ///< for every port that has no key of its own
  std::uint64_t vendor_key = 0;
  std::uint64_t cc_key = 0;

  /// Takes a key per port from OpenSM's cache folder: `guid2mkey`, with `neighbors` to tell where a directed route
  /// ends and, if it is there, `guid2lid` to tell whose a LID is.
  void read_opensm_cache(const std::string& folder);
  /// The files that the keys came from.
  const std::vector<std::string>& files() const { return files_; }

  /// Gives a request that has no key the one for its destination.
  void stamp(Request& request, Guid local_port) const;

 private:
  using PortId = std::pair<Guid, PortNumber>;
  struct LidOwner {
    Lid last;
    Guid guid;
  };

  std::optional<Guid> destination_of(const Request& request, Guid local_port) const;

  std::vector<std::string> files_;
  std::map<Guid, std::uint64_t> port_keys_;
  std::map<PortId, Guid> neighbours_;
  std::map<Lid, LidOwner> lid_owners_;  ///< by base LID
};

}  // namespace ibsh::engine
