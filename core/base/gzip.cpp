#include "base/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include "base/error.h"

namespace ibsh {

std::vector<std::uint8_t> gzip(std::string_view text) {
  constexpr int with_gzip_header = 16;
  constexpr int usual_memory_level = 8;
  z_stream stream{};
  int status = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, MAX_WBITS + with_gzip_header,
                            usual_memory_level, Z_DEFAULT_STRATEGY);
  std::vector<std::uint8_t> packed(deflateBound(&stream, text.size()));
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = packed.data();
  stream.avail_out = static_cast<uInt>(packed.size());
  if (status == Z_OK) status = deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  if (status != Z_STREAM_END) fail(ErrorKind::io, "cannot compress: {}", zError(status));
  return packed;
}

std::vector<std::uint8_t> deflated(std::span<const std::uint8_t> bytes) {
  uLongf size = compressBound(bytes.size());
  std::vector<std::uint8_t> stream(size);
  const int status = compress2(stream.data(), &size, bytes.data(), bytes.size(), Z_BEST_SPEED);
  if (status != Z_OK) fail(ErrorKind::io, "cannot compress: {}", zError(status));
  stream.resize(size);
  return stream;
}

std::vector<std::uint8_t> inflated(std::span<const std::uint8_t> stream, std::size_t most) {
  std::vector<std::uint8_t> room(most);
  uLongf size = most;
  if (uncompress(room.data(), &size, stream.data(), stream.size()) != Z_OK)
    fail(ErrorKind::file, "it is damaged, or unpacks to more than {} bytes", most);
  return {room.data(), room.data() + size};
}

}  // namespace ibsh
