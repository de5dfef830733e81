#include "firmware/backup.h"

#include <fmt/chrono.h>
#include <zlib.h>

#include <filesystem>

#include "base/text.h"
#include "integrity/handover.h"

namespace ibsh::firmware {
namespace {

using namespace wire;

constexpr std::string_view magic = "ibsh fw backup\r\n";
constexpr std::uint32_t format_version = 1;
constexpr std::size_t block_size = 512;
const integrity::Domain protection{integrity::T10Dif{}, block_size};

/// The first block. The content follows, filled up to whole blocks with zeros.
struct Header {
  Bytes<16> magic;
  Be32 format_version;
  Be32 content_crc;  ///< a block's guard would not notice one from another backup
  Be64 guid;
  Bytes<64> psid;
  std::array<Be32, 3> version;
  Be64 time;
  Be32 address;
  Be32 length;
  Method method;
  std::uint8_t is_bank_relative;
  std::uint8_t i2c_port;
  std::uint8_t i2c_address;
  Be32 sector_size;
  Be32 bank_size;
  Be32 block_size;
  Be32 write_milliseconds;
  std::uint8_t is_simulated;
  Bytes<367> reserved;
};
static_assert(is_layout<Header, block_size>);

std::uint32_t crc_of(ByteSpan content) {
  return static_cast<std::uint32_t>(crc32_z(0, content.data(), content.size()));
}

std::size_t padding_after(std::size_t length) { return (block_size - length % block_size) % block_size; }

Header header_of(const Backup& backup) {
  const Geometry& geometry = backup.geometry;
  return {.magic = load<Bytes<16>>(bytes_in(magic)),
          .format_version = format_version,
          .content_crc = crc_of(backup.content),
          .guid = backup.guid.value,
          .psid = load<Bytes<64>>(bytes_in(backup.psid)),
          .version = {backup.version.major, backup.version.minor, backup.version.sub_minor},
          .time = static_cast<std::uint64_t>(backup.time.time_since_epoch().count()),
          .address = backup.address,
          .length = static_cast<std::uint32_t>(backup.content.size()),
          .method = geometry.method,
          .is_bank_relative = static_cast<std::uint8_t>(geometry.is_bank_relative),
          .i2c_port = geometry.eeprom.port,
          .i2c_address = geometry.eeprom.address,
          .sector_size = geometry.sector_size,
          .bank_size = geometry.bank_size,
          .block_size = geometry.block_size,
          .write_milliseconds = static_cast<std::uint32_t>(geometry.write_time.count()),
          .is_simulated = static_cast<std::uint8_t>(backup.is_simulated)};
}

Backup backup_of(const Header& header, Content content) {
  if (header.method < Method::sector || header.method > Method::mfba) fail(ErrorKind::file, "its method is unknown");
  const Geometry geometry{header.method,
                          header.sector_size,
                          header.bank_size,
                          header.is_bank_relative != 0,
                          header.block_size,
                          {header.i2c_port, header.i2c_address},
                          std::chrono::milliseconds(header.write_milliseconds.value())};
  geometry.check();
  if (content.empty() || header.address % geometry.sector_size != 0 ||
      header.address + content.size() > largest_storage)
    fail(ErrorKind::file, "its address and length are impossible");
  return {Guid{header.guid},
          printable(text_in(header.psid)),
          {header.version[0], header.version[1], header.version[2]},
          std::chrono::sys_seconds(std::chrono::seconds(header.time & all_ones(36))),
          geometry,
          header.address,
          std::move(content),
          header.is_simulated != 0};
}

Backup unpack(ByteSpan file) {
  Content data;
  integrity::Handover reader(protection, {},
                             [&](ByteSpan piece) { data.insert(data.end(), piece.begin(), piece.end()); });
  reader.feed(file);
  reader.finish();
  const auto header = load<Header>(data);
  if (data.size() != block_size + header.length + padding_after(header.length))
    fail(ErrorKind::file, "it should hold {} bytes, but holds {}", header.length.value(), data.size() - block_size);
  data.erase(data.begin(), data.begin() + block_size);
  data.resize(header.length);
  if (crc_of(data) != header.content_crc) fail(ErrorKind::file, "its content has the wrong CRC");
  return backup_of(header, std::move(data));
}

}  // namespace

bool is_backup(ByteSpan file) { return std::ranges::equal(load<Header>(file).magic, bytes_in(magic)); }

Backup parse_backup(ByteSpan file) {
  if (!is_backup(file)) fail(ErrorKind::file, "it is no backup from `ib fw`, or its start is damaged");
  if (const std::uint32_t version = load<Header>(file).format_version; version != format_version)
    fail(ErrorKind::file, "the backup has the format {}, so it is damaged or from a later ibsh", version);
  return within("the backup is damaged", [&] { return unpack(file); });
}

void save_backup(const Backup& backup, AtomicFile& file) {
  integrity::Handover writer({}, protection, [&](ByteSpan piece) { file.write(piece); });
  writer.feed(bytes_of(header_of(backup)));
  writer.feed(backup.content);
  writer.feed(Content(padding_after(backup.content.size())));
  writer.finish();
  file.commit();
}

bool has_backups_of(Guid guid, const std::string& folder) {
  std::error_code left_to_the_write;
  return std::ranges::any_of(std::filesystem::directory_iterator(folder, left_to_the_write), [&](const auto& entry) {
    return entry.path().filename().string().starts_with(to_string(guid) + '-');
  });
}

std::string save_new_backup(const Backup& backup, const std::string& folder) {
  const std::string stem = fmt::format("{}-{:%Y%m%dT%H%M%SZ}", to_string(backup.guid),
                                       fmt::gmtime(std::chrono::system_clock::to_time_t(backup.time)));
  // After a failed burn, the earlier backup is the one that counts.
  std::filesystem::path path = std::filesystem::path(folder) / (stem + ".bak");
  std::error_code left_to_the_write;
  for (unsigned copy = 2; exists(path, left_to_the_write); ++copy)
    path.replace_filename(fmt::format("{}-{}.bak", stem, copy));
  AtomicFile file(path);
  save_backup(backup, file);
  return path;
}

}  // namespace ibsh::firmware
