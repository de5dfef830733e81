// The SA's records and the congestion attributes against libibmad's field tables and libibumad's headers.

#include <endian.h>
#include <infiniband/umad_sa_mcm.h>

#include "sa/fields.h"
#include "tests/support/libibmad.h"
#include "wire/congestion_fields.h"

namespace ibsh::test {
namespace {

using namespace wire;

void expect_record(std::string_view name, const Fields& theirs) {
  for (const auto& [field, their] : theirs)
    expect_same_bits(field, sa::find_record(name)->find_field(field)->bits, their);
}

TEST(RecordLayout, SaHeader) {
  expect_same_bits("key", span_of(&SaHeader::sm_key), IB_SA_MKEY_F);
  expect_same_bits("offset", span_of(&SaHeader::record_words), IB_SA_ATTROFFS_F);
  expect_same_bits("mask", span_of(&SaHeader::mask), IB_SA_COMPMASK_F);
}

TEST(RecordLayout, Records) {
  expect_record("node", {{"lid", IB_SA_NR_LID_F},
                         {"type", IB_SA_NR_TYPE_F},
                         {"guid", IB_SA_NR_GUID_F},
                         {"local_port", IB_SA_NR_LOCAL_PORT_F},
                         {"vendor_id", IB_SA_NR_VENDORID_F}});
  expect_record(
      "path",
      {{"dlid", IB_SA_PR_DLID_F}, {"slid", IB_SA_PR_SLID_F}, {"num_paths", IB_SA_PR_NPATH_F}, {"sl", IB_SA_PR_SL_F}});
  expect_record("mcmember", {{"qkey", IB_SA_MCM_QKEY_F},
                             {"mlid", IB_SA_MCM_MLID_F},
                             {"sl", IB_SA_MCM_SL_F},
                             {"traffic_class", IB_SA_MCM_TCLASS_F},
                             {"pkey", IB_SA_MCM_PKEY_F},
                             {"flow_label", IB_SA_MCM_FLOW_LABEL_F},
                             {"join_state", IB_SA_MCM_JOIN_STATE_F}});
  expect_same_bits("proxy", span_of(member::proxy_join), IB_SA_MCM_PROXY_JOIN_F);
  expect_record("service", {{"id", IB_SA_SR_ID_F}, {"pkey", IB_SA_SR_PKEY_F}, {"lease", IB_SA_SR_LEASE_F}});
  expect_record("guid", {{"lid", IB_SA_GIR_LID_F}, {"block", IB_SA_GIR_BLOCKNUM_F}});
}

TEST(RecordLayout, SizesAreTheSpecifications) {
  const std::map<std::string, std::size_t> sizes{
      {"node", 108},  {"port", 68},     {"switch", 24},   {"sm", 25},           {"link", 6},  {"lft", 72},
      {"mft", 72},    {"sl2vl", 16},    {"vlarb", 72},    {"pkey", 72},         {"guid", 72}, {"path", 64},
      {"inform", 60}, {"mcmember", 52}, {"service", 176}, {"classportinfo", 72}};
  for (const std::string& name : sa::record_names())
    EXPECT_EQ(sa::find_record(name)->type->size(), sizes.at(name)) << name;
}

TEST(RecordLayout, AFieldIsMadeOfWholeComponents) {
  for (const std::string& name : sa::record_names()) {
    const sa::RecordView& view = *sa::find_record(name);
    for (const std::string& field : view.field_names()) {
      const BitSpan bits = view.find_field(field)->bits;
      unsigned width = 0;
      for (std::size_t i = 0; i < view.type->components.size(); ++i)
        width += (view.type->mask_of(bits) >> i & 1U) != 0 ? view.type->components[i].bits.width : 0;
      if (field.starts_with("link_speed_ext2")) continue;  // the mask has one bit for their byte
      EXPECT_EQ(width, bits.width) << name << ' ' << field;
    }
  }
}

TEST(RecordLayout, MasksAreLibibumads) {
  EXPECT_EQ(mask_of(&MemberRecord::mlid), UMAD_SA_MCM_COMP_MASK_MLID);
  EXPECT_EQ(mask_of(&MemberRecord::rate), UMAD_SA_MCM_COMP_MASK_RATE_SEL | UMAD_SA_MCM_COMP_MASK_RATE);
  EXPECT_EQ(record_type<MemberRecord>().mask_of(span_of(member::proxy_join)), UMAD_SA_MCM_COMP_MASK_PROXY_JOIN);
}

TEST(CongestionLayout, Attributes) {
  expect_attribute("congestioninfo", {{"capabilities", IB_CC_CONGESTION_INFO_F},
                                      {"control_table_cap", IB_CC_CONGESTION_INFO_CONTROL_TABLE_CAP_F}});
  expect_attribute("congestionkeyinfo", {{"cc_key", IB_CC_CONGESTION_KEY_INFO_CC_KEY_F},
                                         {"protect", IB_CC_CONGESTION_KEY_INFO_CC_KEY_PROTECT_BIT_F},
                                         {"lease_period", IB_CC_CONGESTION_KEY_INFO_CC_KEY_LEASE_PERIOD_F},
                                         {"violations", IB_CC_CONGESTION_KEY_INFO_CC_KEY_VIOLATIONS_F}});
  expect_attribute("switchcongestionsetting", {{"control_map", IB_CC_SWITCH_CONGESTION_SETTING_CONTROL_MAP_F},
                                               {"threshold", IB_CC_SWITCH_CONGESTION_SETTING_THRESHOLD_F},
                                               {"packet_size", IB_CC_SWITCH_CONGESTION_SETTING_PACKET_SIZE_F},
                                               {"cs_threshold", IB_CC_SWITCH_CONGESTION_SETTING_CS_THRESHOLD_F},
                                               {"cs_return_delay", IB_CC_SWITCH_CONGESTION_SETTING_CS_RETURN_DELAY_F},
                                               {"marking_rate", IB_CC_SWITCH_CONGESTION_SETTING_MARKING_RATE_F}});
  expect_attribute("switchportcongestionsetting",
                   {{"valid", IB_CC_SWITCH_PORT_CONGESTION_SETTING_ELEMENT_VALID_F},
                    {"control_type", IB_CC_SWITCH_PORT_CONGESTION_SETTING_ELEMENT_CONTROL_TYPE_F},
                    {"threshold", IB_CC_SWITCH_PORT_CONGESTION_SETTING_ELEMENT_THRESHOLD_F},
                    {"packet_size", IB_CC_SWITCH_PORT_CONGESTION_SETTING_ELEMENT_PACKET_SIZE_F},
                    {"parameter", IB_CC_SWITCH_PORT_CONGESTION_SETTING_ELEMENT_CONG_PARM_MARKING_RATE_F}});
  expect_attribute("cacongestionsetting", {{"ccti_timer", IB_CC_CA_CONGESTION_ENTRY_CCTI_TIMER_F},
                                           {"ccti_increase", IB_CC_CA_CONGESTION_ENTRY_CCTI_INCREASE_F},
                                           {"trigger_threshold", IB_CC_CA_CONGESTION_ENTRY_TRIGGER_THRESHOLD_F},
                                           {"ccti_min", IB_CC_CA_CONGESTION_ENTRY_CCTI_MIN_F}});
  expect_attribute("timestamp", {{"time_stamp", IB_CC_TIMESTAMP_F}});
}

TEST(CongestionLayout, LogsAndTable) {
  using namespace congestion;
  EXPECT_EQ(offset_of(SwitchCongestionLog::id), IB_CC_LOG_DATA_OFFS);
  EXPECT_EQ(offset_of(CongestionInfo::id), IB_CC_DATA_OFFS);
  const std::vector<std::pair<BitSpan, MAD_FIELDS>> fields{
      {span_of(&SwitchCongestionLog::event_counter), IB_CC_CONGESTION_LOG_SWITCH_LOG_EVENTS_COUNTER_F},
      {span_of(&SwitchCongestionLog::time_stamp), IB_CC_CONGESTION_LOG_SWITCH_CURRENT_TIME_STAMP_F},
      {span_of(&SwitchLogEvent::dlid), IB_CC_CONGESTION_LOG_ENTRY_SWITCH_DLID_F},
      {span_of(event_sl), IB_CC_CONGESTION_LOG_ENTRY_SWITCH_SL_F},
      {span_of(&CaCongestionLog::event_map), IB_CC_CONGESTION_LOG_CA_THRESHOLD_CONGESTION_EVENT_MAP_F},
      {span_of(&CaCongestionLog::time_stamp), IB_CC_CONGESTION_LOG_CA_CURRENT_TIMESTAMP_F},
      {ca_event::local_qp, IB_CC_CONGESTION_LOG_ENTRY_CA_LOCAL_QP_CN_ENTRY_F},
      {ca_event::sl, IB_CC_CONGESTION_LOG_ENTRY_CA_SL_CN_ENTRY_F},
      {ca_event::service_type, IB_CC_CONGESTION_LOG_ENTRY_CA_SERVICE_TYPE_CN_ENTRY_F},
      {ca_event::remote_qp, IB_CC_CONGESTION_LOG_ENTRY_CA_REMOTE_QP_NUMBER_CN_ENTRY_F},
      {ca_event::local_lid, IB_CC_CONGESTION_LOG_ENTRY_CA_LOCAL_LID_CN_F},
      {ca_event::remote_lid, IB_CC_CONGESTION_LOG_ENTRY_CA_REMOTE_LID_CN_ENTRY_F},
      {span_of(&CaCongestionSetting::control_map), IB_CC_CA_CONGESTION_SETTING_CONTROL_MAP_F},
      {span_of(&ControlTableBlock::ccti_limit), IB_CC_CONGESTION_CONTROL_TABLE_CCTI_LIMIT_F},
      {span_of(shift), IB_CC_CONGESTION_CONTROL_TABLE_ENTRY_CCT_SHIFT_F},
      {span_of(multiplier), IB_CC_CONGESTION_CONTROL_TABLE_ENTRY_CCT_MULTIPLIER_F}};
  for (const auto& [ours, theirs] : fields) expect_same_bits(mad_field_name(theirs), ours, theirs);
}

}  // namespace
}  // namespace ibsh::test
