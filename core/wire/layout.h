#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>

#include "base/number.h"

namespace ibsh::wire {

/// An unsigned integer of `Size` bytes in network order, at any alignment.
template <class Host, std::size_t Size = sizeof(Host)>
class BigEndian {
 public:
  BigEndian() = default;
  constexpr BigEndian(Host value) : bytes_{} {
    for (std::size_t i = 0; i < Size; ++i) bytes_[i] = static_cast<std::uint8_t>(value >> (8 * (Size - 1 - i)));
  }
  constexpr Host value() const {
    Host value = 0;
    for (const std::uint8_t byte : bytes_) value = static_cast<Host>(value << 8U | byte);
    return value;
  }
  constexpr operator Host() const { return value(); }

 private:
  std::array<std::uint8_t, Size> bytes_;
};

using Be16 = BigEndian<std::uint16_t>;
using Be24 = BigEndian<std::uint32_t, 3>;
using Be32 = BigEndian<std::uint32_t>;
using Be64 = BigEndian<std::uint64_t>;

/// A secret. It has a type of its own so that code which reports bad values can leave it out.
struct Key : Be64 {
  using Be64::Be64;
};

struct WireGid {
  Be64 prefix;
  Be64 guid;
};

template <std::size_t Size>
using Bytes = std::array<std::uint8_t, Size>;

/// That size, no padding, any alignment.
template <class Layout, std::size_t Size>
constexpr bool is_layout = sizeof(Layout) == Size && alignof(Layout) == 1 && std::is_trivially_copyable_v<Layout>;

template <class Layout>
std::span<const std::uint8_t> bytes_of(const Layout& layout) {
  return {reinterpret_cast<const std::uint8_t*>(&layout), sizeof(Layout)};
}

template <class Layout>
std::span<std::uint8_t> writable_bytes_of(Layout& layout) {
  return {reinterpret_cast<std::uint8_t*>(&layout), sizeof(Layout)};
}

/// The layout at `offset`. Whatever lies past the end of `bytes` is zero.
template <class Layout>
Layout load(std::span<const std::uint8_t> bytes, std::size_t offset = 0) {
  Layout layout{};
  if (offset < bytes.size()) {
    std::copy_n(bytes.data() + offset, std::min(sizeof(Layout), bytes.size() - offset),
                writable_bytes_of(layout).data());
  }
  return layout;
}

/// Puts `bytes` at `offset`, as far as there is room.
inline void store(std::span<std::uint8_t> into, std::size_t offset, std::span<const std::uint8_t> bytes) {
  if (offset < into.size()) std::copy_n(bytes.begin(), std::min(bytes.size(), into.size() - offset), &into[offset]);
}

/// The text in a field of fixed size, which need not be terminated.
inline std::string text_in(std::span<const std::uint8_t> field) { return {field.begin(), std::ranges::find(field, 0)}; }

/// The same bytes as another layout, cut or filled with zeros.
template <class To, class From>
To recast(const From& from) {
  return load<To>(bytes_of(from));
}

/// A run of bits in a layout, counted from the top bit of its first byte, as the specification counts.
struct BitSpan {
  unsigned offset = 0;
  unsigned width = 0;

  std::uint64_t most() const { return all_ones(width); }
  std::uint64_t get(std::span<const std::uint8_t> bytes) const;
  void set(std::span<std::uint8_t> bytes, std::uint64_t value) const;
};

/// A field that shares its `Word` with others. `shift` counts from the word's lowest bit.
template <class Layout, class Word = std::uint8_t>
struct Bits {
  Word Layout::*word;
  unsigned shift;
  unsigned width;

  unsigned get(const Layout& layout) const { return unsigned{layout.*word} >> shift & mask(); }
  void set(Layout& layout, unsigned value) const {
    assert(value <= mask());
    layout.*word = static_cast<Word>((unsigned{layout.*word} & ~(mask() << shift)) | value << shift);
  }
  unsigned mask() const { return static_cast<unsigned>(all_ones(width)); }
};

template <class Layout, class Word>
BitSpan span_of(Word Layout::*word) {
  static const Layout layout{};
  const auto offset = static_cast<unsigned>(bytes_of(layout.*word).data() - bytes_of(layout).data());
  return {8 * offset, 8 * sizeof(Word)};
}

template <class Layout, class Word>
BitSpan span_of(Bits<Layout, Word> bits) {
  const BitSpan word = span_of(bits.word);
  return {word.offset + word.width - bits.shift - bits.width, bits.width};
}

}  // namespace ibsh::wire
