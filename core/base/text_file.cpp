#include "base/text_file.h"

#include <zlib.h>

#include <cerrno>
#include <memory>

#include "base/error.h"
#include "base/text.h"

namespace ibsh {

TextFile TextFile::read(const std::string& path) {
  constexpr std::size_t most_mebibytes = 256;
  TextFile file{printable(path), {}};
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzopen(path.c_str(), "rbe"), gzclose);
  if (!stream) fail(ErrorKind::file, "cannot open {}: {}", quote(path), describe_errno(errno));
  std::vector<char> buffer(std::size_t{256} << 10U);
  for (int length = 0; (length = gzread(stream.get(), buffer.data(), static_cast<unsigned>(buffer.size()))) > 0;) {
    const std::string_view piece(buffer.data(), static_cast<std::size_t>(length));
    if (piece.find('\0') != std::string_view::npos)
      fail(ErrorKind::file, "{} is not plain text: if it is an archive or UTF-16, save it as UTF-8", file.name);
    if (file.content.size() + piece.size() > most_mebibytes << 20U)
      fail(ErrorKind::file, "{} holds over {} MiB of text, which no fabric needs", file.name, most_mebibytes);
    file.content += piece;
  }
  int status = Z_OK;
  gzerror(stream.get(), &status);
  if (status == Z_ERRNO) fail(ErrorKind::file, "cannot read {}: {}", quote(path), describe_errno(errno));
  if (status != Z_OK) fail(ErrorKind::file, "cannot unpack {}: it is damaged or cut short", quote(path));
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
