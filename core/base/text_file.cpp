#include "base/text_file.h"

#include "base/error.h"
#include "base/read_text.h"
#include "base/text.h"

namespace ibsh {

TextFile TextFile::read(const std::string& path) {
  constexpr std::size_t most_mebibytes = 512;
  TextFile file{printable(path), {}};
  read_text(path, [&](std::string_view piece) {
    if (file.content.size() + piece.size() > most_mebibytes << 20U)
      fail(ErrorKind::file, "{} holds over {} MiB of text, which no fabric needs", file.name, most_mebibytes);
    file.content += piece;
  });
  return file;
}

std::string_view TextFile::text() const {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  return std::string_view(content).substr(content.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

void TextFile::for_each_line(const std::function<void(std::string_view, std::size_t)>& visit) const {
  std::size_t number = 0;
  // A lone CR ends lines only in a file without LF: in a terminal log it moves the cursor.
  for (const std::string_view line : split(text(), content.find('\n') == std::string_view::npos ? '\r' : '\n')) {
    ++number;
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
