#pragma once

#include <map>
#include <optional>

#include "base/ids.h"

namespace ibsh::engine {

/// Says which port a LID belongs to.
class LidDirectory {
 public:
  struct Entry {
    Lid first;
    Lid last;
    Guid port_guid;
    std::optional<DirectedRoute> route;
  };

  void add(const Entry& entry) { entries_[entry.first] = entry; }

  /// Null if the LID is not listed.
  const Entry* find(Lid lid) const {
    auto entry = entries_.upper_bound(lid);
    return entry == entries_.begin() || lid > (--entry)->second.last ? nullptr : &entry->second;
  }

 private:
  std::map<Lid, Entry> entries_;
};

}  // namespace ibsh::engine
