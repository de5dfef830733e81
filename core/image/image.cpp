#include "image/image.h"

#include <map>

#include "base/error.h"
#include "base/text.h"

namespace ibsh::image {
namespace {

using wire::load;

std::string section_name(std::uint8_t type) {
  static const std::map<std::uint8_t, std::string_view> names{
      {0x01, "BOOT_CODE"},   {0x02, "PCI_CODE"},    {0x03, "MAIN_CODE"}, {0x04, "PCIE_LINK_CODE"}, {0x10, "IMAGE_INFO"},
      {0x11, "FW_BOOT_CFG"}, {0x12, "FW_MAIN_CFG"}, {0x18, "ROM_CODE"},  {0x20, "RESET_INFO"},     {0x30, "DBG_FW_INI"},
      {0xe0, "MFG_INFO"},    {0xe1, "DEV_INFO"},    {0xe3, "VPD_R0"}};
  return names.contains(type) ? std::string(names.at(type)) : fmt::format("section {:#04x}", type);
}

class Reader {
 public:
  Reader(ByteSpan bytes, Scope scope) : bytes_(bytes), scope_(scope) {}

  Image read() {
    if (!has_magic(bytes_))
      fail(ErrorKind::file, "it is no FS3 or FS4 firmware image: it does not start as one. Is it still zipped?");
    if (!has_known_format(bytes_))
      fail(ErrorKind::file, "the image is neither FS3 nor FS4, but older or newer: use mstflint");
    if (starts_with(bytes_, fs4_magic)) {
      read_fs4();
    } else {
      read_fs3();
    }
    if (!has_image_info_) fail(ErrorKind::file, "the image has no IMAGE_INFO section");
    if (scope_ == Scope::whole_file && !has_manufacturing_info_)
      fail(ErrorKind::file, "the image has no MFG_INFO section");
    if (scope_ == Scope::whole_file && image_.format == Format::fs4 && device_infos_ != 1)
      fail(ErrorKind::file, "the image has {} valid DEV_INFO sections, and needs one", device_infos_);
    return std::move(image_);
  }

 private:
  enum class Part { boot, device_data };

  void read_fs4() {
    const auto pointers = load<Fs4Pointers>(take({"HW_POINTERS", Fs4Pointers::at, sizeof(Fs4Pointers)}, Part::boot));
    for (const Pointer& pointer : pointers.all)
      require_crc(image_.sections.back(), pointer_crc(pointer.address), pointer.crc);
    const std::size_t tools_area = pointers.all[Fs4Pointers::tools_area].address;
    take_sealed({"TOOLS_AREA", tools_area, sizeof(ToolsArea)}, Part::boot);
    require_layout_version(load<ToolsArea>(bytes_, tools_area).version, 0);
    read_boot2(pointers.all[Fs4Pointers::boot2].address);
    const std::size_t itoc = pointers.all[Fs4Pointers::itoc].address;
    read_table("ITOC", has_signature(itoc, itoc_signature) ? itoc : itoc + sector_size, itoc_signature, Part::boot);
    if (scope_ == Scope::whole_file) read_table("DTOC", bytes_.size() - sector_size, dtoc_signature, Part::device_data);
  }

  void read_fs3() {
    image_.format = Format::fs3;
    require_layout_version(load<Be16>(bytes_, fs3_version_at + 2), 1);
    read_boot2(fs3_boot2_at);
    std::size_t itoc = (image_.boot_size + sector_size - 1) / sector_size * sector_size;
    while (itoc < bytes_.size() && !has_signature(itoc, itoc_signature)) itoc += sector_size;
    read_table("ITOC", itoc, itoc_signature, Part::boot);
  }

  void read_boot2(std::size_t offset) {
    const std::size_t dwords = load<Be32>(bytes_, offset + 4);
    if (dwords < 4) fail(ErrorKind::file, "BOOT2 at {:#x} is too short", offset);
    const ByteSpan bytes = take({"BOOT2", offset, 4 * (dwords + 4)}, Part::boot);
    // Here the whole dword counts, not just its lower half.
    require_crc(image_.sections.back(), section_crc(bytes.first(bytes.size() - 4)), load<Be32>(bytes.last(4)));
  }

  void read_table(const std::string& name, std::size_t offset, const Signature& signature, Part part) {
    if (!has_signature(offset, signature))
      fail(ErrorKind::file, "the image has no {} where it belongs: it is cut short, damaged or encrypted", name);
    take_sealed({name, offset, sizeof(TocEntry)}, part);
    for (std::size_t at = offset + sizeof(TocEntry);; at += sizeof(TocEntry)) {
      const Section place{name + " entry", at, sizeof(TocEntry)};
      const ByteSpan bytes = slice(place, part);
      if (load<TocEntry>(bytes).type == TocEntry::end) return;
      if (at - offset >= sector_size) fail(ErrorKind::file, "the {} has no end", name);
      require_seal(place, bytes);
      read_section(load<TocEntry>(bytes), part);
    }
  }

