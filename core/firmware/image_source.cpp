#include "firmware/image_source.h"

#include <filesystem>
#include <fstream>

#include "base/read_file.h"
#include "base/text.h"
#include "firmware/backup.h"
#include "image/forms.h"

namespace ibsh::firmware {
namespace {

namespace fs = std::filesystem;

constexpr int deepest_folder = 4;
constexpr unsigned deepest_zip = 2;

/// What an editor or macOS leaves beside a file.
bool is_hidden(const fs::path& path) { return path.filename().string().starts_with('.'); }

Content start_of(const fs::path& path) {
  std::array<char, image::fs3_boot2_at> start{};
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(ErrorKind::file, "cannot read {}: {}", quote(path.string()), describe_errno(errno));
  file.read(start.data(), start.size());
  return {start.begin(), start.begin() + file.gcount()};
}

/// By name, so that no result depends on the file system.
std::vector<fs::path> files_under(const std::string& folder) {
  std::vector<fs::path> files;
  try {
    for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
      if (is_hidden(entry->path()) || entry.depth() == deepest_folder) entry.disable_recursion_pending();
      if (!is_hidden(entry->path()) && entry->is_regular_file()) files.push_back(entry->path());
    }
  } catch (const fs::filesystem_error& error) {
    fail(ErrorKind::file, "cannot read all of the folder {}: {}", quote(folder), error.code().message());
  }
  std::ranges::sort(files);
  return files;
}

class ImageSearch {
 public:
  ImageSearch(Monitor& monitor, const std::function<void(ImageFile)>& visit) : monitor_(monitor), visit_(visit) {}

  void take_file(const fs::path& path) {
    if (is_wanted(path, start_of(path))) take(path, read_firmware_file(path), 0);
  }

  bool has_found_any() const { return has_found_any_; }

 private:
  bool is_wanted(const fs::path& path, ByteSpan start) const {
    if (monitor_.take_stop_request()) fail(ErrorKind::interrupted, "interrupted");
    if (is_zip(start) || image::format_of(start)) return true;
    if (equal_ignoring_case(path.extension().string(), ".bin"))
      monitor_.warn(fmt::format("{} is passed over: it is no FS3, FS4 or FS5 image", printable(path.string())));
    return false;
  }

  void take(const fs::path& path, Content bytes, unsigned depth) {
    if (!is_zip(bytes)) {
      has_found_any_ = true;
      return visit_(ImageFile::parse(path.filename().string(), std::move(bytes)));
    }
    within(quote(path.filename().string()), [&] {
      if (depth == deepest_zip) fail(ErrorKind::file, "zips may be nested only {} deep", deepest_zip);
      for_each_zipped(bytes, [&](const fs::path& name, Content zipped) {
        if (!is_hidden(name) && is_wanted(name, zipped)) take(name, std::move(zipped), depth + 1);
      });
    });
  }

  Monitor& monitor_;
  const std::function<void(ImageFile)>& visit_;
  bool has_found_any_ = false;
};

}  // namespace

ImageFile ImageFile::parse(std::string_view name, Content bytes, image::Scope scope) {
  image::Image image = within(quote(name), [&] { return image::parse(bytes, scope); });
  Content download = download_form(image, bytes);
  return {printable(name), std::move(bytes), std::move(image), std::move(download)};
}

Content read_firmware_file(const std::string& path) {
  // A backup's protection adds a sixty-fourth.
  Content bytes = read_bytes(path, largest_storage + largest_storage / 32);
  if (bytes.empty()) fail(ErrorKind::file, "{} is empty", quote(path));
  return bytes;
}

bool is_collection(const std::string& path) {
  std::error_code left_to_the_read;
  return fs::is_directory(path, left_to_the_read) ||
         (fs::is_regular_file(path, left_to_the_read) && is_zip(start_of(path)));
}

void for_each_image(const std::string& path, Monitor& monitor, const std::function<void(ImageFile)>& visit) {
  ImageSearch search(monitor, visit);
  std::error_code left_to_the_read;
  for (const fs::path& file :
       fs::is_directory(path, left_to_the_read) ? files_under(path) : std::vector<fs::path>{path})
    search.take_file(file);
  if (!search.has_found_any()) fail(ErrorKind::file, "{} holds no firmware image", quote(path));
}

std::map<std::string, ImageFile> choose_images(const std::string& path, Monitor& monitor,
                                               const std::set<std::string>& psids) {
  std::map<std::string, ImageFile> chosen;
  std::map<std::string, std::string> rivals;
  for_each_image(path, monitor, [&](ImageFile file) {
    const std::string psid = file.image.psid;
    if (!psids.contains(psid)) return;
    const auto best = chosen.find(psid);
    if (best == chosen.end() || file.image.version > best->second.image.version) {
      chosen.insert_or_assign(psid, std::move(file));
      rivals.erase(psid);
    } else if (file.image.version == best->second.image.version && file.download != best->second.download) {
      rivals[psid] = file.name;
    }
  });
  if (rivals.empty()) return chosen;
  const auto& [psid, rival] = *rivals.begin();
  fail(ErrorKind::ambiguous, "{} and {} are both {} for {}, but differ: remove one, or name the other",
       quote(chosen.at(psid).name), quote(rival), to_string(chosen.at(psid).image.version), psid);
}

}  // namespace ibsh::firmware
