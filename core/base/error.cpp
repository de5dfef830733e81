#include "base/error.h"

#include <system_error>

namespace ibsh {

std::string_view to_string(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::usage: return "USAGE";
    case ErrorKind::value: return "VALUE";
    case ErrorKind::target: return "TARGET";
    case ErrorKind::ambiguous: return "AMBIGUOUS";
    case ErrorKind::file: return "FILE";
    case ErrorKind::no_port: return "NO_PORT";
    case ErrorKind::permission: return "PERMISSION";
    case ErrorKind::port_down: return "PORT_DOWN";
    case ErrorKind::unbound: return "UNBOUND";
    case ErrorKind::no_sm: return "NO_SM";
    case ErrorKind::timeout: return "TIMEOUT";
    case ErrorKind::status: return "STATUS";
    case ErrorKind::not_applied: return "NOT_APPLIED";
    case ErrorKind::read_only: return "READ_ONLY";
    case ErrorKind::refused: return "REFUSED";
    case ErrorKind::interrupted: return "INTERRUPTED";
    case ErrorKind::io: break;
  }
  return "IO";
}

std::string describe_errno(int code) { return std::generic_category().message(code); }

}  // namespace ibsh
