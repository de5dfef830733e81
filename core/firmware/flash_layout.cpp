#include "firmware/flash_layout.h"

#include "image/forms.h"
#include "wire/firmware_registers.h"

namespace ibsh::firmware {
namespace {

using engine::Task;
using image::TocEntry;

constexpr std::size_t usual_flash_size = 0x2000000;

Task<Content> read_piece(Storage& flash, std::size_t address, std::size_t size) {
  Content piece;
  while (piece.size() < size) {
    const std::size_t at = address + piece.size();
    const std::size_t length = std::min(size - piece.size(), flash.block_size() - at % flash.block_size());
    const Content block = co_await flash.read(static_cast<std::uint32_t>(at), length);
    piece.insert(piece.end(), block.begin(), block.end());
  }
  co_return piece;
}

/// None if no table with this signature starts there.
Task<std::optional<std::vector<TocEntry>>> read_toc(Storage& flash, std::size_t address,
                                                    const image::Signature& signature) {
  constexpr std::size_t step = 4 * sizeof(TocEntry);
  Content table = co_await read_piece(flash, address, step);
  if (!image::starts_with(table, signature)) co_return std::nullopt;
  while (table.size() < image::sector_size &&
         (image::entries_of(table).size() + 1) * sizeof(TocEntry) == table.size()) {
    const Content more = co_await read_piece(flash, address + table.size(), step);
    table.insert(table.end(), more.begin(), more.end());
  }
  const std::vector<TocEntry> entries = image::entries_of(table);
  if (!std::ranges::all_of(entries, &TocEntry::is_sealed))
    fail(ErrorKind::refused, "the table of contents at {:#x} of its flash is damaged", address);
  co_return entries;
}

/// Where in an image its ITOC may be.
std::vector<std::size_t> itoc_offsets(image::Format format, ByteSpan header) {
  using image::Fs4Pointers;
  constexpr std::size_t largest_boot_area = 0x110000;
  const bool is_fs3 = format == image::Format::fs3;
  const std::size_t first = is_fs3
                                ? image::sector_size
                                : wire::load<Fs4Pointers>(header, Fs4Pointers::at).all[Fs4Pointers::itoc].address & ~3U;
  std::vector<std::size_t> offsets{first, first + image::sector_size};
  while (is_fs3 && offsets.back() < largest_boot_area) offsets.push_back(offsets.back() + image::sector_size);
  return offsets;
}

Task<unsigned> read_log2_slot_size(Storage& flash, std::uint32_t start, image::Format format, ByteSpan header) {
  using image::Fs4Pointers;
  if (format == image::Format::fs3) co_return header[image::fs3_version_at + 1];
  const std::size_t at = wire::load<Fs4Pointers>(header, Fs4Pointers::at).all[Fs4Pointers::tools_area].address & ~3U;
  const Content area = co_await read_piece(flash, start + at, offsetof(image::ToolsArea, reserved1));
  co_return wire::load<image::ToolsArea>(area).log2_slot_size.value();
}

}  // namespace

void mend_magic(Content& start) {
  if (wire::load<wire::Be32>(start) == 0) wire::store(start, 0, wire::bytes_of(image::fs4_magic[0]));
}

Task<Magics> find_magics(Storage& flash) {
  Magics magics;
  for (const std::uint32_t address : image::boot_addresses(flash.size().value_or(usual_flash_size))) {
    Content start = co_await read_piece(flash, address, sizeof(image::Signature));
    auto& list = image::has_magic(start) ? magics.whole : magics.retired;
    mend_magic(start);
    if (image::has_magic(start)) list.push_back(address);
  }
  co_return magics;
}

Task<FlashImage> read_flash_image(Storage& flash, std::uint32_t start) {
  Content header = co_await read_piece(flash, start, image::fs3_boot2_at);
  mend_magic(header);
  const auto format = image::format_of(header);
  if (!format) fail(ErrorKind::refused, "the image in its flash is none of FS3, FS4 and FS5");
  for (const std::size_t itoc : itoc_offsets(*format, header)) {
    const auto entries = co_await read_toc(flash, start + itoc, image::itoc_signature);
    if (!entries) continue;
    FlashImage found{{start, itoc + (entries->size() + 2) * sizeof(TocEntry)}, *format};
    found.log2_slot_size = co_await read_log2_slot_size(flash, start, *format, header);
    for (const TocEntry& entry : *entries) {
      if (format == image::Format::fs3 && entry.is_fs3_device_data()) {
        found.device_entries.push_back(entry);
        continue;
      }
      found.place.size = std::max(found.place.size, entry.offset() + entry.length());
      if (entry.type != TocEntry::image_info) continue;
      const Content info = co_await read_piece(flash, start + entry.offset(), offsetof(image::ImageInfo, reserved1));
      found.version = wire::load<image::ImageInfo>(info).version();
    }
    co_return found;
  }
  fail(ErrorKind::refused, "the image in its flash has no ITOC that can be read: it is encrypted or damaged");
}

Task<std::vector<image::Extent>> find_device_data(Storage& flash, const FlashImage& image) {
  std::vector<TocEntry> entries = image.device_entries;
  std::vector<image::Extent> places;
  if (image.format != image::Format::fs3 && flash.size()) {
    places.push_back({*flash.size() - image::sector_size, image::sector_size});
    const auto listed = co_await read_toc(flash, places.front().offset, image::dtoc_signature);
    if (listed) entries = *listed;
  }
  if (entries.empty()) fail(ErrorKind::refused, "its flash does not say where the device's own data are");
  for (const TocEntry& entry : entries) places.push_back({entry.offset(), entry.length()});
  co_return places;
}

Task<std::optional<FirmwareVersion>> read_next_version(const mgmt::RegisterClient& registers) {
  const auto flash = make_register_flash(registers);
  try {
    const wire::Mgir general = co_await registers.read(wire::Mgir{});
    if (general.is_secured()) co_return std::nullopt;
    co_await flash->open();
    const Magics magics = co_await find_magics(*flash);
    if (magics.whole.empty()) co_return std::nullopt;
    const FlashImage next = co_await read_flash_image(*flash, magics.whole.front());
    co_return next.version;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::timeout || error.kind() == ErrorKind::io) throw;
  }
  co_return std::nullopt;
}

}  // namespace ibsh::firmware
