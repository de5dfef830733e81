#pragma once

#include <map>

#include "model/forwarding.h"

namespace ibsh::model {

/// What a file of forwarding tables says, whatever the fabric.
struct TableFile {
  struct Switch {
    Forwarding tables;
    std::map<Topic, std::string>
        listed;  ///< the kinds of table that it has; for each, why it is not whole, if it is not
  };

  std::map<Guid, Switch> switches;
  std::map<std::uint16_t, Guid> lid_owners;  ///< as far as the lines name them
  bool omits_empty_mfts = false;             ///< as OpenSM's dump does
};

/// It goes line by line: the tables of a large fabric are gigabytes of text.
TableFile parse_table_file(const std::string& path);

}  // namespace ibsh::model
