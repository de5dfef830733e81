#include "base/number.h"

#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace ibsh {

std::optional<std::uint64_t> try_parse_number(std::string_view text, Radix radix) {
  text = trim(text);
  int base = radix == Radix::hex ? 16 : 10;
  if (text.starts_with("0x") || text.starts_with("0X")) {
    text.remove_prefix(2);
    base = 16;
  } else if (radix == Radix::c_style && text.starts_with('0')) {
    base = 8;
  }
  std::uint64_t value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc{} || stop != text.data() + text.size()) return std::nullopt;
  return value;
}

std::uint64_t parse_in_range(std::string_view text, std::uint64_t least, std::uint64_t most, Radix radix) {
  const auto value = try_parse_number(text, radix);
  if (value && *value >= least && *value <= most) return *value;
  if (radix == Radix::hex)
    fail(ErrorKind::value, "{} is not a hex number from {:#x} to {:#x}", quote(text), least, most);
  fail(ErrorKind::value, "{} is not a number from {} to {}", quote(text), least, most);
}

std::size_t parse_size(std::string_view text, std::size_t least, std::size_t most) {
  const std::string lower = lowercase(trim(text));
  const unsigned shift = (lower.ends_with('k') ? 10U : 0U) + (lower.ends_with('m') ? 20U : 0U);
  const auto count = try_parse_number(std::string_view(lower).substr(0, lower.size() - (shift > 0 ? 1 : 0)));
  if (!count || *count > most >> shift || *count << shift < least)
    fail(ErrorKind::value, "{} is not a size from {} to {} bytes; it may end in K or M", quote(text), least, most);
  return *count << shift;
}

double parse_real(std::string_view text, double least, double most) {
  const std::string_view digits = trim(text);
  double number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
  const bool is_in_range = number >= least && number <= most;
  if (error != std::errc() || end != digits.end() || !is_in_range)
    fail(ErrorKind::value, "{} is not a number from {} to {}", quote(text), least, most);
  return number;
}

std::uint64_t parse_key(std::string_view text, Radix radix) {
  const auto key = try_parse_number(text, radix);
  if (!key) fail(ErrorKind::value, "the key is not a 64-bit number: write it as 0x and up to 16 hex digits");
  return *key;
}

}  // namespace ibsh
