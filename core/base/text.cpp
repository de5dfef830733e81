#include "base/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cwchar>
#include <numeric>
#include <optional>

#include "base/error.h"

namespace ibsh {
namespace {

struct Character {
  char32_t code;
  std::size_t length;
};

std::optional<Character> first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return Character{lead, 1};
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || text.size() < length) return std::nullopt;
  char32_t code = lead & (0x7fU >> length);
  for (const char next : text.substr(1, length - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if ((byte & 0xc0U) != 0x80) return std::nullopt;
    code = code << 6U | (byte & 0x3fU);
  }
  constexpr std::array<char32_t, 5> shortest{0, 0, 0x80, 0x800, 0x10000};
  if (code < shortest[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return std::nullopt;
  return Character{code, length};
}

/// C0 and C1 controls, line separators, and the marks that reverse the direction of text.
bool steers_terminal(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string escape(std::string_view bytes, bool keep_lines) {
  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const auto character = first_character(bytes);
    const bool is_kept = keep_lines && (bytes.front() == '\n' || bytes.front() == '\t');
    if (character && (is_kept || !steers_terminal(character->code))) {
      text += bytes.substr(0, character->length);
      bytes.remove_prefix(character->length);
    } else {
      text += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.front()));
      bytes.remove_prefix(1);
    }
  }
  return text;
}

char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string printable(std::string_view bytes) { return escape(bytes, false); }
std::string printable_lines(std::string_view bytes) { return escape(bytes, true); }

std::string quote(std::string_view bytes) {
  constexpr std::size_t longest = 200;
  return fmt::format("\"{}{}\"", printable(bytes.substr(0, longest)), bytes.size() > longest ? "..." : "");
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Character character = first_character(text).value_or(Character{'?', 1});
    const int columns = character.length == 1 ? 1 : wcwidth(static_cast<wchar_t>(character.code));
    width += columns < 0 ? 1 : static_cast<std::size_t>(columns);
    text.remove_prefix(character.length);
  }
  return width;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view whitespace = " \t\r\n\v\f";
  const std::size_t first = text.find_first_not_of(whitespace);
  if (first == std::string_view::npos) return "";
  return text.substr(first, text.find_last_not_of(whitespace) - first + 1);
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), to_lower);
  return lower;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string join(std::span<const std::string> words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) {
    if (&word != words.data()) text += separator;
    text += word;
  }
  return text;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string suggest(std::string_view typed, std::span<const std::string> known) {
  constexpr std::size_t most_suggestions = 3;
  constexpr std::size_t longest_word = 256;
  const std::string wanted = lowercase(typed.substr(0, longest_word));
  const std::size_t tolerance = std::max<std::size_t>(wanted.size() > 3 ? 2 : 1, wanted.size() / 4);
  std::vector<std::pair<std::size_t, std::string>> near;
  for (const std::string& word : known) {
    const std::string lower = lowercase(word);
    const std::size_t distance = edit_distance(wanted, lower);
    if (distance <= tolerance || (wanted.size() >= 3 && lower.find(wanted) != std::string::npos)) {
      near.emplace_back(distance, word);
    }
  }
  if (near.empty()) return {};
  std::ranges::sort(near);
  near.erase(std::ranges::unique(near).begin(), near.end());
  std::vector<std::string> best;
  for (const auto& [distance, word] : near) {
    if (best.size() < most_suggestions && distance <= near.front().first + 1) best.push_back(quote(word));
  }
  return fmt::format("; did you mean {}?", join(best, " or "));
}

std::vector<std::string_view> split_list(std::string_view text) {
  constexpr std::string_view separators = " \t\r\n,";
  std::vector<std::string_view> items;
  std::size_t start = text.find_first_not_of(separators);
  while (start != std::string_view::npos) {
    std::size_t end = start + 1;
    if (text[start] == '{') {
      for (int depth = 1; depth > 0; ++end) {
        if (end == text.size()) fail(ErrorKind::value, "{} lacks a closing brace", quote(text));
        depth += static_cast<int>(text[end] == '{') - static_cast<int>(text[end] == '}');
      }
      items.push_back(text.substr(start + 1, end - start - 2));
    } else {
      end = text.find_first_of(separators, start);
      items.push_back(text.substr(start, end - start));
    }
    start = text.find_first_not_of(separators, end);
  }
  return items;
}

}  // namespace ibsh
