#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "wire/layout.h"

namespace ibsh::sim {

/// A flash or EEPROM chip. What was never written reads as ones, and takes no room.
class Memory {
 public:
  enum class Kind {
    nor_flash,  ///< a write only clears bits
    eeprom,
  };
  static constexpr std::size_t page_size = 0x400;

  Memory(Kind kind, std::size_t size) : kind_(kind), size_(size) {}

  std::size_t size() const { return size_; }
  bool holds(std::size_t address, std::size_t length) const { return address + length <= size_; }
  /// How much of this range has to be read for all that was written in it, and for the blank page after that.
  std::size_t extent(std::size_t address, std::size_t length) const;
  void read(std::size_t address, std::span<std::uint8_t> out) const;
  void write(std::size_t address, std::span<const std::uint8_t> data);
  /// Every page that the range touches.
  void erase(std::size_t address, std::size_t length);

 private:
  Kind kind_;
  std::size_t size_;
  std::map<std::size_t, wire::Bytes<page_size>> pages_;
};

}  // namespace ibsh::sim
