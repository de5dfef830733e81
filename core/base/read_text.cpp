#include "base/read_text.h"

#include <zlib.h>

#include <cerrno>
#include <memory>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/stop_point.h"
#include "base/text.h"

namespace ibsh {

namespace {

/// A hole is a run of NUL bytes, while in UTF-16 they stand alone.
bool begins_like_utf16(std::string_view start) {
  const std::size_t nul = start.find('\0');
  return nul != std::string_view::npos && nul + 1 < start.size() && start[nul + 1] != '\0';
}

}  // namespace

void read_text(const std::string& path, const std::function<void(std::string_view)>& visit, Holes holes) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzopen(path.c_str(), "rbe"), gzclose);
  if (!stream) fail(ErrorKind::file, "cannot open {}: {}", quote(path), describe_errno(errno));
  std::vector<char> buffer(std::size_t{256} << 10U);
  bool is_first = true;
  for (int length = 0; (length = gzread(stream.get(), buffer.data(), static_cast<unsigned>(buffer.size()))) > 0;) {
    const std::string_view piece(buffer.data(), static_cast<std::size_t>(length));
    const bool is_wide = std::exchange(is_first, false) && begins_like_utf16(piece);
    if (is_wide || (holes == Holes::refused && piece.find('\0') != std::string_view::npos))
      fail(ErrorKind::file, "{} is not plain text: if it is an archive or UTF-16, save it as UTF-8", printable(path));
    stop_point(piece.size());
    visit(piece);
  }
  int status = Z_OK;
  gzerror(stream.get(), &status);
  if (status == Z_ERRNO && errno == EINTR) fail(ErrorKind::interrupted, "interrupted");
  if (status == Z_ERRNO) fail(ErrorKind::file, "cannot read {}: {}", quote(path), describe_errno(errno));
  if (status != Z_OK) fail(ErrorKind::file, "cannot unpack {}: it is damaged or cut short", quote(path));
}

std::string read_start(const std::string& path, unsigned size) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzopen(path.c_str(), "rbe"), gzclose);
  std::string start(size, '\0');
  start.resize(stream ? static_cast<std::size_t>(std::max(gzread(stream.get(), start.data(), size), 0)) : 0);
  return start;
}

}  // namespace ibsh
