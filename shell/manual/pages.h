#pragma once

// What the build makes of the declarations of options and commands.

#include <string>

namespace ibsh::shell {

std::string man_page();
std::string bash_completion();

}  // namespace ibsh::shell
