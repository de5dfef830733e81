#pragma once

// The payload of a trap. SWIG reads this file too: the names are ibis's, the offsets the specification's.

#include "wire/layout.h"

namespace ibsh::wire {

struct GenericProducer {
  std::uint8_t prod_type_msb;
  Be16 prod_type_lsb;
  Be16 trap_num;
};

struct VendorProducer {
  std::uint8_t vend_id_msb;
  Be16 vend_id_lsb;
  Be16 dev_id;
};

union NoticeProducer {
  GenericProducer generic;
  VendorProducer vend;
};

struct RawDetails {
  Bytes<54> details;
};

struct GidServiceDetails {
  Bytes<6> res;
  WireGid gid;
};

struct LinkStateDetails {
  Be16 sw_lid;
};

struct ThresholdDetails {
  Be16 pad;
  Be16 lid;
  std::uint8_t port_num;
};

struct CapabilityDetails {
  Be16 pad1;
  Be16 lid;
  Be16 pad2;
  Be32 new_cap_mask;
};

struct SystemGuidDetails {
  Be16 pad1;
  Be16 lid;
  Be16 pad2;
  Be64 new_sys_guid;
};

struct BadMKeyDetails {
  Be16 pad1;
  Be16 lid;
  Be16 pad2;
  std::uint8_t method;
  std::uint8_t pad3;
  Be16 attr_id;
  Be32 attr_mod;
  Key mkey;
  std::uint8_t dr_slid;
  std::uint8_t dr_trunc_hop;
  Bytes<30> dr_rtn_path;
};

struct BadKeyDetails {
  Be16 pad1;
  Be16 lid1;
  Be16 lid2;
  Be32 key;
  std::uint8_t sl;
  Be24 qp1;
  std::uint8_t reserved;
  Be24 qp2;
  WireGid gid1;
  WireGid gid2;
};

struct SwitchPKeyDetails {
  Be16 data_valid;
  Be16 lid1;
  Be16 lid2;
  Be16 key;
  std::uint8_t sl;
  Be24 qp1;
  std::uint8_t reserved;
  std::uint8_t qp2_msb;
  Be16 qp2_lsb;
  WireGid gid1;
  WireGid gid2;
  Be16 sw_lid;
  std::uint8_t port_no;
};

/// One member for each group of trap numbers.
union NoticeDetails {
  RawDetails raw_data;
  GidServiceDetails ntc_64_67;
  LinkStateDetails ntc_128;
  ThresholdDetails ntc_129_131;
  CapabilityDetails ntc_144;
  SystemGuidDetails ntc_145;
  BadMKeyDetails ntc_256;
  BadKeyDetails ntc_257_258;
  SwitchPKeyDetails ntc_259;
};

/// An SMP has room for all but the issuer's GID.
struct Notice {
  static constexpr std::uint16_t id = 0x0002;
  std::uint8_t generic_type;
  NoticeProducer g_or_v;
  Be16 issuer_lid;
  Be16 toggle_count;
  NoticeDetails data_details;
  WireGid issuer_gid;
};

#ifndef SWIG
static_assert(is_layout<Notice, 80>);
constexpr std::uint16_t bad_m_key_trap = 256;
#endif

}  // namespace ibsh::wire
