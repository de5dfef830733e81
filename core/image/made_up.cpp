#include "image/made_up.h"

#include <random>

#include "base/text.h"
#include "image/forms.h"
#include "wire/firmware_registers.h"

namespace ibsh::image {
namespace {

using wire::bytes_of;

constexpr std::size_t tools_area_at = 0x500;
constexpr std::size_t boot2_at = 0x600;
constexpr std::uint32_t clear_info_at = 0x700;
constexpr std::size_t itoc_at = 0x1000;
constexpr std::uint32_t info_at = 0x1100;
constexpr std::size_t seals_at = info_at + sizeof(ImageInfo);
constexpr std::size_t seal_size = 0x40;
constexpr std::size_t code_at = seals_at + 2 * seal_size;
constexpr std::uint8_t main_code = 3;
constexpr std::array<Be32, 8> empty_boot2{0, 4};
/// The end of each half of a flash is left to device data.
constexpr std::size_t device_data_room = 0x10000;

struct Kind {
  Format format = Format::fs4;
  bool is_encrypted = false;

  unsigned log2_slot_size() const { return format == Format::fs3 ? 22 : 24; }
};

Kind kind_for(std::uint16_t hardware_id) {
  switch (hardware_id) {
    case wire::chip::switch_ib:
    case wire::chip::switch_ib2:
    case wire::chip::connectx4: return {Format::fs3};
    case wire::chip::quantum2:
    case wire::chip::connectx7: return {Format::fs4, true};
    case wire::chip::quantum3:
    case wire::chip::connectx8: return {Format::fs5, true};
    default: return {};
  }
}

template <class Layout>
Layout sealed(Layout layout) {
  const Be32 crc = section_crc(bytes_of(layout).first(sizeof(Layout) - 4));
  wire::store(wire::writable_bytes_of(layout), sizeof(Layout) - 4, bytes_of(crc));
  return layout;
}

/// The bytes from address `base` on.
class Writer {
 public:
  Writer(Format format, std::size_t base, std::size_t size) : format_(format), base_(base), bytes_(size, 0xff) {}

  void put_bytes(std::size_t at, ByteSpan bytes) { wire::store(bytes_, at - base_, bytes); }
  template <class Layout>
  void put(std::size_t at, const Layout& layout) {
    put_bytes(at, bytes_of(layout));
  }

  void put_table(std::size_t at, const Signature& signature, std::span<const TocEntry> entries) {
    put(at, sealed(wire::recast<TocEntry>(signature)));
    for (const TocEntry& entry : entries) put(at += sizeof(TocEntry), entry);
  }

  TocEntry put_section(std::uint8_t type, std::size_t at, ByteSpan content) {
    put_bytes(at, content);
    TocEntry entry{.type = type,
                   .size = static_cast<std::uint32_t>(content.size()),
                   .address = static_cast<std::uint32_t>(at),
                   .section_crc = section_crc(content)};
    if (format_ == Format::fs3 && type >= TocEntry::manufacturing_info) entry.flags = TocEntry::fs3_device_data;
    if (format_ == Format::fs3 && !entry.is_fs3_device_data()) entry.address = entry.address | TocEntry::fs3_relative;
    return sealed(entry);
  }

  Content finish() { return std::move(bytes_); }

