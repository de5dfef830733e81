#include "sim/memory.h"

namespace ibsh::sim {

void Memory::read(std::size_t address, std::span<std::uint8_t> out) const {
  while (!out.empty()) {
    const std::size_t length = std::min(out.size(), page_size - address % page_size);
    if (const auto page = pages_.find(address / page_size); page != pages_.end()) {
      std::copy_n(&page->second[address % page_size], length, out.begin());
    } else {
      std::fill_n(out.begin(), length, 0xff);
    }
    out = out.subspan(length);
    address += length;
  }
}

void Memory::write(std::size_t address, std::span<const std::uint8_t> data) {
  while (!data.empty()) {
    const std::size_t length = std::min(data.size(), page_size - address % page_size);
    const auto [page, is_new] = pages_.try_emplace(address / page_size);
    if (is_new) page->second.fill(0xff);
    std::uint8_t* cells = &page->second[address % page_size];
    for (std::size_t i = 0; i < length; ++i) cells[i] = kind_ == Kind::nor_flash ? cells[i] & data[i] : data[i];
    data = data.subspan(length);
    address += length;
  }
}

std::size_t Memory::extent(std::size_t address, std::size_t length) const {
  const auto past = pages_.lower_bound((address + length) / page_size);
  const std::size_t end = past == pages_.begin() ? 0 : (std::prev(past)->first + 2) * page_size;
  return std::clamp(end, address, address + length) - address;
}

void Memory::erase(std::size_t address, std::size_t length) {
  pages_.erase(pages_.lower_bound(address / page_size),
               pages_.lower_bound((address + length + page_size - 1) / page_size));
}

}  // namespace ibsh::sim
