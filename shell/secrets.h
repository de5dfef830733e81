#pragma once

#include <string>
#include <string_view>

namespace ibsh::shell {

/// Whether Tcl code names an M_Key, an SM_Key or a vendor key, and so may hold one.
bool may_hold_key(std::string_view code);

/// A stack trace without the lines of code that may hold a key.
std::string without_key_lines(std::string_view stack);

}  // namespace ibsh::shell
