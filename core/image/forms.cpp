#include "image/forms.h"

#include "base/error.h"

namespace ibsh::image {
namespace {

Content parts_only(const Image& image, ByteSpan file) {
  Content form(image.boot_size, 0xff);
  for (const Extent& part : image.parts) wire::store(form, part.offset, file.subspan(part.offset, part.size));
  return form;
}

}  // namespace

std::vector<TocEntry> entries_of(ByteSpan table) {
  std::vector<TocEntry> entries;
  for (std::size_t at = sizeof(TocEntry); at + sizeof(TocEntry) <= std::min(table.size(), sector_size);
       at += sizeof(TocEntry)) {
    if (table[at] == TocEntry::end) break;
    entries.push_back(wire::load<TocEntry>(table, at));
  }
  return entries;
}

Content download_form(const Image& image, ByteSpan file) {
  Content form = parts_only(image, file);
  std::fill_n(form.begin(), sizeof(Signature), 0xff);
  if (image.format != Format::fs3) return form;
  std::uint8_t* place = &form[image.itoc.offset];
  for (const TocEntry& entry : entries_of(file.subspan(image.itoc.offset))) {
    place += sizeof(TocEntry);
    if (entry.is_fs3_device_data()) std::fill_n(place, sizeof(TocEntry), 0xff);
  }
  return form;
}

Content flash_form(const Image& image, ByteSpan file, std::span<const TocEntry> device_entries) {
  Content form = parts_only(image, file);
  if (image.format != Format::fs3) return form;
  std::vector<TocEntry> unplaced(device_entries.begin(), device_entries.end());
  std::vector<TocEntry> entries;
  for (const TocEntry& entry : entries_of(file.subspan(image.itoc.offset))) {
    if (!entry.is_fs3_device_data()) {
      entries.push_back(entry);
    } else if (const auto own = std::ranges::find(unplaced, entry.type, &TocEntry::type); own != unplaced.end()) {
      entries.push_back(*own);
      unplaced.erase(own);
    }
  }
  entries.insert(entries.end(), unplaced.begin(), unplaced.end());
  const Extent table{image.itoc.offset, (entries.size() + 2) * sizeof(TocEntry)};
  const bool has_room = table.size <= sector_size && table.end() <= form.size() &&
                        std::ranges::none_of(image.parts, [&](const Extent& part) {
                          return part.offset != table.offset && part.overlaps(table);
                        });
  if (!has_room) fail(ErrorKind::refused, "the image's ITOC has no room for the device's own sections");
  std::size_t at = image.itoc.offset + sizeof(TocEntry);
  std::fill_n(&form[at], image.itoc.size - sizeof(TocEntry), 0xff);
  for (const TocEntry& entry : entries) wire::store(form, std::exchange(at, at + sizeof(entry)), wire::bytes_of(entry));
  return form;
}

std::optional<std::size_t> first_difference(const Image& image, ByteSpan file, ByteSpan held) {
  if (held.size() < image.boot_size) return held.size();
  std::vector<TocEntry> own = entries_of(held.subspan(image.itoc.offset));
  std::erase_if(own, [](const TocEntry& entry) { return !entry.is_fs3_device_data(); });
  const Content wanted = flash_form(image, file, own);
  for (const Extent& part : image.parts) {
    const ByteSpan bytes = held.subspan(part.offset, part.size);
    const auto found = std::ranges::mismatch(bytes, std::span(wanted).subspan(part.offset)).in1;
    if (found != bytes.end()) return part.offset + static_cast<std::size_t>(found - bytes.begin());
  }
  return std::nullopt;
}

std::vector<std::uint32_t> boot_addresses(std::size_t flash_size) {
  std::vector<std::uint32_t> addresses{0};
  for (std::uint32_t address = 0x10000; address <= 0x2000000 && address < flash_size; address *= 2)
    addresses.push_back(address);
  return addresses;
}

}  // namespace ibsh::image
