#pragma once

// Compares our layouts with libibmad's field tables, on random bytes.

#include <infiniband/mad.h>

#include <random>

#include "attributes/attribute.h"
#include "tests/support/fabrics.h"

namespace ibsh::test {

using Fields = std::map<std::string_view, MAD_FIELDS>;

inline void expect_same_bits(std::string_view name, wire::BitSpan ours, MAD_FIELDS theirs) {
  std::mt19937 random(theirs);
  for (int round = 0; round < 64; ++round) {
    wire::Bytes<wire::mad_size> bytes{};
    std::ranges::generate(bytes, [&] { return static_cast<std::uint8_t>(random()); });
    const std::uint64_t expected =
        ours.width == 64 ? mad_get_field64(bytes.data(), 0, theirs) : mad_get_field(bytes.data(), 0, theirs);
    ASSERT_EQ(ours.get(bytes), expected) << name;
  }
}

/// Every field of the attribute must be in one of the two lists.
inline void expect_attribute(std::string_view name, const Fields& theirs,
                             const std::map<std::string_view, wire::BitSpan>& beyond_libibmad = {}) {
  const auto& fields = attributes::find_attribute(name)->fields;
  EXPECT_EQ(fields.size(), theirs.size() + beyond_libibmad.size());
  for (const attributes::Field& field : fields) {
    if (theirs.contains(field.name)) {
      expect_same_bits(field.name, field.bits, theirs.at(field.name));
    } else {
      const wire::BitSpan expected = beyond_libibmad.at(field.name);
      EXPECT_EQ(std::pair(field.bits.offset, field.bits.width), std::pair(expected.offset, expected.width))
          << field.name;
    }
  }
}

}  // namespace ibsh::test
