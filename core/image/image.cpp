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
      {0xa0, "SIGNATURE"},   {0xa1, "PUBLIC_KEYS"}, {0xe0, "MFG_INFO"},  {0xe1, "DEV_INFO"},       {0xe3, "VPD_R0"}};
  return names.contains(type) ? std::string(names.at(type)) : fmt::format("section {:#04x}", type);
}

class Reader {
 public:
  Reader(ByteSpan bytes, Scope scope) : bytes_(bytes), scope_(scope) {}

  Image read() {
    if (!has_magic(bytes_)) fail(ErrorKind::file, "it is no firmware image: it does not start as one");
    const auto format = format_of(bytes_);
    if (!format) fail(ErrorKind::file, "the image is none of FS3, FS4 and FS5, but older or newer: use mstflint");
    image_.format = *format;
    if (format == Format::fs3) {
      read_fs3();
    } else {
      read_by_pointers();
    }
    require_info();
    if (format == Format::fs3 && scope_ == Scope::whole_file) require_manufacturing_info();
    std::ranges::sort(image_.parts, {}, &Extent::offset);
    return std::move(image_);
  }

 private:
  enum class Part { boot, device_data };

  void read_fs3() {
    require_layout_version(load<Be16>(bytes_, fs3_version_at + 2), 1);
    image_.log2_slot_size = load<std::uint8_t>(bytes_, fs3_version_at + 1);
    keep({"header", 0, fs3_boot2_at});
    read_boot2(fs3_boot2_at);
    std::size_t itoc = (image_.boot_size + sector_size - 1) / sector_size * sector_size;
    while (itoc < bytes_.size() && !has_signature(itoc, itoc_signature)) itoc += sector_size;
    read_itoc(itoc);
  }

  void read_by_pointers() {
    pointers_ = load<Fs4Pointers>(take({"HW_POINTERS", Fs4Pointers::at, sizeof(Fs4Pointers)}, Part::boot));
    for (Pointer& pointer : pointers_.all) {
      if (pointer.address == Pointer::unused) pointer = {};
      // Quantum-3 guards its pointers as it does its sections.
      if (pointer.crc != section_crc(wire::bytes_of(pointer.address)))
        require_crc(image_.sections.back(), pointer_crc(pointer.address), pointer.crc);
    }
    const std::size_t first = pointer(Fs4Pointers::itoc);
    if (has_signature(first, itoc_signature)) {
      read_plain_body(first);
    } else if (is_like_itoc(first + sector_size) || is_like_itoc(first) || pointer(Fs4Pointers::image_info) == 0) {
      read_plain_body(first + sector_size);
    } else {
      read_encrypted_body();
    }
    require_info();
    const std::size_t body_size = image_.boot_size;
    const std::size_t header_at = info_->burn_size != 0 ? info_->burn_size.value() : body_size;
    if (has_component_header(header_at))
      take({"COMPONENT_HEADER", header_at, ComponentHeader::size, false}, Part::boot);
    if (scope_ == Scope::whole_file) read_dtoc(body_size);
  }

  void read_plain_body(std::size_t itoc) {
    const std::size_t tools_area = pointer(Fs4Pointers::tools_area);
    take_sealed({"TOOLS_AREA", tools_area, sizeof(ToolsArea)}, Part::boot);
    require_layout_version(load<ToolsArea>(bytes_, tools_area).version, 0);
    image_.log2_slot_size = load<ToolsArea>(bytes_, tools_area).log2_slot_size;
    keep({"header", 0, pointer(Fs4Pointers::boot2)});
    if (image_.format == Format::fs4) read_boot2(pointer(Fs4Pointers::boot2));
    read_itoc(itoc);
    if (const std::size_t hashes = pointer(Fs4Pointers::hashes); hashes != 0) {
      constexpr std::size_t header_size = 12;
      const Section header{"HASHES_TABLE", hashes, header_size};
      require_seal(header, slice(header));
      take_up_to_next_part(header.name, hashes);
    }
    if (image_.format == Format::fs4) return;
    take_up_to_next_part("BOOT2", pointer(Fs4Pointers::boot2));
    if (info_ && info_->burn_size > image_.boot_size) keep({"the body", info_->burn_size, 0});
  }

