#pragma once

#include "commands/session.h"

namespace ibsh::shell {

struct Options {
  commands::SessionOptions session;
  Format format = Format::table;
  std::optional<std::string> code;    ///< of -c
  std::vector<std::string> operands;  ///< a command or a script, and its arguments
  bool wants_help = false;
  bool wants_version = false;
};

/// Options end at the first operand: what follows belongs to the command or the script.
Options parse_options(int argc, char** argv);

std::string usage();

}  // namespace ibsh::shell
