// Points a packaged program at the Tcl library and the terminal descriptions that lie beside it.

#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>
#include <string>

// Tcl 8.6, which the packages carry, declares it only in a private header.
extern "C" const char* TclSetPreInitScript(const char* script);  // NOLINT(readability-identifier-naming)

namespace {

[[gnu::constructor]] void find_bundled_files() {
  // Unlike TCL_LIBRARY, this reaches no other Tcl that a script starts.
  TclSetPreInitScript(
      "set tcl_library [file normalize [file dirname [file readlink /proc/self/exe]]/" IBSH_PRIVATE_FOLDER "/tcl8.6]");
  std::array<char, PATH_MAX> path{};
  if (readlink("/proc/self/exe", path.data(), path.size() - 1) < 0) return;
  std::string folders = path.data();
  folders.erase(folders.rfind('/') + 1);
  // An empty entry stands for the system's own, which other programs need.
  folders += IBSH_PRIVATE_FOLDER "/terminfo:";
  if (const char* given = std::getenv("TERMINFO_DIRS")) folders += given;
  setenv("TERMINFO_DIRS", folders.c_str(), 1);
}

}  // namespace
