#pragma once

#include <string>

#include "base/ids.h"
#include "wire/class_port_info.h"

namespace ibsh::wire {

constexpr std::size_t mad_size = 256;
constexpr std::uint32_t gsi_q_key = 0x80010000;
constexpr std::uint16_t default_p_key = 0xffff;

enum class MadClass : std::uint8_t {
  lid_routed_smp = 0x01,
  sa = 0x03,
  pma = 0x04,
  baseboard = 0x05,
  vendor_cr = 0x09,
  vendor = 0x0a,
  congestion = 0x21,
  directed_smp = 0x81,
};

constexpr bool is_smp(MadClass mad_class) {
  return mad_class == MadClass::lid_routed_smp || mad_class == MadClass::directed_smp;
}

constexpr bool has_vendor_key(MadClass mad_class) {
  return mad_class == MadClass::vendor || mad_class == MadClass::vendor_cr;
}

/// The classes that carry an RMPP header and an OUI.
constexpr bool has_oui(MadClass mad_class) {
  const auto code = static_cast<unsigned>(mad_class);
  return code >= 0x30 && code <= 0x4f;
}

/// Where a MAD of this class carries its attribute.
constexpr std::size_t data_offset(MadClass mad_class) {
  if (mad_class == MadClass::sa) return 56;
  if (has_vendor_key(mad_class)) return 32;
  return has_oui(mad_class) ? 40 : 64;
}

enum class Method : std::uint8_t {
  get = 0x01,
  set = 0x02,
  trap = 0x05,
  get_table = 0x12,
  remove = 0x15,
  get_response = 0x81
};

constexpr bool is_response(Method method) { return (static_cast<unsigned>(method) & 0x80U) != 0; }

namespace status {
constexpr std::uint16_t ok = 0;
constexpr std::uint16_t busy = 0x0001;
constexpr std::uint16_t redirect = 0x0002;
constexpr std::uint16_t bad_version = 0x0004;
constexpr std::uint16_t unsupported_method = 0x0008;
constexpr std::uint16_t unsupported_attribute = 0x000c;
constexpr std::uint16_t bad_value = 0x001c;
/// Not a status: it marks a directed-route SMP on its way back.
constexpr std::uint16_t returning = 0x8000;
}  // namespace status

std::string describe_status(std::uint16_t word);

struct MadHeader {
  std::uint8_t base_version;
  MadClass mad_class;
  std::uint8_t class_version;
  Method method;
  Be16 status;
  std::uint8_t hop_pointer;  ///< directed routes only
  std::uint8_t hop_count;    ///< directed routes only
  Be32 agent_id;             ///< the upper half of the transaction id, which the kernel owns
  Be32 transaction_id;
  Be16 attribute_id;
  Be16 reserved;
  Be32 modifier;
};
static_assert(is_layout<MadHeader, 24>);

/// The header of a version 1 request.
MadHeader request_header(MadClass mad_class, Method method, std::uint16_t attribute_id, std::uint32_t modifier);

struct Mad {
  MadHeader header;
  Key key;  ///< the M_Key, the vendor key or the CC_Key; the SA keeps its key elsewhere
  Bytes<224> body;
};
static_assert(is_layout<Mad, mad_size>);

using SmpData = Bytes<64>;

struct Smp {
  MadHeader header;
  Key m_key;
  Be16 dr_slid;
  Be16 dr_dlid;
  Bytes<28> reserved;
  SmpData data;
  Bytes<64> initial_path;  ///< from byte 1
  Bytes<64> return_path;
};
static_assert(is_layout<Smp, mad_size>);

/// The route of a directed SMP. Fails if it claims more hops than there can be.
DirectedRoute route_of(const Smp& smp);
/// Makes it a directed SMP, all the way.
void set_route(Smp& smp, const DirectedRoute& route);

using PmaData = Bytes<192>;

struct PmaMad {
  MadHeader header;
  Bytes<40> reserved;
  PmaData data;
};
static_assert(is_layout<PmaMad, mad_size>);

}  // namespace ibsh::wire
