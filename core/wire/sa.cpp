#include "wire/sa.h"

#include <fmt/format.h>

namespace ibsh::wire {
namespace {

using Match = Component::Match;

/// `count` components of one width.
struct Run {
  Run(unsigned bits, Match how = Match::equal, unsigned times = 1) : width(bits), match(how), count(times) {}
  unsigned width;
  Match match;
  unsigned count;
};

Run loose(unsigned width) { return {width, Match::loose}; }
Run times(unsigned count, unsigned width) { return {width, Match::equal, count}; }

RecordType describe(std::uint16_t id, std::string_view name, std::initializer_list<Run> runs) {
  RecordType type{id, name};
  unsigned offset = 0;
  for (const Run& run : runs) {
    for (unsigned i = 0; i < run.count; ++i, offset += run.width)
      type.components.push_back({{offset, run.width}, run.match});
  }
  return type;
}

/// The widths of each record's components, in the specification's order.
std::vector<RecordType> record_types() {
  const Run lid{16, Match::lid};
  const Run selector{2, Match::selector};
  const Run bound{selected::value_bits, Match::bound};
  const Run text{512, Match::text};
  const Run block = loose(512);
  return {
      describe(ClassPortInfo::id, "ClassPortInfo", {loose(8 * sizeof(ClassPortInfo))}),
      describe(InformInfo::id, "InformInfo", {loose(8 * sizeof(InformInfo))}),
      describe(NodeRecord::id, "NodeRecord", {lid, loose(16), times(4, 8), times(3, 64), 16, 16, 32, 8, 24, text}),
      // clang-format off
      describe(PortInfoRecord::id, "PortInfoRecord",
               {lid, 8, loose(8), loose(64), 64, 16, 16, {32, Match::all_bits}, 16, 16, times(4, 8), times(4, 4),
                2, loose(3), 3, times(6, 4), times(3, 8), 4, 4, 3, 5, 4, times(4, 1), times(3, 16), 8, 1, 2, 5,
                loose(3), 5, 4, 4, 16, loose(8), 24, {16, Match::all_bits}, 4, 4, loose(3), 5}),
      describe(PathRecord::id, "PathRecord",
               {loose(32), loose(32), loose(128), loose(128), lid, lid, loose(1), loose(3), loose(20), loose(8),
                loose(8), loose(1), loose(7), loose(16), loose(12), 4, selector, bound, selector, bound, selector,
                bound, loose(8), loose(48)}),
      describe(MemberRecord::id, "MCMemberRecord",
               {128, loose(128), 32, 16, selector, bound, 8, loose(16), selector, bound, selector, bound, 4, 20, 8, 4,
                loose(4), loose(1), loose(23)}),
      // clang-format on
      describe(SlToVlRecord::id, "SLtoVLMappingTableRecord", {lid, 8, 8, loose(32), loose(64)}),
      describe(SwitchInfoRecord::id, "SwitchInfoRecord",
               {lid, loose(16), times(4, 16), times(3, 8), 5, 1, 2, 16, 16, times(5, 1), loose(11), 16}),
      describe(LftRecord::id, "LinearForwardingTableRecord", {lid, 16, loose(32), block}),
      describe(MftRecord::id, "MulticastForwardingTableRecord", {lid, 4, loose(3), 9, loose(32), block}),
      describe(SmInfoRecord::id, "SMInfoRecord", {lid, loose(16), 64, loose(64), 32, 4, 4}),
      describe(LinkRecord::id, "LinkRecord", {lid, 8, 8, lid}),
      describe(GuidRecord::id, "GUIDInfoRecord", {lid, 8, loose(8), loose(32), times(8, 64)}),
      describe(ServiceRecord::id, "ServiceRecord",
               {64, 128, 16, loose(16), loose(32), loose(128), text, times(16, 8), times(8, 16), times(4, 32), 64, 64}),
      describe(PKeyRecord::id, "P_KeyTableRecord", {lid, 16, 8, loose(24), block}),
      describe(VlArbRecord::id, "VLArbitrationTableRecord", {lid, 8, 8, loose(32), block}),
      describe(InformRecord::id, "InformInfoRecord",
               {128, 16, loose(48), 128, 16, 16, loose(16), 8, 8, 16, 16, 24, loose(3), 5, loose(8), 24}),
  };
}

bool is_equal(BitSpan bits, std::span<const std::uint8_t> a, std::span<const std::uint8_t> b) {
  if (bits.width <= 64) return bits.get(a) == bits.get(b);
  return std::ranges::equal(a.subspan(bits.offset / 8, bits.width / 8), b.subspan(bits.offset / 8, bits.width / 8));
}

std::string text_at(BitSpan bits, std::span<const std::uint8_t> record) {
  return text_in(record.subspan(bits.offset / 8, bits.width / 8));
}

/// Codes for rates are not in the order of the rates.
double magnitude(const RecordType& type, BitSpan bits, std::span<const std::uint8_t> record) {
  const std::size_t rate_at = type.id == PathRecord::id ? offsetof(PathRecord, rate) : offsetof(MemberRecord, rate);
  const std::uint64_t code = bits.get(record);
  return bits.offset / 8 == rate_at && code < rates_in_gbps.size() ? rates_in_gbps[code] : static_cast<double>(code);
}

bool is_within(selected::Selector selector, double found, double wanted) {
  switch (selector) {
    case selected::Selector::more: return found > wanted;
    case selected::Selector::less: return found < wanted;
    case selected::Selector::exactly: return found == wanted;
    case selected::Selector::best: break;
  }
  return true;
}

}  // namespace

std::string describe_sa_status(std::uint16_t word) {
  constexpr std::array<std::string_view, 7> meanings{
      "the SA lacks resources", "invalid request", "no such record", "more than one record", "invalid GID",
      "too few fields",         "denied"};
  const std::size_t code = word >> 8U;
  if (code == 0 || code > meanings.size()) return describe_status(word);
  return fmt::format("{} (status {:#06x})", meanings[code - 1], word);
}

std::size_t RecordType::size() const { return (components.back().bits.offset + components.back().bits.width) / 8; }

std::uint64_t RecordType::mask_of(BitSpan bits) const {
  std::uint64_t mask = 0;
  for (std::size_t i = 0; i < components.size(); ++i) {
    const BitSpan own = components[i].bits;
    if (own.offset < bits.offset + bits.width && bits.offset < own.offset + own.width) mask |= 1ULL << i;
  }
  return mask;
}

bool RecordType::matches(std::span<const std::uint8_t> record, std::span<const std::uint8_t> query,
                         std::uint64_t mask) const {
  const auto is_given = [mask](std::size_t index) { return (mask >> index & 1U) != 0; };
  for (std::size_t i = 0; i < components.size(); ++i) {
    if (!is_given(i)) continue;
    const auto [bits, match] = components[i];
    if (match == Match::equal && !is_equal(bits, record, query)) return false;
    if (match == Match::text && text_at(bits, record) != text_at(bits, query)) return false;
    if (match == Match::all_bits && (bits.get(query) & ~bits.get(record)) != 0) return false;
    if (match != Match::bound || i == 0) continue;
    const auto selector = is_given(i - 1) ? static_cast<selected::Selector>(components[i - 1].bits.get(query))
                                          : selected::Selector::exactly;
    if (!is_within(selector, magnitude(*this, bits, record), magnitude(*this, bits, query))) return false;
  }
  return true;
}

const RecordType* find_record_type(std::uint16_t id) {
  static const std::vector<RecordType> types = record_types();
  const auto found = std::ranges::find(types, id, &RecordType::id);
  return found == types.end() ? nullptr : &*found;
}

std::span<std::uint8_t> key_in(std::uint16_t id, std::span<std::uint8_t> record) {
  const auto part = [record](std::size_t offset, std::size_t size) {
    const auto rest = record.subspan(std::min(offset, record.size()));
    return rest.first(std::min(size, rest.size()));
  };
  switch (id) {
    case PortInfoRecord::id: return part(offsetof(PortInfoRecord, port_info.m_key), sizeof(Key));
    case SmInfoRecord::id: return part(offsetof(SmInfoRecord, sm_info.sm_key), sizeof(Key));
    case ServiceRecord::id: return part(offsetof(ServiceRecord, service_key), sizeof(ServiceRecord::service_key));
    default: return {};
  }
}

}  // namespace ibsh::wire
