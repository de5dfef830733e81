#pragma once

#include <functional>

#include "base/value.h"
#include "wire/link_rate.h"

namespace ibsh::attributes {

/// How a field's bits are shown, and read from what a user types.
struct Codec {
  std::function<Value(std::uint64_t code, wire::BitSpan bits)> show;
  std::function<std::uint64_t(std::string_view text, wire::BitSpan bits)> parse;
  std::vector<std::string> words;  ///< the values that have names, for completion
};

struct CodeName {
  std::string name;
  std::uint64_t code;
};
using CodeNames = std::vector<CodeName>;

namespace codec {

Codec number(std::uint64_t least = 0, std::uint64_t most = all_ones(64));
Codec hex();
Codec flag();
Codec key();
/// A subnet prefix, typed as a number or as a GID in either spelling.
Codec prefix();
Codec mtu();
/// One of `shown`, of which only the first `settable` may be written.
Codec one_of(const CodeNames& shown, std::size_t settable = 0);
/// A list of names for the bits of a mask. It also takes `all` and, if the field has a code for that, `none`.
Codec set_of(const CodeNames& names, std::optional<std::uint64_t> none = std::nullopt);

CodeNames width_names();
CodeNames speed_names(wire::Speed::Field field);

}  // namespace codec

struct Field {
  enum class Access {
    read_only,
    writable,
    order,   ///< writing it starts something, so it need not read back as written
    secret,  ///< writable, and shown only on request
  };

  std::string_view name;
  wire::BitSpan bits;
  Codec codec;
  Access access = Access::read_only;

  Value show(std::span<const std::uint8_t> data) const { return codec.show(bits.get(data), bits); }
};

}  // namespace ibsh::attributes
