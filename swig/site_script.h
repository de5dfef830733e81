#pragma once

#include "commands/site_script.h"

namespace ibsh::tcl {

/// Evaluates a file of `check CODE BODY` in an interpreter of its own, which has no command that reaches the fabric.
std::unique_ptr<commands::SiteScript> load_site_script(const TextFile& file, Monitor& monitor);

}  // namespace ibsh::tcl