  /// Only the device can decrypt it, and so only the device can check it.
  void read_encrypted_body() {
    image_.is_encrypted = true;
    read_image_info(
        load<ImageInfo>(take({"IMAGE_INFO", pointer(Fs4Pointers::image_info), sizeof(ImageInfo), false}, Part::boot)));
    std::size_t size = info_->burn_size;
    if (size == 0 && scope_ == Scope::without_device_data) size = bytes_.size();
    if (size == 0) size = load<Be32>(slice({"the size of the encrypted body", early_burn_size_at, sizeof(Be32)}));
    if (size <= pointer(Fs4Pointers::itoc) || size % 4 != 0)
      fail(ErrorKind::file, "the image is damaged: its encrypted body cannot have {} bytes", size);
    image_.parts.clear();
    image_.boot_size = 0;
    take({"encrypted body", 0, size, false}, Part::boot);
  }

  void read_dtoc(std::size_t body_size) {
    std::size_t end = bytes_.size();
    if (end >= body_size + ComponentHeader::size && has_component_header(end - ComponentHeader::size))
      end -= ComponentHeader::size;
    // A file that ends with its body has no device data.
    if (end == body_size || end == image_.boot_size) return;
    if (info_->dtoc_offset > 0) end /= std::size_t{2} * info_->dtoc_offset;
    read_table("DTOC", end - std::min(end, sector_size), dtoc_signature, Part::device_data);
    require_manufacturing_info();
    if (device_infos_ != 1)
      fail(ErrorKind::file, "the image has {} valid DEV_INFO sections, and needs one", device_infos_);
  }

  void read_itoc(std::size_t offset) {
    image_.itoc = read_table("ITOC", offset, itoc_signature, Part::boot);
    keep({"ITOC", offset, image_.itoc.size});
  }

  void read_boot2(std::size_t offset) {
    const std::size_t dwords = load<Be32>(bytes_, offset + 4);
    if (dwords < 4) fail(ErrorKind::file, "BOOT2 at {:#x} is too short", offset);
    const ByteSpan bytes = take({"BOOT2", offset, 4 * (dwords + 4)}, Part::boot);
    // Here the whole dword counts, not just its lower half.
    require_crc(image_.sections.back(), section_crc(bytes.first(bytes.size() - 4)), load<Be32>(bytes.last(4)));
  }

  Extent read_table(const std::string& name, std::size_t offset, const Signature& signature, Part part) {
    if (!has_signature(offset, signature))
      fail(ErrorKind::file, "the image has no {} where it belongs: it is cut short or damaged", name);
    take_sealed({name, offset, sizeof(TocEntry)}, part);
    for (std::size_t at = offset + sizeof(TocEntry);; at += sizeof(TocEntry)) {
      const Section place{name + " entry", at, sizeof(TocEntry)};
      const ByteSpan bytes = slice(place);
      if (load<TocEntry>(bytes).type == TocEntry::end) return {offset, at + sizeof(TocEntry) - offset};
      if (at - offset >= sector_size) fail(ErrorKind::file, "the {} has no end", name);
      require_seal(place, bytes);
      read_section(load<TocEntry>(bytes), part);
    }
  }

  void read_section(const TocEntry& entry, Part part) {
    const bool is_fs3 = image_.format == Format::fs3;
    if (is_fs3 && entry.is_fs3_device_data()) part = Part::device_data;
    if (part == Part::device_data && scope_ != Scope::whole_file) return;
    enum CrcPlace : unsigned { in_entry, nowhere, in_section };
    const unsigned crc_place = entry.flags & (is_fs3 ? 1U : 7U);
    Section section{section_name(entry.type), entry.offset(), entry.length(), crc_place != nowhere};
    if (entry.type == TocEntry::device_info && !is_fs3) {
      // There are two, so that one can be rewritten safely, and the spare has no signature.
      const bool is_valid = has_signature(section.offset, device_info_signature);
      section.has_crc = section.has_crc && is_valid;
      device_infos_ += is_valid ? 1 : 0;
    }
    // Such a section has the CRC that it had before it was encrypted.
    constexpr std::size_t encryption_mark_at = 0x40;
    if (!is_fs3 && (entry.loading & TocEntry::may_be_encrypted) != 0 &&
        load<Be16>(slice(section), encryption_mark_at) != 0)
      section.has_crc = false;
    const ByteSpan bytes = take(section, part);
    if (section.has_crc && crc_place == in_section) require_seal(section, bytes);
    if (section.has_crc && crc_place != in_section) require_crc(section, section_crc(bytes), entry.section_crc);
    has_manufacturing_info_ |= entry.type == TocEntry::manufacturing_info;
    if (entry.type == TocEntry::image_info) read_image_info(load<ImageInfo>(bytes));
  }

