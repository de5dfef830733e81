#pragma once

#include <vector>

#include "image/layout.h"

namespace ibsh::image {

using Content = std::vector<std::uint8_t>;

enum class Format { fs3, fs4, fs5 };
std::string_view to_string(Format format);

struct Extent {
  std::size_t offset = 0;
  std::size_t size = 0;

  std::size_t end() const { return offset + size; }
  bool overlaps(const Extent& other) const { return offset < other.end() && other.offset < end(); }
};

struct Section {
  std::string name;
  std::size_t offset = 0;
  std::size_t size = 0;
  bool has_crc = true;
};

/// A firmware image whose every readable CRC is right.
struct Image {
  Format format = Format::fs4;
  std::string psid;  ///< printable
  FirmwareVersion version;
  std::string date;
  std::vector<wire::Chip> chips;
  std::vector<Section> sections;
  /// The image is this much without its device data, which are placeholders for a board's own GUIDs.
  std::size_t boot_size = 0;
  /// What counts of those bytes. The gaps between them are blank on a device, whatever the file has there.
  std::vector<Extent> parts;
  Extent itoc;                  ///< its header, entries and end mark; empty if the image is encrypted
  unsigned log2_slot_size = 0;  ///< of each half of a flash that holds it
  bool is_encrypted = false;
  bool allows_managed_update = false;
  bool is_made_up = false;

  /// A chip whose revision is not known matches by its id alone.
  bool supports(const wire::Chip& chip) const;
  std::string chip_names() const;
};

enum class Scope { whole_file, without_device_data };

/// Fails, naming the first fault, unless the bytes are an FS3, FS4 or FS5 image.
Image parse(ByteSpan bytes, Scope scope = Scope::whole_file);

/// None unless the bytes start as an image of a known format does.
std::optional<Format> format_of(ByteSpan bytes);
bool starts_with(ByteSpan bytes, const Signature& signature);
inline bool has_magic(ByteSpan bytes) { return starts_with(bytes, fs4_magic) || starts_with(bytes, fs3_magic); }

}  // namespace ibsh::image