  void read_section(const TocEntry& entry, Part part) {
    const bool is_fs3 = image_.format == Format::fs3;
    if (is_fs3 && (entry.flags & 2U) != 0) part = Part::device_data;
    if (part == Part::device_data && scope_ != Scope::whole_file) return;
    enum CrcPlace : unsigned { in_entry, nowhere, in_section };
    const unsigned crc_place = entry.flags & (is_fs3 ? 1U : 7U);
    Section section{section_name(entry.type), entry.address & 0x7ffffffcU, entry.size & ~3U, crc_place != nowhere};
    if (entry.type == TocEntry::device_info && !is_fs3) {
      // There are two, so that one can be rewritten safely, and the spare has no signature.
      const bool is_valid = has_signature(section.offset, device_info_signature);
      section.has_crc = section.has_crc && is_valid;
      device_infos_ += is_valid ? 1 : 0;
    }
    const ByteSpan bytes = take(section, part);
    if (section.has_crc && crc_place == in_section) require_seal(section, bytes);
    if (section.has_crc && crc_place != in_section) require_crc(section, section_crc(bytes), entry.section_crc);
    has_manufacturing_info_ |= entry.type == TocEntry::manufacturing_info;
    if (entry.type == TocEntry::image_info) read_image_info(load<ImageInfo>(bytes));
  }

  void read_image_info(const ImageInfo& info) {
    if (std::exchange(has_image_info_, true)) fail(ErrorKind::file, "the image has two IMAGE_INFO sections");
    image_.psid = printable(wire::text_in(info.psid));
    image_.version = {info.major, info.minor, info.sub_minor};
    image_.date = fmt::format("{:04x}-{:02x}-{:02x}", info.year.value(), info.month, info.day);
    image_.is_made_up = wire::text_in(info.vendor_text) == made_up_mark;
    for (const std::uint32_t word : info.chips) {
      if (word != 0) image_.chips.push_back(wire::Chip::unpack(word));
    }
  }

  bool has_signature(std::size_t offset, const Signature& signature) const {
    return offset < bytes_.size() && starts_with(bytes_.subspan(offset), signature);
  }

  ByteSpan slice(const Section& section, Part part) {
    const std::size_t end = section.offset + section.size;
    if (end > bytes_.size())
      fail(ErrorKind::file, "the image is cut short: {} ends at byte {}, of {}", section.name, end, bytes_.size());
    if (part == Part::boot) image_.boot_size = std::max(image_.boot_size, end);
    return bytes_.subspan(section.offset, section.size);
  }

  ByteSpan take(const Section& section, Part part) { return slice(image_.sections.emplace_back(section), part); }
  void take_sealed(const Section& section, Part part) { require_seal(section, take(section, part)); }

  static void require_layout_version(unsigned version, unsigned least_minor) {
    if (version >> 8U != 1 || (version & 0xffU) < least_minor)
      fail(ErrorKind::file, "the image has the layout {}.{}, which ibsh does not know: use mstflint", version >> 8U,
           version & 0xffU);
  }

  static void require_seal(const Section& section, ByteSpan bytes) {
    const std::size_t content = bytes.size() - std::min<std::size_t>(4, bytes.size());
    require_crc(section, section_crc(bytes.first(content)), load<Be16>(bytes, content + 2));
  }

  static void require_crc(const Section& section, std::uint32_t computed, std::uint32_t stored) {
    if (computed == stored) return;
    fail(ErrorKind::file, "the image is damaged: {} at {:#x} has the CRC {:#06x}, but should have {:#06x}",
         section.name, section.offset, computed, stored);
  }

  ByteSpan bytes_;
  Scope scope_;
  Image image_;
  bool has_image_info_ = false;
  bool has_manufacturing_info_ = false;
  unsigned device_infos_ = 0;
};

}  // namespace

std::string_view to_string(Format format) { return format == Format::fs3 ? "FS3" : "FS4"; }

bool Image::supports(const wire::Chip& chip) const {
  return std::ranges::any_of(chips, [&](const wire::Chip& listed) {
    return listed.hardware_id == chip.hardware_id && (!chip.revision || listed.revision == chip.revision);
  });
}

std::string Image::chip_names() const {
  std::vector<std::string> names;
  names.reserve(chips.size());
  for (const wire::Chip& chip : chips) names.push_back(to_string(chip));
  return names.empty() ? "no chip" : join(names, ", ");
}

Image parse(ByteSpan bytes, Scope scope) { return Reader(bytes, scope).read(); }

bool has_known_format(ByteSpan bytes) {
  return (starts_with(bytes, fs4_magic) && load<std::uint8_t>(bytes, fs4_version_at) == 1) ||
         (starts_with(bytes, fs3_magic) && load<std::uint8_t>(bytes, fs3_version_at) == 3);
}

bool starts_with(ByteSpan bytes, const Signature& signature) {
  return std::ranges::equal(bytes.first(std::min(bytes.size(), sizeof(signature))), wire::bytes_of(signature));
}

}  // namespace ibsh::image
