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

}  // namespace ibsh
