#pragma once

#include "commands/session.h"

namespace ibsh::shell {

struct Options {
  commands::SessionOptions session;
  Format format = Format::table;
  std::optional<std::string> config;  ///< an ibdiag.conf, in place of the site's
  std::optional<std::string> code;    ///< of -c
  std::vector<std::string> operands;  ///< a command or a script, and its arguments
  bool were_ended = false;            ///< by --
  bool wants_help = false;
  bool wants_version = false;
};

/// Options end at the first operand: what follows belongs to the command or the script.
Options parse_options(int argc, char** argv);

// `--help`, the man page and bash's completion all read these.

constexpr std::array<std::pair<std::string_view, std::string_view>, 4> invocations{{
    {"ibsh [OPTIONS]", "a prompt on a terminal; otherwise runs standard input"},
    {"ibsh [OPTIONS] SCRIPT [ARG...]", "runs a Tcl script"},
    {"ibsh [OPTIONS] -c 'TCL'", "evaluates, and prints the result"},
    {"ibsh [OPTIONS] COMMAND [ARG...]", "runs `ib COMMAND ARG...`, and prints the result"},
}};

constexpr std::string_view exit_statuses =
    "A COMMAND exits with 0 (done), 1 (it found a fault, or its result is partial) or 2 (it failed).";

struct FlagHelp {
  std::vector<std::string> names;
  std::string form;  ///< "-t, --timeout MS"
  bool needs_value = false;
  std::string_view value_name;
  std::string_view help;
};

std::vector<FlagHelp> flag_helps();

std::string usage();

}  // namespace ibsh::shell
