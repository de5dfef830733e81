#pragma once

#include <string>

namespace ibsh::shell {

/// readline's history, kept in a file. A command that names a key is remembered only until the shell ends.
class History {
 public:
  /// With an empty path, nothing is saved.
  explicit History(std::string path);

  void add(const std::string& command);
  /// The last `count` commands, numbered, those of earlier sessions included.
  static std::string listing(std::size_t count);

 private:
  std::string path_;
  std::string previous_;
};

}  // namespace ibsh::shell
