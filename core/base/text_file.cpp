#include "base/text_file.h"

#include <filesystem>

#include "base/error.h"
#include "base/line_reader.h"
#include "base/read_text.h"
#include "base/text.h"

namespace ibsh {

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

std::string_view TextFile::text() const { return without_byte_order_mark(content); }

void TextFile::for_each_line(const LineVisitor& visit) const {
  for_each_saved_line([&](std::string_view saved, std::size_t number) {
    if (const std::string line = plain_line(saved); !line.empty()) visit(line, number);
  });
}

void TextFile::for_each_saved_line(const LineVisitor& visit) const {
  constexpr std::size_t most_lines = 4'000'000;
  LineReader(name, [&](const LineReader::Line& line) {
    if (line.number > most_lines) fail(ErrorKind::file, "there are over {} lines, which no fabric needs", most_lines);
    if (const std::string_view text = trim(line.text); !text.empty()) visit(text, line.number);
  }).read(content, true);
}

void TextFile::fail_at(std::size_t line, std::string_view message) const { fail_at_line(name, line, message); }

}  // namespace ibsh
