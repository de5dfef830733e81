#pragma once

#include <map>
#include <numeric>

#include "wire/layout.h"
#include "wire/module_memory.h"

namespace ibsh::wire {

/// A copy of a module's memory, which is zero where nothing was put.
class ModuleImage {
 public:
  std::span<std::uint8_t> at(ModuleRange range) {
    return std::span(pages_[range.offset < 128 ? 0 : range.page]).subspan(range.offset, range.size);
  }
  std::uint8_t& byte(ModuleRange range) { return at(range).front(); }
  bool has(ModuleFlag flag) { return (byte(flag.byte) & flag.mask) != 0; }
  std::uint16_t word(ModuleRange range, std::size_t index = 0) { return load<Be16>(at(range), 2 * index); }

  std::uint8_t sum_of(ModuleRange range) {
    const auto bytes = at(range);
    return static_cast<std::uint8_t>(std::accumulate(bytes.begin(), bytes.end(), 0U));
  }
  std::uint8_t& byte_after(ModuleRange range) { return pages_[range.page][range.offset + range.size]; }

 private:
  std::map<std::uint8_t, Bytes<256>> pages_;
};

}  // namespace ibsh::wire
