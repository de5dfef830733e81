#pragma once

#include "base/atomic_file.h"
#include "commands/command.h"
#include "commands/file_kinds.h"

namespace ibsh::commands {

constexpr Option replace_option{"force", "", "replace whatever file has that name"};

/// Returns `path` if nothing is there, an empty file or one of this kind; with -force, if it is none of the files that
/// the shell was started with. Else it fails.
std::string replaceable(const Session& session, const Arguments& arguments, const std::string& path,
                        const FileKind& kind);
/// The same where there is no -force.
std::string replaceable(const Session& session, const std::string& path, const FileKind& kind);

/// Fails if `path` is a file that one of these options gives to be read.
void require_no_input(const std::string& path, const Arguments& arguments,
                      std::initializer_list<std::string_view> options);

/// Fails if a reading that has problems would replace a whole one, as an outage would the last good baseline.
void require_nothing_lost(const std::string& path, const FileKind& kind, std::span<const Problem> problems);

/// A command's text file. It appears whole or not at all, and is compressed if its name ends in .gz.
class OutputFile {
 public:
  /// Fails unless the path is `replaceable`.
  OutputFile(const Session& session, const Arguments& arguments, const std::string& path, const FileKind& kind);

  void write(std::string_view text);
  void commit();

 private:
  void flush();

  AtomicFile file_;
  bool is_compressed_;
  std::string pending_;
};

}  // namespace ibsh::commands
