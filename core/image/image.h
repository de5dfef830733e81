#pragma once

#include <vector>

#include "image/layout.h"

namespace ibsh::image {

enum class Format { fs3, fs4 };
std::string_view to_string(Format format);

struct Section {
  std::string name;
  std::size_t offset = 0;
  std::size_t size = 0;
  bool has_crc = true;
};

/// A firmware image whose every CRC is right.
struct Image {
  Format format = Format::fs4;
  std::string psid;  ///< printable
  FirmwareVersion version;
  std::string date;
  std::vector<wire::Chip> chips;
  std::vector<Section> sections;
  /// The image is this much without its device data, which are placeholders for a board's own GUIDs.
  std::size_t boot_size = 0;
  bool is_made_up = false;

  /// A chip whose revision is not known matches by its id alone.
  bool supports(const wire::Chip& chip) const;
  std::string chip_names() const;
};

enum class Scope { whole_file, without_device_data };

/// Fails, naming the first fault, unless the bytes are an FS3 or FS4 image.
Image parse(ByteSpan bytes, Scope scope = Scope::whole_file);

/// Whether the bytes start as an FS3 or FS4 image does.
bool has_known_format(ByteSpan bytes);
bool starts_with(ByteSpan bytes, const Signature& signature);
inline bool has_magic(ByteSpan bytes) { return starts_with(bytes, fs4_magic) || starts_with(bytes, fs3_magic); }

}  // namespace ibsh::image
