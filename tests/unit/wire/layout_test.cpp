// Our layouts against libibmad's field tables, on random bytes.

#include "mgmt/pma.h"
#include "tests/support/libibmad.h"
#include "wire/notice.h"

namespace ibsh {
namespace {

using namespace wire;
using namespace test;

TEST(Layout, NodeInfo) {
  expect_attribute("nodeinfo", {{"type", IB_NODE_TYPE_F},
                                {"ports", IB_NODE_NPORTS_F},
                                {"guid", IB_NODE_GUID_F},
                                {"port_guid", IB_NODE_PORT_GUID_F},
                                {"system_guid", IB_NODE_SYSTEM_GUID_F},
                                {"local_port", IB_NODE_LOCAL_PORT_F},
                                {"vendor_id", IB_NODE_VENDORID_F},
                                {"device_id", IB_NODE_DEVID_F},
                                {"revision", IB_NODE_REVISION_F},
                                {"partition_cap", IB_NODE_PARTITION_CAP_F},
                                {"base_version", IB_NODE_BASE_VERS_F},
                                {"class_version", IB_NODE_CLASS_VERS_F}});
}

TEST(Layout, SwitchInfo) {
  expect_attribute("switchinfo", {{"linear_fdb_cap", IB_SW_LINEAR_FDB_CAP_F},
                                  {"random_fdb_cap", IB_SW_RANDOM_FDB_CAP_F},
                                  {"multicast_fdb_cap", IB_SW_MCAST_FDB_CAP_F},
                                  {"linear_fdb_top", IB_SW_LINEAR_FDB_TOP_F},
                                  {"multicast_fdb_top", IB_SW_MCAST_FDB_TOP_F},
                                  {"default_port", IB_SW_DEF_PORT_F},
                                  {"default_multicast_primary_port", IB_SW_DEF_MCAST_PRIM_F},
                                  {"default_multicast_other_port", IB_SW_DEF_MCAST_NOT_PRIM_F},
                                  {"life_time", IB_SW_LIFE_TIME_F},
                                  {"state_change", IB_SW_STATE_CHANGE_F},
                                  {"optimized_sl2vl", IB_SW_OPT_SLTOVL_MAPPING_F},
                                  {"lids_per_port", IB_SW_LIDS_PER_PORT_F},
                                  {"partition_enforcement_cap", IB_SW_PARTITION_ENFORCE_CAP_F},
                                  {"inbound_enforcement_cap", IB_SW_PARTITION_ENF_INB_F},
                                  {"outbound_enforcement_cap", IB_SW_PARTITION_ENF_OUTB_F},
                                  {"filter_raw_inbound_cap", IB_SW_FILTER_RAW_INB_F},
                                  {"filter_raw_outbound_cap", IB_SW_FILTER_RAW_OUTB_F},
                                  {"enhanced_port0", IB_SW_ENHANCED_PORT0_F}});
}

// Debian's libibmad predates XDR: those offsets are from later releases of rdma-core.
TEST(Layout, PortInfo) {
  expect_attribute("portinfo",
                   {{"state", IB_PORT_STATE_F},
                    {"phys_state", IB_PORT_PHYS_STATE_F},
                    {"link_down_default", IB_PORT_LINK_DOWN_DEF_F},
                    {"link_width_active", IB_PORT_LINK_WIDTH_ACTIVE_F},
                    {"link_width_enabled", IB_PORT_LINK_WIDTH_ENABLED_F},
                    {"link_width_supported", IB_PORT_LINK_WIDTH_SUPPORTED_F},
                    {"link_speed_active", IB_PORT_LINK_SPEED_ACTIVE_F},
                    {"link_speed_enabled", IB_PORT_LINK_SPEED_ENABLED_F},
                    {"link_speed_supported", IB_PORT_LINK_SPEED_SUPPORTED_F},
                    {"link_speed_ext_active", IB_PORT_LINK_SPEED_EXT_ACTIVE_F},
                    {"link_speed_ext_enabled", IB_PORT_LINK_SPEED_EXT_ENABLED_F},
                    {"link_speed_ext_supported", IB_PORT_LINK_SPEED_EXT_SUPPORTED_F},
                    {"lid", IB_PORT_LID_F},
                    {"lmc", IB_PORT_LMC_F},
                    {"sm_lid", IB_PORT_SMLID_F},
                    {"sm_sl", IB_PORT_SMSL_F},
                    {"gid_prefix", IB_PORT_GID_PREFIX_F},
                    {"capability_mask", IB_PORT_CAPMASK_F},
                    {"capabilities", IB_PORT_CAPMASK_F},
                    {"capability_mask2", IB_PORT_CAPMASK2_F},
                    {"neighbor_mtu", IB_PORT_NEIGHBOR_MTU_F},
                    {"mtu_cap", IB_PORT_MTU_CAP_F},
                    {"operational_vls", IB_PORT_OPER_VLS_F},
                    {"vl_cap", IB_PORT_VL_CAP_F},
                    {"vl_high_limit", IB_PORT_VL_HIGH_LIMIT_F},
                    {"vl_arb_high_cap", IB_PORT_VL_ARBITRATION_HIGH_CAP_F},
                    {"vl_arb_low_cap", IB_PORT_VL_ARBITRATION_LOW_CAP_F},
                    {"vl_stall_count", IB_PORT_VL_STALL_COUNT_F},
                    {"hoq_life", IB_PORT_HOQ_LIFE_F},
                    {"partition_enforcement_inbound", IB_PORT_PART_EN_INB_F},
                    {"partition_enforcement_outbound", IB_PORT_PART_EN_OUTB_F},
                    {"filter_raw_inbound", IB_PORT_FILTER_RAW_INB_F},
                    {"filter_raw_outbound", IB_PORT_FILTER_RAW_OUTB_F},
                    {"m_key", IB_PORT_MKEY_F},
                    {"m_key_protection", IB_PORT_MKEY_PROT_BITS_F},
                    {"m_key_lease_period", IB_PORT_MKEY_LEASE_F},
                    {"m_key_violations", IB_PORT_MKEY_VIOL_F},
                    {"p_key_violations", IB_PORT_PKEY_VIOL_F},
                    {"q_key_violations", IB_PORT_QKEY_VIOL_F},
                    {"guid_cap", IB_PORT_GUID_CAP_F},
                    {"client_reregister", IB_PORT_CLIENT_REREG_F},
                    {"multicast_pkey_trap_suppression", IB_PORT_MCAST_PKEY_SUPR_ENAB_F},
                    {"subnet_timeout", IB_PORT_SUBN_TIMEOUT_F},
                    {"resp_time", IB_PORT_RESP_TIME_VAL_F},
                    {"local_phy_errors", IB_PORT_LOCAL_PHYS_ERR_F},
                    {"overrun_errors", IB_PORT_OVERRUN_ERR_F},
                    {"init_type", IB_PORT_INIT_TYPE_F},
                    {"init_type_reply", IB_PORT_INIT_TYPE_REPLY_F},
                    {"max_credit_hint", IB_PORT_MAX_CREDIT_HINT_F},
                    {"link_round_trip", IB_PORT_LINK_ROUND_TRIP_F},
                    {"diag_code", IB_PORT_DIAG_F},
                    {"local_port", IB_PORT_LOCAL_PORT_F}},
                   {{"link_speed_ext2_active", {449, 2}},
                    {"link_speed_ext2_supported", {451, 2}},
                    {"link_speed_ext2_enabled", {453, 3}}});
}

// libibmad's table has the specification's offsets for HDR and NDR, but reads the other half of their words.
TEST(Layout, PortInfoExtended) {
  expect_attribute("portinfoext",
                   {{"capability_mask", IB_PORT_EXT_CAPMASK_F},
                    {"fec_mode_active", IB_PORT_EXT_FEC_MODE_ACTIVE_F},
                    {"fdr_fec_supported", IB_PORT_EXT_FDR_FEC_MODE_SUPPORTED_F},
                    {"fdr_fec_enabled", IB_PORT_EXT_FDR_FEC_MODE_ENABLED_F},
                    {"edr_fec_supported", IB_PORT_EXT_EDR_FEC_MODE_SUPPORTED_F},
                    {"edr_fec_enabled", IB_PORT_EXT_EDR_FEC_MODE_ENABLED_F}},
                   {{"hdr_fec_supported", {112, 16}},
                    {"hdr_fec_enabled", {128, 16}},
                    {"ndr_fec_supported", {144, 16}},
                    {"ndr_fec_enabled", {160, 16}}});
}

TEST(Layout, SmInfoAndMellanox) {
  expect_attribute("sminfo", {{"guid", IB_SMINFO_GUID_F},
                              {"state", IB_SMINFO_STATE_F},
                              {"priority", IB_SMINFO_PRIO_F},
                              {"activity_count", IB_SMINFO_ACT_F},
                              {"sm_key", IB_SMINFO_KEY_F}});
  expect_attribute("mlnxextportinfo", {{"link_speed_active", IB_MLNX_EXT_PORT_LINK_SPEED_ACTIVE_F},
                                       {"link_speed_enabled", IB_MLNX_EXT_PORT_LINK_SPEED_ENABLED_F},
                                       {"link_speed_supported", IB_MLNX_EXT_PORT_LINK_SPEED_SUPPORTED_F},
                                       {"state_change_enable", IB_MLNX_EXT_PORT_STATE_CHG_ENABLE_F}});
}

MAD_FIELDS field_named(std::string_view name, int from) {
  int field = from;
  while (field < IB_FIELD_LAST_ && mad_field_name(static_cast<MAD_FIELDS>(field)) != name) ++field;
  return static_cast<MAD_FIELDS>(field);
}

TEST(Layout, Counters) {
  for (const Counter& counter : counters()) {
    const bool is_traffic = counter.kind != Counter::Kind::error && counter.kind != Counter::Kind::wait;
    expect_same_bits(counter.name, counter.wide.bits,
                     field_named(counter.spec_name, is_traffic ? IB_PC_EXT_FIRST_F : IB_PC_EXT_COUNTER_SELECT2_F));
    // libibmad reads the other half of QP1Dropped's word, which is VL15Dropped.
    if (counter.name == "qp1_dropped") {
      EXPECT_EQ(counter.narrow->bits.offset, 160);
    } else if (counter.narrow) {
      expect_same_bits(counter.name, counter.narrow->bits, field_named(counter.spec_name, IB_PC_FIRST_F));
    }
  }
  expect_same_bits("port", span_of(&PortCounters::port_select), IB_PC_PORT_SELECT_F);
  expect_same_bits("select", span_of(&PortCounters::counter_select), IB_PC_COUNTER_SELECT_F);
  expect_same_bits("select2", span_of(&PortCounters::counter_select2), IB_PC_COUNTER_SELECT2_F);
  expect_same_bits("wide port", span_of(&PortCountersExtended::port_select), IB_PC_EXT_PORT_SELECT_F);
  expect_same_bits("wide select", span_of(&PortCountersExtended::counter_select), IB_PC_EXT_COUNTER_SELECT_F);
  expect_same_bits("wide select2", span_of(&PortCountersExtended::counter_select2), IB_PC_EXT_COUNTER_SELECT2_F);
}

TEST(Layout, ClassPortInfoAndNotice) {
  expect_same_bits("mask", span_of(&ClassPortInfo::capability_mask), IB_CPI_CAPMASK_F);
  expect_same_bits("mask2", span_of(class_port_info::capability_mask2), IB_CPI_CAPMASK2_F);
  expect_same_bits("sl", span_of(class_port_info::redirect_sl), IB_CPI_REDIRECT_SL_F);
  expect_same_bits("lid", span_of(&ClassPortInfo::redirect_lid), IB_CPI_REDIRECT_LID_F);
  expect_same_bits("p_key", span_of(&ClassPortInfo::redirect_p_key), IB_CPI_REDIRECT_PKEY_F);
  expect_same_bits("qp", span_of(class_port_info::redirect_qp), IB_CPI_REDIRECT_QP_F);
  expect_same_bits("issuer", span_of(&Notice::issuer_lid), IB_NOTICE_ISSUER_LID_F);
  expect_same_bits("trap", {8 * (offsetof(Notice, g_or_v) + offsetof(GenericProducer, trap_num)), 16},
                   IB_NOTICE_TRAP_NUMBER_F);
  expect_same_bits("trap 144's mask",
                   {8 * (offsetof(Notice, data_details) + offsetof(CapabilityDetails, new_cap_mask)), 32},
                   IB_NOTICE_DATA_144_CAPMASK_F);
}

TEST(Layout, DirectedRequestIsWhatLibibmadEncodes) {
  const DirectedRoute route = DirectedRoute().then(1).then(200);
  SmpData data{1, 2, 3};
  engine::Request ours = mgmt::smp_request(route, Method::set, PortInfo::id, 0x80000005, data);
  ours.mad.key = 0x1122334455667788;
  ours.mad.header.transaction_id = 77;

  ib_rpc_t rpc{.mgtclass = IB_SMI_DIRECT_CLASS,
               .method = IB_MAD_METHOD_SET,
               .attr = {IB_ATTR_PORT_INFO, 0x80000005},
               .dataoffs = IB_SMP_DATA_OFFS,
               .datasz = IB_SMP_DATA_SIZE,
               .mkey = 0x1122334455667788,
               .trid = 77};
  ib_dr_path_t path{.cnt = 2, .p = {0, 1, 200}, .drslid = 0xffff, .drdlid = 0xffff};
  Bytes<mad_size> theirs{};
  mad_encode(theirs.data(), &rpc, &path, data.data());
  EXPECT_EQ(recast<Bytes<mad_size>>(ours.mad), theirs);
  EXPECT_EQ(ours.to.lid.value, 0xffff);
}

TEST(Layout, SettingBitsLeavesTheirNeighbours) {
  Bytes<3> bytes{0xff, 0xff, 0xff};
  BitSpan{5, 9}.set(bytes, 0x002);
  EXPECT_EQ(bytes, (Bytes<3>{0xf8, 0x0b, 0xff}));
}

std::string speed_of(std::uint32_t mask, std::uint16_t mask2, unsigned base, unsigned extended, unsigned extended2) {
  PortInfo port{};
  PortInfo capabilities{};
  capabilities.capability_mask = mask;
  capabilities.capability_mask2 = mask2;
  port_info::speed_active.set(port, base);
  port_info::speed_ext_active.set(port, extended);
  port_info::speed_ext2_active.set(port, extended2);
  return to_string(active_speed(port, capabilities));
}

TEST(LinkRate, ExtendedFieldsCountOnlyWithTheirCapability) {
  EXPECT_EQ(speed_of(0, 0, 4, 4, 1), "QDR");
  EXPECT_EQ(speed_of(0x4000, 0x0800, 4, 4, 1), "HDR");
  EXPECT_EQ(speed_of(0xc000, 0, 4, 8, 1), "NDR");
  EXPECT_EQ(speed_of(0xc000, 0x0800, 4, 8, 1), "XDR");
  EXPECT_EQ(speed_of(0xc000, 0x0800, 2, 0, 0), "DDR");
}

TEST(LinkRate, UnknownCodesKeepTheirNumber) {
  EXPECT_EQ(speed_of(0, 0, 9, 0, 0), "unknown (9)");
  EXPECT_EQ(speed_of(0x4000, 0, 4, 3, 0), "unknown (ext 3)");
  EXPECT_EQ(speed_of(0xc000, 0x0800, 4, 8, 2), "unknown (ext2 2)");
  EXPECT_EQ(to_string(Width{32}), "unknown (32)");
  EXPECT_EQ(to_string(static_cast<PortState>(0)), "unknown (0)");
}

TEST(CounterSelection, CoversWhatTheAgentOffers) {
  using mgmt::CounterSet;
  EXPECT_EQ(select_all(CounterSet::narrow, PmaCapabilities{0, 0}), 0xffff);
  EXPECT_EQ(select_all(CounterSet::narrow, PmaCapabilities{0x9000, 0}), 0x3ffff);
  EXPECT_EQ(select_all(CounterSet::wide, PmaCapabilities{0x0400, 0}), 0x0f);
  EXPECT_EQ(select_all(CounterSet::wide, PmaCapabilities{0x1200, 2}), 0x1fff00ff);
}

}  // namespace
}  // namespace ibsh
