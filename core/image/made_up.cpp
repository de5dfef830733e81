#include "image/made_up.h"

#include <random>

#include "base/text.h"

namespace ibsh::image {
namespace {

using wire::bytes_of;

constexpr std::size_t tools_area_at = 0x500;
constexpr std::size_t boot2_at = 0x600;
constexpr std::size_t itoc_at = 0x1000;
constexpr std::size_t info_at = 0x1100;
constexpr std::size_t code_at = info_at + sizeof(ImageInfo);
constexpr std::uint8_t main_code = 3;

class Writer {
 public:
  explicit Writer(std::size_t size) : bytes_(size, 0xff) {}

  template <class Layout>
  void put(std::size_t at, const Layout& layout) {
    wire::store(bytes_, at, bytes_of(layout));
  }

  template <class Layout>
  void put_sealed(std::size_t at, const Layout& layout) {
    put(at, layout);
    put(at + sizeof(Layout) - 4, Be32(section_crc(bytes_of(layout).first(sizeof(Layout) - 4))));
  }

  void start_table(std::size_t at, const Signature& signature) {
    put_sealed(at, wire::recast<TocEntry>(signature));
    last_entry_ = at;
  }

  void add_section(std::uint8_t type, std::size_t at, ByteSpan content) {
    wire::store(bytes_, at, content);
    put_sealed(last_entry_ += sizeof(TocEntry), TocEntry{.type = type,
                                                         .size = static_cast<std::uint32_t>(content.size()),
                                                         .address = static_cast<std::uint32_t>(at),
                                                         .section_crc = section_crc(content)});
  }

  std::vector<std::uint8_t> finish() { return std::move(bytes_); }

 private:
  std::vector<std::uint8_t> bytes_;
  std::size_t last_entry_ = 0;
};

void put_boot_area(Writer& writer) {
  writer.put(0, wire::recast<Bytes<Fs4Pointers::at>>(fs4_magic));
  writer.put(fs4_version_at, std::uint8_t{1});
  Fs4Pointers pointers{};
  pointers.all[Fs4Pointers::boot2].address = boot2_at;
  pointers.all[Fs4Pointers::itoc].address = itoc_at;
  pointers.all[Fs4Pointers::tools_area].address = tools_area_at;
  for (Pointer& pointer : pointers.all) pointer.crc = pointer_crc(pointer.address);
  writer.put(Fs4Pointers::at, pointers);
  writer.put_sealed(tools_area_at, ToolsArea{.log2_slot_size = 24, .version = 0x0100});
  writer.put_sealed(boot2_at, std::array<Be32, 8>{0, 4});
}

ImageInfo info_for(const Recipe& recipe) {
  const auto part = [](std::uint32_t number) { return static_cast<std::uint16_t>(number); };
  ImageInfo info{.major = part(recipe.version.major),
                 .minor = part(recipe.version.minor),
                 .sub_minor = part(recipe.version.sub_minor),
                 .year = 0x2020,
                 .month = 1,
                 .day = 1,
                 .chips = {recipe.hardware_id}};
  wire::store(info.psid, 0, bytes_in(recipe.psid));
  wire::store(info.vendor_text, 0, bytes_in(made_up_mark));
  return info;
}

void put_device_data(Writer& writer, std::size_t at, const wire::Psid& psid) {
  auto manufacturing = wire::recast<Bytes<0x140>>(psid);
  manufacturing[0x1c] = 1;
  auto device = wire::recast<std::array<Be32, 0x80>>(device_info_signature);
  device[4] = 0x200;
  writer.start_table(at + sector_size, dtoc_signature);
  writer.add_section(TocEntry::manufacturing_info, at, manufacturing);
  writer.add_section(TocEntry::device_info, at + sector_size / 2, bytes_of(device));
}

}  // namespace

std::vector<std::uint8_t> make_up(const Recipe& recipe) {
  const std::size_t device_data_at = (recipe.boot_size + sector_size - 1) / sector_size * sector_size;
  Writer writer(device_data_at + 2 * sector_size);
  put_boot_area(writer);
  const ImageInfo info = info_for(recipe);
  std::vector<std::uint8_t> code(recipe.boot_size - code_at);
  std::ranges::generate(code, [noise = std::minstd_rand(section_crc(bytes_of(info)))]() mutable {
    return static_cast<std::uint8_t>(noise());
  });
  writer.start_table(itoc_at, itoc_signature);
  writer.add_section(TocEntry::image_info, info_at, bytes_of(info));
  writer.add_section(main_code, code_at, code);
  put_device_data(writer, device_data_at, info.psid);
  return writer.finish();
}

}  // namespace ibsh::image
