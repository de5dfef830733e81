#include "attributes/field.h"

#include "base/error.h"
#include "base/text.h"
#include "wire/mtu.h"

namespace ibsh::attributes::codec {
namespace {

using wire::BitSpan;

std::vector<std::string> words_of(const CodeNames& names) {
  std::vector<std::string> words;
  for (const CodeName& entry : names) words.push_back(entry.name);
  return words;
}

std::uint64_t code_named(std::string_view text, const CodeNames& names) {
  for (const CodeName& entry : names) {
    if (equal_ignoring_case(trim(text), entry.name)) return entry.code;
  }
  fail(ErrorKind::value, "{} is not one of {}", quote(text), join(words_of(names), ", "));
}

}  // namespace

Codec number(std::uint64_t least, std::uint64_t most) {
  return {
      [](std::uint64_t code, BitSpan /*bits*/) { return Value(code); },
      [=](std::string_view text, BitSpan bits) { return parse_in_range(text, least, std::min(most, bits.most())); }};
}

Codec hex() {
  return {[](std::uint64_t code, BitSpan bits) { return Value(fmt::format("0x{:0{}x}", code, (bits.width + 3) / 4)); },
          number().parse};
}

Codec flag() {
  return {[](std::uint64_t code, BitSpan /*bits*/) { return Value(code != 0); },
          [](std::string_view text, BitSpan /*bits*/) {
            return code_named(
                text, {{"true", 1}, {"false", 0}, {"on", 1}, {"off", 0}, {"yes", 1}, {"no", 0}, {"1", 1}, {"0", 0}});
          },
          {"true", "false"}};
}

Codec key() {
  return {hex().show, [](std::string_view text, BitSpan /*bits*/) { return parse_key(text); }};
}

Codec prefix() {
  return {hex().show, [](std::string_view text, BitSpan /*bits*/) {
            const auto gid = try_parse_gid(text);
            return gid ? gid->prefix : parse_number<std::uint64_t>(text, Radix::hex);
          }};
}

Codec mtu() {
  CodeNames names;
  for (unsigned code = 1; code <= wire::highest_mtu_code; ++code)
    names.push_back({std::to_string(*wire::mtu_bytes(code)), code});
  Codec codec = one_of(names, names.size());
  codec.show = [](std::uint64_t code, BitSpan /*bits*/) {
    return wire::mtu_bytes(code) ? Value(wire::mtu_bytes(code)) : Value(wire::unknown_code(code));
  };
  return codec;
}

Codec one_of(const CodeNames& shown, std::size_t settable) {
  const CodeNames allowed(shown.begin(), shown.begin() + static_cast<std::ptrdiff_t>(settable));
  return {[shown](std::uint64_t code, BitSpan /*bits*/) {
            const auto entry = std::ranges::find(shown, code, &CodeName::code);
            return Value(entry != shown.end() ? entry->name : wire::unknown_code(code));
          },
          [allowed](std::string_view text, BitSpan /*bits*/) { return code_named(text, allowed); }, words_of(allowed)};
}

Codec set_of(const CodeNames& names, std::optional<std::uint64_t> none) {
  const auto show = [=](std::uint64_t mask, BitSpan /*bits*/) {
    List present;
    if (mask == none) mask = 0;
    for (const CodeName& entry : names) {
      if ((mask & entry.code) != 0) present.emplace_back(entry.name);
      mask &= ~entry.code;
    }
    if (mask != 0) present.emplace_back(wire::unknown_code(mask));
    return Value(std::move(present));
  };
  const auto parse = [=](std::string_view text, BitSpan bits) {
    // In PortInfo all ones mean "all that is supported"; a field in which 0 means none has no such code.
    if (equal_ignoring_case(text, "all") && none != 0U) return bits.most();
    std::uint64_t mask = 0;
    if (!equal_ignoring_case(text, "none")) {
      for (const std::string_view word : split_list(text)) mask |= code_named(word, names);
    }
    if (mask == 0 && !none) fail(ErrorKind::value, "give all, or at least one of {}", join(words_of(names), ", "));
    return mask != 0 ? mask : none.value_or(0);
  };
  return {show, parse, words_of(names)};
}

CodeNames width_names() {
  CodeNames names;
  for (const auto& [name, width] : wire::widths) names.push_back({std::string(name), width.code});
  return names;
}

CodeNames speed_names(wire::Speed::Field field) {
  CodeNames names;
  for (const auto& [name, speed] : wire::speeds) {
    if (speed.field == field) names.push_back({std::string(name), speed.code});
  }
  return names;
}

}  // namespace ibsh::attributes::codec
