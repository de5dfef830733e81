#pragma once

// The files that images come in: one image, a vendor's zip, or a folder of both.

#include <map>
#include <set>

#include "firmware/job.h"
#include "image/image.h"

namespace ibsh::firmware {

struct ImageFile {
  std::string name;  ///< printable
  Content bytes;
  image::Image image;
  Content download;  ///< its form for a managed update

  /// Fails, naming the file, unless the bytes are a sound image.
  static ImageFile parse(std::string_view name, Content bytes, image::Scope scope = image::Scope::whole_file);
};

/// The bytes of an image, a backup or a zip. Fails if the file is empty, or larger than any of those.
Content read_firmware_file(const std::string& path);

bool is_zip(ByteSpan bytes);
/// Whether the path is a folder or a zip.
bool is_collection(const std::string& path);

/// Visits each image in a zip, or in a folder with its zips and subfolders. Other files are passed over, with a warning
/// if their name ends in .bin. Fails if an image is damaged, or if there is none.
void for_each_image(const std::string& path, Monitor& monitor, const std::function<void(ImageFile)>& visit);

/// The newest image for each of these PSIDs that has any. Fails if two different files claim to be it.
std::map<std::string, ImageFile> choose_images(const std::string& path, Monitor& monitor,
                                               const std::set<std::string>& psids);

/// Visits the files of a zip that is in memory.
void for_each_zipped(ByteSpan zip, const std::function<void(const std::string& name, Content bytes)>& visit);

}  // namespace ibsh::firmware
