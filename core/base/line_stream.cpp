#include "base/line_stream.h"

#include "base/error.h"
#include "base/read_text.h"
#include "base/text.h"

namespace ibsh {

void stream_lines(const std::string& path, const std::function<void(std::string_view, bool)>& visit) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  std::string line;
  std::size_t number = 1;
  const auto deliver = [&](bool is_ended) {
    try {
      visit(std::string_view(line).substr(line.starts_with(byte_order_mark) ? byte_order_mark.size() : 0), is_ended);
    } catch (const Error& error) {
      fail(ErrorKind::file, "{}, line {}: {}", printable(path), number, error.what());
    }
    line.clear();
    ++number;
  };
  char last = 0;
  read_text(path, [&](std::string_view piece) {
    for (const char c : piece) {
      if (c != '\r' && c != '\n') line += c;
      if (c == '\r' || (c == '\n' && last != '\r')) deliver(true);
      last = c;
    }
    if (line.size() > longest_line) fail(ErrorKind::file, "{}, line {}: it is too long", printable(path), number);
  });
  if (!line.empty()) deliver(false);
}

}  // namespace ibsh
