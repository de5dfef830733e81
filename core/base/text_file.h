#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace ibsh {

/// The text of a file that a person saved, and the name to call it by in messages.
struct TextFile {
  std::string name;
  std::string content;

  /// It may be compressed with gzip, and fails if it then holds more.
  static TextFile read(const std::string& path, std::size_t most_mebibytes = 64);

  /// The content without a byte order mark.
  std::string_view text() const;

  using LineVisitor = std::function<void(std::string_view, std::size_t)>;

  /// Visits each line that is not blank, trimmed, with its number. An Error from `visit` gains the file and line.
  void for_each_saved_line(const LineVisitor& visit) const;
  /// The same without what pasting and terminal logs add. A line lasts only as long as its visit.
  void for_each_line(const LineVisitor& visit) const;

  [[noreturn]] void fail_at(std::size_t line, std::string_view message) const;
};

}  // namespace ibsh
