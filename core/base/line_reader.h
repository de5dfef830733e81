#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace ibsh {

/// Splits text into lines, whether it is all at hand or comes in pieces.
class LineReader {
 public:
  struct Line {
    std::string_view text;  ///< without its line end; a part of the piece, if it lies within one
    std::size_t number = 0;
    bool is_ended = true;
  };
  using Visitor = std::function<void(const Line&)>;

  /// An Error from `visit` gains the file's name and the line.
  LineReader(std::string file_name, Visitor visit) : file_name_(std::move(file_name)), visit_(std::move(visit)) {}

  void read(std::string_view piece, bool is_last);

 private:
  void deliver(std::string_view text, bool is_ended);

  std::string file_name_;
  Visitor visit_;
  std::string unended_;
  std::size_t number_ = 0;
  char line_end_ = 0;
};

/// For a file too large to hold as a TextFile. It may be compressed with gzip.
void read_lines(const std::string& path, LineReader::Visitor visit);

/// A line without what pasting and terminal logs add, and trimmed.
std::string plain_line(std::string_view saved);

std::string_view without_byte_order_mark(std::string_view text);

[[noreturn]] void fail_at_line(std::string_view file_name, std::size_t line, std::string_view message);

}  // namespace ibsh
