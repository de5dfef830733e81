#pragma once

// What a site has set for infiniband-diags, under /etc or the folder that IBSH_ETC names.

#include "commands/session.h"

namespace ibsh::commands {

/// The local port, timeout and keys of an ibdiag.conf. Other settings are passed over, as infiniband-diags does.
SessionOptions parse_ibdiag_conf(const TextFile& file);

/// Those of the site's own file. Only root may read one that holds keys, so one that cannot be read sets nothing.
SessionOptions site_options();

/// The path of the site's node name map, if it names any node. One that is faulty gets a warning, and stops no command.
std::optional<std::string> site_name_map(Monitor& monitor);

}  // namespace ibsh::commands
