#include "firmware/boot_place.h"

#include "image/image.h"

namespace ibsh::firmware {

engine::Task<std::optional<std::uint32_t>> find_boot_image(Storage& storage) {
  constexpr std::uint32_t second_place = 0x10000;
  constexpr std::size_t usual_size = 0x2000000;
  for (std::uint32_t address = 0; address < storage.size().value_or(usual_size);
       address = std::max(2 * address, second_place)) {
    const Content start = co_await storage.read(address, sizeof(image::Signature));
    if (image::has_magic(start)) co_return address;
  }
  co_return std::nullopt;
}

}  // namespace ibsh::firmware