  void read_image_info(const ImageInfo& info) {
    if (std::exchange(info_, info)) fail(ErrorKind::file, "the image has two IMAGE_INFO sections");
    if (info.flags >> 24U != 0)
      fail(ErrorKind::file, "IMAGE_INFO has the layout {}, so it is damaged or too new: use mstflint",
           info.flags >> 24U);
    image_.psid = printable(wire::text_in(info.psid));
    image_.version = info.version();
    image_.date = fmt::format("{:04x}-{:02x}-{:02x}", info.year.value(), info.month, info.day);
    image_.allows_managed_update = (info.flags & ImageInfo::managed_update) != 0;
    image_.is_made_up = wire::text_in(info.vendor_text) == made_up_mark;
    for (const std::uint32_t word : info.chips) {
      if (word != 0) image_.chips.push_back(wire::Chip::unpack(word));
    }
  }

  std::size_t pointer(Fs4Pointers::Index index) const { return pointers_.all[index].address; }

  bool has_signature(std::size_t offset, const Signature& signature) const {
    return offset < bytes_.size() && starts_with(bytes_.subspan(offset), signature);
  }

  /// A plain image with a damaged signature must not pass for an encrypted one, of which nothing is checked.
  bool is_like_itoc(std::size_t offset) const {
    const auto found = load<Signature>(bytes_, offset);
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i].value() == itoc_signature[i].value()) return true;
    }
    const auto entry = load<TocEntry>(bytes_, offset + sizeof(TocEntry));
    return entry.seal <= all_ones(16) && entry.is_sealed();
  }

  bool has_component_header(std::size_t offset) const {
    return image_.format == Format::fs5 && load<Be32>(bytes_, offset) == ComponentHeader::magic;
  }

  ByteSpan slice(const Section& section) const {
    const std::size_t end = section.offset + section.size;
    if (end > bytes_.size())
      fail(ErrorKind::file, "the image is cut short: {} ends at byte {}, of {}", section.name, end, bytes_.size());
    return bytes_.subspan(section.offset, section.size);
  }

  /// Makes it one of the parts that a device is given.
  ByteSpan keep(const Section& section) {
    image_.boot_size = std::max(image_.boot_size, section.offset + section.size);
    image_.parts.push_back({section.offset, section.size});
    return slice(section);
  }

  ByteSpan take(const Section& section, Part part) {
    image_.sections.push_back(section);
    return part == Part::boot ? keep(section) : slice(section);
  }

  void take_sealed(const Section& section, Part part) { require_seal(section, take(section, part)); }

  /// For a part whose length only the device needs to know.
  void take_up_to_next_part(const std::string& name, std::size_t offset) {
    std::size_t end = std::max(offset, image_.boot_size);
    for (const Extent& part : image_.parts) {
      if (part.offset > offset) end = std::min(end, part.offset);
    }
    take({name, offset, end - offset, false}, Part::boot);
  }

  void require_info() const {
    if (!info_) fail(ErrorKind::file, "the image has no IMAGE_INFO section");
  }

  void require_manufacturing_info() const {
    if (!has_manufacturing_info_) fail(ErrorKind::file, "the image has no MFG_INFO section");
  }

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
  Fs4Pointers pointers_{};
  std::optional<ImageInfo> info_;
  bool has_manufacturing_info_ = false;
  unsigned device_infos_ = 0;
};

}  // namespace

std::string_view to_string(Format format) {
  constexpr std::array names{"FS3", "FS4", "FS5"};
  return names.at(static_cast<std::size_t>(format));
}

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

std::optional<Format> format_of(ByteSpan bytes) {
  if (starts_with(bytes, fs3_magic) && load<std::uint8_t>(bytes, fs3_version_at) == 3) return Format::fs3;
  if (starts_with(bytes, fs4_magic) && load<std::uint8_t>(bytes, fs4_version_at) == 1) return Format::fs4;
  if (starts_with(bytes, fs4_magic) && load<std::uint8_t>(bytes, fs4_version_at) == 2) return Format::fs5;
  return std::nullopt;
}

bool starts_with(ByteSpan bytes, const Signature& signature) {
  return std::ranges::equal(bytes.first(std::min(bytes.size(), sizeof(signature))), wire::bytes_of(signature));
}

}  // namespace ibsh::image
