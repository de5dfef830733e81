#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace ibsh::fuzz {

/// Feeds bytes to one of our parsers, and what it accepts to the code that would use it. A refusal is no failure.
/// The targets are the folders of tests/fuzz/corpus. Returns whether the bytes were accepted.
bool feed(std::string_view target, std::span<const std::uint8_t> bytes);

}  // namespace ibsh::fuzz
