#include <iostream>

#include "base/atomic_file.h"
#include "shell/manual/pages.h"

/// Writes ibsh.1 and ibsh.bash into the current folder.
int main() {
  try {
    ibsh::write_atomically("ibsh.1", ibsh::shell::man_page());
    ibsh::write_atomically("ibsh.bash", ibsh::shell::bash_completion());
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
