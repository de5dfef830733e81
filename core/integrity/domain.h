#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

namespace ibsh::integrity {

struct Unprotected {};

/// Eight bytes after each block: a guard, an application tag and a reference tag.
struct T10Dif {
  std::uint16_t seed = 0;
  std::uint16_t app_tag = 0;
  std::uint16_t app_mask = 0xffff;  ///< the bits of the application tag to check
  std::uint32_t ref_tag = 0;        ///< of the first block
  bool remap = true;                ///< the reference tag rises by one per block
  bool app_escape = false;          ///< no guard check where the application tag is all ones
  bool ref_escape = false;          ///< no guard check where both tags are all ones
};

/// Four bytes after each block: its IEEE CRC-32.
struct Crc32 {};

/// The first field of a block's protection information that is wrong.
struct Mismatch {
  std::string_view field;
  std::size_t size = 0;
  std::uint32_t expected = 0;  ///< what the data and the domain call for
  std::uint32_t actual = 0;    ///< what the stream holds
};

/// How a byte stream is protected, as in an mlx5 adapter's signature offload.
struct Domain {
  std::variant<Unprotected, T10Dif, Crc32> scheme;
  std::size_t block_size = 512;
  std::uint8_t check_mask = 0xff;  ///< a bit for each byte of protection information, the first in bit 7

  std::size_t protection_size() const;
  /// Appends the protection information of block `number` of a stream.
  void protect(std::span<const std::uint8_t> block, std::uint64_t number, std::vector<std::uint8_t>& out) const;
  std::optional<Mismatch> check(std::span<const std::uint8_t> block, std::uint64_t number,
                                std::span<const std::uint8_t> protection) const;
};

}  // namespace ibsh::integrity
