#include <zip.h>

#include <utility>

#include "base/text.h"
#include "firmware/backup.h"
#include "firmware/image_source.h"

namespace ibsh::firmware {
namespace {

constexpr zip_int64_t most_zipped_files = 10'000;
constexpr std::uint64_t most_unzipped_bytes = std::uint64_t{4} << 30U;

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Archive open_zip(ByteSpan bytes) {
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, decltype(&zip_error_fini)> release(&error, zip_error_fini);
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, &error);
  Archive archive(source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr, zip_discard);
  if (archive) return archive;
  zip_source_free(source);
  fail(ErrorKind::file, "the zip is damaged or cut short: {}", zip_error_strerror(&error));
}

Content unzip(zip_t* archive, const zip_stat_t& entry) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, entry.index, 0), zip_fclose);
  if (!file) fail(ErrorKind::file, "it cannot be unzipped: {}", zip_strerror(archive));
  // The CRC is checked only by a read that reaches the end.
  Content bytes(entry.size + 1);
  const zip_int64_t size = zip_fread(file.get(), bytes.data(), bytes.size());
  if (size < 0 || zip_fread(file.get(), &bytes.back(), 1) < 0)
    fail(ErrorKind::file, "it is damaged in the zip: {}", zip_file_strerror(file.get()));
  if (std::cmp_not_equal(size, entry.size)) fail(ErrorKind::file, "the zip gives a wrong size for it");
  bytes.pop_back();
  return bytes;
}

}  // namespace

bool is_zip(ByteSpan bytes) {
  constexpr std::uint32_t first_file = 0x504b0304;
  constexpr std::uint32_t empty_directory = 0x504b0506;
  const std::uint32_t start = wire::load<wire::Be32>(bytes);
  return start == first_file || start == empty_directory;
}

void for_each_zipped(ByteSpan zip, const std::function<void(const std::string& name, Content bytes)>& visit) {
  const Archive archive = open_zip(zip);
  const zip_int64_t count = zip_get_num_entries(archive.get(), 0);
  if (count > most_zipped_files) fail(ErrorKind::file, "the zip has more than {} files", most_zipped_files);
  std::vector<zip_stat_t> entries(static_cast<std::size_t>(count));
  std::uint64_t total = 0;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (zip_stat_index(archive.get(), index, 0, &entries[index]) != 0)
      fail(ErrorKind::file, "the zip is damaged: {}", zip_strerror(archive.get()));
    if (entries[index].size > largest_storage)
      fail(ErrorKind::file, "{} has more than {} MiB", quote(entries[index].name), largest_storage >> 20U);
    total += entries[index].size;
  }
  if (total > most_unzipped_bytes) fail(ErrorKind::file, "the zip holds more than {} GiB", most_unzipped_bytes >> 30U);
  for (const zip_stat_t& entry : entries)
    visit(entry.name, within(quote(entry.name), [&] { return unzip(archive.get(), entry); }));
}

}  // namespace ibsh::firmware
