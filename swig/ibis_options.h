#pragma once

#include <string>

#include "wire/layout.h"

namespace ibsh::tcl {

/// The object `ibis_opts`. SWIG reads this file too.
struct IbisOptions {
  bool single_thread = true;  ///< has no effect: there is always one thread
  bool force_log_flush = true;
  std::uint8_t log_flags = 1;
  std::string log_file = "/var/cache/ibutils/ibis.log";
  wire::Key sm_key{};
  wire::Key m_key{};
  wire::Key v_key{};
};

}  // namespace ibsh::tcl
