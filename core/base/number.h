#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

namespace ibsh {

/// How digits without `0x` are read. `c_style` is decimal, or octal after a leading 0.
enum class Radix { decimal, hex, c_style };

std::optional<std::uint64_t> try_parse_number(std::string_view text, Radix radix = Radix::decimal);

/// Fails, naming the text, unless it is a whole number from `least` to `most`.
std::uint64_t parse_in_range(std::string_view text, std::uint64_t least, std::uint64_t most,
                             Radix radix = Radix::decimal);

template <class Unsigned>
Unsigned parse_number(std::string_view text, Radix radix = Radix::decimal) {
  return static_cast<Unsigned>(parse_in_range(text, 0, std::numeric_limits<Unsigned>::max(), radix));
}

/// A number of bytes, which may end in K or M for 1,024 or 1,048,576.
std::size_t parse_size(std::string_view text, std::size_t least, std::size_t most);

/// A decimal number, which may have a fraction.
double parse_real(std::string_view text, double least, double most);

/// A 64-bit key. The message for a bad one does not repeat it, since it may be one digit from the real key.
std::uint64_t parse_key(std::string_view text, Radix radix = Radix::decimal);

constexpr std::uint64_t all_ones(unsigned bits) { return bits >= 64 ? ~0ULL : (1ULL << bits) - 1; }

}  // namespace ibsh
