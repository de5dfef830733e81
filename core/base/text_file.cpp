#include "base/text_file.h"

#include <filesystem>

#include "base/error.h"
#include "base/pasted_text.h"
#include "base/read_text.h"
#include "base/text.h"

namespace ibsh {
namespace {

/// A terminal log has the shell's escape sequences in front of a command's first line.
std::string_view without_leading_escapes(std::string_view text) {
  while (text.starts_with("\033[")) {
    const std::size_t final_letter = text.find_first_not_of("0123456789;?", 2);
    text = final_letter == std::string_view::npos ? "" : trim(text.substr(final_letter + 1));
  }
  return text;
}

}  // namespace

TextFile TextFile::read(const std::string& path, std::size_t most_mebibytes) {
  TextFile file{printable(path), {}};
  const auto require_room = [&](std::size_t size) {
    if (size > most_mebibytes << 20U)
      fail(ErrorKind::file, "{} holds over {} MiB of text, which no fabric needs", file.name, most_mebibytes);
  };
  // Measured before any of it is kept, so that a gzip bomb takes no memory. A pipe can be read only once.
  if (std::error_code left_to_the_read; std::filesystem::is_regular_file(path, left_to_the_read)) {
    std::size_t size = 0;
    read_text(path, [&](std::string_view piece) { require_room(size += piece.size()); });
    file.content.reserve(size);
  }
  read_text(path, [&](std::string_view piece) {
    require_room(file.content.size() + piece.size());
    file.content += piece;
  });
  return file;
}

std::string_view TextFile::text() const {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  return std::string_view(content).substr(content.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

void TextFile::for_each_line(const LineVisitor& visit) const {
  for_each_saved_line([&](std::string_view saved, std::size_t number) {
    const std::string plain = without_colour(with_plain_spaces(saved));
    if (const std::string_view line = without_leading_escapes(trim(plain)); !line.empty()) visit(line, number);
  });
}

void TextFile::for_each_saved_line(const LineVisitor& visit) const {
  constexpr std::size_t most_lines = 4'000'000;
  // A lone CR ends lines only in a file without LF: in a terminal log it moves the cursor.
  const char ending = content.find('\n') == std::string_view::npos ? '\r' : '\n';
  std::size_t number = 0;
  for (std::string_view rest = text(); !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find(ending));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (++number > most_lines) fail(ErrorKind::file, "{} has over {} lines, which no fabric needs", name, most_lines);
    if (line.size() > longest_line) fail_at(number, "it is too long");
    if (trim(line).empty()) continue;
    try {
      visit(trim(line), number);
    } catch (const Error& error) {
      fail_at(number, error.what());
    }
  }
}

void TextFile::fail_at(std::size_t line, std::string_view message) const {
  fail(ErrorKind::file, "{}, line {}: {}", name, line, message);
}

}  // namespace ibsh
