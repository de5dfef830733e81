#include "base/line_reader.h"

#include "base/error.h"
#include "base/pasted_text.h"
#include "base/read_text.h"
#include "base/text.h"

namespace ibsh {

void LineReader::read(std::string_view piece, bool is_last) {
  constexpr std::size_t none = std::string_view::npos;
  // A lone CR ends lines only in a file without LF: in a terminal log it moves the cursor.
  if (line_end_ == 0 && piece.find_first_of("\r\n") != none) line_end_ = piece.find('\n') == none ? '\r' : '\n';
  for (std::size_t end = 0; line_end_ != 0 && (end = piece.find(line_end_)) != none; piece.remove_prefix(end + 1))
    deliver(piece.substr(0, end), true);
  if (!is_last && unended_.size() + piece.size() <= longest_line) {
    unended_ += piece;
  } else if (!piece.empty() || !unended_.empty()) {
    deliver(piece, false);
  }
}

void LineReader::deliver(std::string_view text, bool is_ended) {
  ++number_;
  if (unended_.size() + text.size() > longest_line) fail_at_line(file_name_, number_, "it is too long");
  if (!unended_.empty()) text = unended_.append(text);
  if (text.ends_with('\r')) text.remove_suffix(1);
  try {
    visit_({without_byte_order_mark(text), number_, is_ended});
  } catch (const Error& error) {
    fail_at_line(file_name_, number_, error.what());
  }
  unended_.clear();
}

void read_lines(const std::string& path, LineReader::Visitor visit) {
  LineReader reader(printable(path), std::move(visit));
  read_text(path, [&](std::string_view piece) { reader.read(piece, false); });
  reader.read({}, true);
}

std::string plain_line(std::string_view saved) {
  std::string plain = without_colour(with_plain_spaces(saved));
  std::string_view text = trim(plain);
  // A terminal log has the shell's escape sequences in front of a command's first line.
  while (text.starts_with("\033[")) {
    const std::size_t final_letter = text.find_first_not_of("0123456789;?", 2);
    text = final_letter == std::string_view::npos ? "" : trim(text.substr(final_letter + 1));
  }
  if (text.empty()) return {};
  plain.erase(0, static_cast<std::size_t>(text.data() - plain.data())).resize(text.size());
  return plain;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

void fail_at_line(std::string_view file_name, std::size_t line, std::string_view message) {
  fail(ErrorKind::file, "{}, line {}: {}", file_name, line, message);
}

}  // namespace ibsh
