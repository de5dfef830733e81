#pragma once

#include "base/atomic_file.h"
#include "commands/command.h"

namespace ibsh::commands {

/// Returns `path`, unless writing there would destroy a snapshot, a backup, or one of the session's own files.
std::string replaceable(const Session& session, const std::string& path);

/// Fails if `path` is a file that one of these options gives to be read.
void require_no_input(const std::string& path, const Arguments& arguments,
                      std::initializer_list<std::string_view> options);

/// A command's text file. It appears whole or not at all, and is compressed if its name ends in .gz.
class OutputFile {
 public:
  enum class Kind { snapshot, other };

  OutputFile(const Session& session, const std::string& path, Kind kind = Kind::other);

  void write(std::string_view text);
  void commit();

 private:
  void flush();

  AtomicFile file_;
  bool is_compressed_;
  std::string pending_;
};

}  // namespace ibsh::commands
