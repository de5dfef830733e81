#pragma once

// Subnet administration: its header, its tables, and the components by which a query picks records.

#include <vector>

#include "wire/mad.h"
#include "wire/sa_records.h"

namespace ibsh::wire {

constexpr std::uint8_t sa_class_version = 2;

/// In a request's attribute modifier: a port's CapabilityMask need only have the bits that are asked for.
constexpr std::uint32_t match_capability_bits = 1U << 31U;

struct SaHeader {
  MadHeader common;
  std::uint8_t rmpp_version;
  std::uint8_t rmpp_type;
  std::uint8_t rmpp_flags;
  std::uint8_t rmpp_status;
  Be32 segment;
  Be32 payload_length;
  Key sm_key;
  Be16 record_words;  ///< from one record to the next, in units of 8 bytes; 0 in an empty table
  Be16 reserved;
  Be64 mask;
};
static_assert(is_layout<SaHeader, data_offset(MadClass::sa)>);

using SaData = Bytes<mad_size - sizeof(SaHeader)>;

namespace rmpp {
constexpr std::uint8_t active = 1;
constexpr std::uint8_t first = 2;
constexpr std::uint8_t last = 4;
/// A segment's payload starts with the SA's part of the header.
constexpr std::size_t header_in_payload = sizeof(SaHeader) - offsetof(SaHeader, sm_key);
constexpr std::size_t full_payload = header_in_payload + sizeof(SaData);
}  // namespace rmpp

namespace sa_status {
constexpr std::uint16_t no_resources = 0x0100;
constexpr std::uint16_t invalid = 0x0200;
constexpr std::uint16_t no_records = 0x0300;
constexpr std::uint16_t too_many_records = 0x0400;
constexpr std::uint16_t invalid_gid = 0x0500;
constexpr std::uint16_t too_few_components = 0x0600;
constexpr std::uint16_t denied = 0x0700;
}  // namespace sa_status

std::string describe_sa_status(std::uint16_t word);

/// The part of a record that one bit of a query's mask stands for.
struct Component {
  enum class Match : std::uint8_t {
    equal,
    text,      ///< equal up to the first NUL
    lid,       ///< any LID of a port finds it, and the record has the first
    all_bits,  ///< the record has at least these
    selector,  ///< says how the next component is compared
    bound,     ///< is compared as the selector before it says
    loose,     ///< reserved, or a wish that the SA need not repeat in the record
  };
  BitSpan bits;
  Match match = Match::equal;
};

struct RecordType {
  std::uint16_t id;
  std::string_view name;
  std::vector<Component> components;  ///< by their bits in the mask; together they cover the record

  std::size_t size() const;
  /// The mask of the components that have a part in these bits.
  std::uint64_t mask_of(BitSpan bits) const;
  /// Compares the components in `mask`, but for LIDs, which only the SA can judge.
  bool matches(std::span<const std::uint8_t> record, std::span<const std::uint8_t> query, std::uint64_t mask) const;
};

/// Null for an attribute that the SA does not have.
const RecordType* find_record_type(std::uint16_t id);

template <class Layout>
const RecordType& record_type() {
  return *find_record_type(Layout::id);
}

template <class Layout, class Word>
std::uint64_t mask_of(Word Layout::*member) {
  return record_type<Layout>().mask_of(span_of(member));
}

/// Where a record has a key, if it has one.
std::span<std::uint8_t> key_in(std::uint16_t id, std::span<std::uint8_t> record);

/// How MTU, rate and packet lifetime share their byte with a selector.
namespace selected {
enum class Selector : std::uint8_t { more, less, exactly, best };
constexpr unsigned value_bits = 6;
constexpr unsigned value_in(std::uint8_t byte) { return byte & all_ones(value_bits); }
constexpr std::uint8_t exactly(unsigned value) {
  return static_cast<std::uint8_t>(static_cast<unsigned>(Selector::exactly) << value_bits | value);
}
}  // namespace selected

/// Gb/s by rate code; 0 for a code that is not assigned.
constexpr std::array<double, 25> rates_in_gbps{0,   0,   2.5, 10,  30,  5,   20, 40, 60,  80,  120, 14,  56,
                                               112, 168, 25,  100, 200, 300, 28, 50, 400, 600, 800, 1200};

namespace member {
constexpr Bits<MemberRecord, Be32> sl{&MemberRecord::sl_flow_hop, 28, 4};
constexpr Bits<MemberRecord, Be32> flow_label{&MemberRecord::sl_flow_hop, 8, 20};
constexpr Bits<MemberRecord, Be32> hop_limit{&MemberRecord::sl_flow_hop, 0, 8};
constexpr Bits<MemberRecord> scope{&MemberRecord::scope_state, 4, 4};
constexpr Bits<MemberRecord> join_state{&MemberRecord::scope_state, 0, 4};
/// OpenSM sets the lowest bit of the same byte instead.
constexpr Bits<MemberRecord> proxy_join{&MemberRecord::proxy_flags, 7, 1};
}  // namespace member

namespace path {
constexpr Bits<PathRecord, Be32> raw_traffic{&PathRecord::hop_flow_raw, 31, 1};
constexpr Bits<PathRecord, Be32> flow_label{&PathRecord::hop_flow_raw, 8, 20};
constexpr Bits<PathRecord, Be32> hop_limit{&PathRecord::hop_flow_raw, 0, 8};
constexpr Bits<PathRecord> reversible{&PathRecord::num_path, 7, 1};
constexpr Bits<PathRecord> count{&PathRecord::num_path, 0, 7};
constexpr Bits<PathRecord, Be16> qos_class{&PathRecord::qos_class_sl, 4, 12};
constexpr Bits<PathRecord, Be16> sl{&PathRecord::qos_class_sl, 0, 4};
}  // namespace path

namespace mft_record {
constexpr Bits<MftRecord, Be16> position{&MftRecord::position_block_num, 12, 4};
constexpr Bits<MftRecord, Be16> block{&MftRecord::position_block_num, 0, 9};
}  // namespace mft_record

inline Gid gid_of(const WireGid& gid) { return {gid.prefix, Guid{gid.guid}}; }

}  // namespace ibsh::wire
