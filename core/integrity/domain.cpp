#include "integrity/domain.h"

#include <isa-l/crc.h>

#include "wire/layout.h"

namespace ibsh::integrity {
namespace {

using Bytes = std::span<const std::uint8_t>;

struct DifTuple {
  wire::Be16 guard;
  wire::Be16 app_tag;
  wire::Be32 ref_tag;
};

DifTuple dif_for(const T10Dif& dif, Bytes block, std::uint64_t number) {
  return {crc16_t10dif(dif.seed, block.data(), block.size()), dif.app_tag,
          static_cast<std::uint32_t>(dif.ref_tag + (dif.remap ? number : 0))};
}

// ISA-L inverts before and after, so its 0 is the IEEE seed of all ones.
wire::Be32 crc_for(Bytes block) { return crc32_gzip_refl(0, block.data(), block.size()); }

/// Compares the field at byte `offset` of the protection information, in the bytes and bits that are to be checked.
template <class Field>
std::optional<Mismatch> compare(std::string_view name, std::size_t offset, Field expected, Field actual,
                                unsigned check_mask, std::uint32_t bit_mask = ~0U) {
  std::uint32_t checked = 0;
  for (std::size_t byte = offset; byte < offset + sizeof(Field); ++byte)
    checked = checked << 8U | ((check_mask << byte & 0x80U) != 0 ? 0xffU : 0);
  if (((std::uint32_t{expected} ^ std::uint32_t{actual}) & checked & bit_mask) == 0) return std::nullopt;
  return Mismatch{name, sizeof(Field), expected, actual};
}

std::optional<Mismatch> check_dif(const T10Dif& dif, const DifTuple& expected, const DifTuple& actual,
                                  unsigned check_mask) {
  const bool escapes =
      actual.app_tag == all_ones(16) && (dif.app_escape || (dif.ref_escape && actual.ref_tag == all_ones(32)));
  auto mismatch =
      escapes ? std::nullopt : compare("guard", offsetof(DifTuple, guard), expected.guard, actual.guard, check_mask);
  if (!mismatch)
    mismatch =
        compare("app_tag", offsetof(DifTuple, app_tag), expected.app_tag, actual.app_tag, check_mask, dif.app_mask);
  if (!mismatch)
    mismatch = compare("ref_tag", offsetof(DifTuple, ref_tag), expected.ref_tag, actual.ref_tag, check_mask);
  return mismatch;
}

}  // namespace

std::size_t Domain::protection_size() const {
  if (std::holds_alternative<T10Dif>(scheme)) return sizeof(DifTuple);
  return std::holds_alternative<Crc32>(scheme) ? sizeof(wire::Be32) : 0;
}

void Domain::protect(Bytes block, std::uint64_t number, std::vector<std::uint8_t>& out) const {
  const auto append = [&](const auto& protection) {
    std::ranges::copy(wire::bytes_of(protection), std::back_inserter(out));
  };
  if (const auto* dif = std::get_if<T10Dif>(&scheme)) append(dif_for(*dif, block, number));
  if (std::holds_alternative<Crc32>(scheme)) append(crc_for(block));
}

std::optional<Mismatch> Domain::check(Bytes block, std::uint64_t number, Bytes protection) const {
  if (const auto* dif = std::get_if<T10Dif>(&scheme))
    return check_dif(*dif, dif_for(*dif, block, number), wire::load<DifTuple>(protection), check_mask);
  if (std::holds_alternative<Crc32>(scheme))
    return compare("crc", 0, crc_for(block), wire::load<wire::Be32>(protection), check_mask);
  return std::nullopt;
}

}  // namespace ibsh::integrity