 private:
  Format format_;
  std::size_t base_;
  Content bytes_;
};

void put_fs3_header(Writer& writer, Kind kind) {
  writer.put(0, wire::recast<Bytes<fs3_boot2_at>>(fs3_magic));
  writer.put(fs3_version_at, Bytes<4>{3, static_cast<std::uint8_t>(kind.log2_slot_size()), 1, 1});
  writer.put(fs3_boot2_at, sealed(empty_boot2));
}

void put_pointed_header(Writer& writer, Kind kind) {
  writer.put(0, wire::recast<Bytes<Fs4Pointers::at>>(fs4_magic));
  writer.put(fs4_version_at, static_cast<std::uint8_t>(kind.format == Format::fs5 ? 2 : 1));
  Fs4Pointers pointers{};
  pointers.all[Fs4Pointers::boot2].address = boot2_at;
  pointers.all[Fs4Pointers::itoc].address = itoc_at;
  pointers.all[Fs4Pointers::tools_area].address = tools_area_at;
  pointers.all[Fs4Pointers::image_info].address = kind.is_encrypted ? clear_info_at : info_at;
  for (Pointer& pointer : pointers.all) pointer.crc = pointer_crc(pointer.address);
  writer.put(Fs4Pointers::at, pointers);
  writer.put(tools_area_at,
             sealed(ToolsArea{.log2_slot_size = static_cast<std::uint16_t>(kind.log2_slot_size()), .version = 0x0100}));
  writer.put(boot2_at, sealed(empty_boot2));
}

ImageInfo info_for(const Recipe& recipe, Kind kind, std::size_t boot_size) {
  const auto part = [](std::uint32_t number) { return static_cast<std::uint16_t>(number); };
  ImageInfo info{.flags = ImageInfo::managed_update | (kind.is_encrypted ? ImageInfo::encrypted_before_signing : 0),
                 .major = part(recipe.version.major),
                 .minor = part(recipe.version.minor),
                 .sub_minor = part(recipe.version.sub_minor),
                 .year = 0x2020,
                 .month = 1,
                 .day = 1,
                 .chips = {recipe.hardware_id},
                 .burn_size = kind.is_encrypted ? static_cast<std::uint32_t>(boot_size) : 0};
  wire::store(info.psid, 0, bytes_in(recipe.psid));
  wire::store(info.vendor_text, 0, bytes_in(made_up_mark));
  return info;
}

Content noise_for(const ImageInfo& info, std::size_t size) {
  Content noise(size);
  std::ranges::generate(noise, [next = std::minstd_rand(section_crc(bytes_of(info)))]() mutable {
    return static_cast<std::uint8_t>(next());
  });
  return noise;
}

/// It takes the two sectors from `at`. Returns the entries that an ITOC needs for it, which is only in FS3.
std::vector<TocEntry> put_device_data(Writer& writer, Format format, std::size_t at, std::string_view psid, Guid guid) {
  auto manufacturing = wire::load<Bytes<0x140>>(bytes_in(psid.substr(0, sizeof(wire::Psid))));
  manufacturing[0x1c] = 1;
  auto device = wire::recast<Bytes<0x200>>(device_info_signature);
  device[0x12] = 2;
  constexpr std::size_t guid_at = 0x28;
  wire::store(manufacturing, guid_at, bytes_of(wire::Be64(guid.value)));
  wire::store(device, guid_at, bytes_of(wire::Be64(guid.value)));
  std::vector entries{writer.put_section(TocEntry::manufacturing_info, at, manufacturing),
                      writer.put_section(TocEntry::device_info, at + sector_size / 2, device)};
  if (format == Format::fs3) return entries;
  writer.put_table(at + sector_size, dtoc_signature, entries);
  return {};
}

}  // namespace

bool is_shipped_encrypted(std::uint16_t hardware_id) { return kind_for(hardware_id).is_encrypted; }

std::size_t room_for(std::uint16_t hardware_id) {
  return (std::size_t{1} << kind_for(hardware_id).log2_slot_size()) - device_data_room;
}

Content make_up(const Recipe& recipe) {
  const Kind kind = kind_for(recipe.hardware_id);
  const std::size_t boot_size = std::min(recipe.boot_size, room_for(recipe.hardware_id));
  const std::size_t device_data_at = (boot_size + sector_size - 1) / sector_size * sector_size;
  Writer writer(kind.format, 0, device_data_at + 2 * sector_size);
  (kind.format == Format::fs3 ? put_fs3_header : put_pointed_header)(writer, kind);
  const ImageInfo info = info_for(recipe, kind, boot_size);
  const std::vector<TocEntry> device_entries = put_device_data(writer, kind.format, device_data_at, recipe.psid, {});
  if (kind.is_encrypted) {
    writer.put(clear_info_at, info);
    writer.put_bytes(itoc_at, noise_for(info, boot_size - itoc_at));
    return writer.finish();
  }
  // mstflint leaves an update to the firmware only if the image has a signature and a key.
  std::vector entries{writer.put_section(TocEntry::image_info, info_at, bytes_of(info)),
                      writer.put_section(TocEntry::signature, seals_at, Content(seal_size)),
                      writer.put_section(TocEntry::public_keys, seals_at + seal_size, Content(seal_size)),
                      writer.put_section(main_code, code_at, noise_for(info, boot_size - code_at))};
  entries.insert(entries.end(), device_entries.begin(), device_entries.end());
  writer.put_table(itoc_at, itoc_signature, entries);
  return writer.finish();
}

std::vector<std::pair<std::size_t, Content>> factory_flash(const Recipe& recipe, Guid guid, std::size_t flash_size) {
  const Content file = make_up(recipe);
  const Image image = parse(file);
  const std::size_t end = image.format == Format::fs3 ? std::size_t{2} << image.log2_slot_size : flash_size;
  const std::size_t device_data_at = std::min(end, flash_size) - 2 * sector_size;
  Writer writer(image.format, device_data_at, 2 * sector_size);
  const std::vector<TocEntry> entries = put_device_data(writer, image.format, device_data_at, recipe.psid, guid);
  return {{0, flash_form(image, file, entries)}, {device_data_at, writer.finish()}};
}

}  // namespace ibsh::image
