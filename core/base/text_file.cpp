#include "base/text_file.h"

#include <algorithm>

#include "base/error.h"
#include "base/read_file.h"
#include "base/text.h"

namespace ibsh {

TextFile TextFile::read(const std::string& path) {
  TextFile file{printable(path), {}};
  read_file(path, [&](std::span<const std::uint8_t> piece) {
    if (std::ranges::count(piece, 0) > 0) {
      fail(ErrorKind::file, "{} is not plain text: if it is compressed or UTF-16, save it as UTF-8", file.name);
    }
    file.content.append(piece.begin(), piece.end());
  });
  return file;
}

void TextFile::for_each_line(const std::function<void(std::string_view, std::size_t)>& visit) const {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  std::string_view text = content;
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::size_t number = 0;
  // A lone CR ends lines only in a file without LF: in a terminal log it moves the cursor.
  for (const std::string_view line : split(text, text.find('\n') == std::string_view::npos ? '\r' : '\n')) {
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
