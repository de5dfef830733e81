#include "base/read_file.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace ibsh {

void read_file(const std::string& path, const std::function<void(std::span<const std::uint8_t>)>& visit) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!stream) fail(ErrorKind::file, "cannot open {}: {}", quote(path), describe_errno(errno));
  std::vector<std::uint8_t> buffer(std::size_t{256} << 10U);
  for (;;) {
    const std::size_t length = std::fread(buffer.data(), 1, buffer.size(), stream.get());
    if (std::ferror(stream.get()) != 0) fail(ErrorKind::file, "cannot read {}: {}", quote(path), describe_errno(errno));
    if (length == 0) return;
    visit(std::span(buffer).first(length));
  }
}

std::vector<std::uint8_t> read_bytes(const std::string& path, std::size_t most) {
  std::vector<std::uint8_t> bytes;
  read_file(path, [&](std::span<const std::uint8_t> piece) {
    if (bytes.size() + piece.size() > most) fail(ErrorKind::file, "{} has more than {} bytes", quote(path), most);
    bytes.insert(bytes.end(), piece.begin(), piece.end());
  });
  return bytes;
}

}  // namespace ibsh
