// ibis's cc* objects. They have a module of their own because ClassPortInfo is wrapped for the SA too.
%module ibiscc

%begin %{
#define SWIG_TYPE_TABLE cc
%}
%include "objects.i"

%{
#include "swig/ibis_cc.h"
%}

%tcl_value(ibsh::wire::Bytes<14>)
%tcl_value(ibsh::wire::Bytes<32>)

%define %cc_method(NAME, METHOD, MODIFIER, PARAMETERS...)
  int NAME(std::uint16_t lid, PARAMETERS) {
    return ibsh::tcl::exchange_cc(context, ibsh::Lid{lid}, ibsh::wire::Method::METHOD, MODIFIER, *$self);
  }
%enddef

%define %cc_readable(LAYOUT, CLASS)
%ready_made(LAYOUT, CLASS, CLASS ## Mad)
%extend ibsh::wire::LAYOUT { %cc_method(getByLid, get, 0, CONTEXT) }
%enddef

%define %cc_writable(LAYOUT, CLASS, MODIFIER, PARAMETERS...)
%ready_made(LAYOUT, CLASS, CLASS ## Mad)
%extend ibsh::wire::LAYOUT {
  %cc_method(getByLid, get, MODIFIER, PARAMETERS)
  %cc_method(setByLid, set, MODIFIER, PARAMETERS)
}
%enddef

%cc_readable(CongestionInfo, ccCongestionInfo)
%cc_readable(CaCongestionLog, ccCACongestionLog)
%cc_readable(SwitchCongestionLog, ccSWCongestionLog)
%cc_readable(CongestionTimeStamp, ccTimeStamp)
%cc_writable(ClassPortInfo, ccClassPortInfo, 0, CONTEXT)
%cc_writable(CongestionKeyInfo, ccCongestionKeyInfo, 0, CONTEXT)
%cc_writable(SwitchCongestionSetting, ccSWCongestionSetting, 0, CONTEXT)
%cc_writable(CaCongestionSetting, ccCACongestionSetting, 0, CONTEXT)
%cc_writable(PortCongestionBlock, ccSWPortCongestionSetting, block, std::uint8_t block, CONTEXT)
%cc_writable(ControlTableBlock, ccTable, sn, std::uint8_t sn, CONTEXT)

%ready_made(CongestionNotice, ccNotice, ccNoticeMad)
%extend ibsh::wire::CongestionNotice { %cc_method(trapByLid, trap, 0, CONTEXT) }
%member(CongestionNotice, prod_type_msb, generic__prod_type_msb)
%member(CongestionNotice, prod_type_lsb, generic__prod_type_lsb)
%member(CongestionNotice, trap_num, generic__trap_num)
%member(CongestionNotice, source_lid, ntc0__source_lid)
%member(CongestionNotice, method, ntc0__method)
%member(CongestionNotice, resv0, ntc0__resv0)
%member(CongestionNotice, attr_id, ntc0__attr_id)
%member(CongestionNotice, resv1, ntc0__resv1)
%member(CongestionNotice, attr_mod, ntc0__attr_mod)
%member(CongestionNotice, qp, ntc0__qp)
%member(CongestionNotice, cc_key, ntc0__cc_key)
%member(CongestionNotice, source_gid, ntc0__source_gid)
%member(CongestionNotice, padding, ntc0__padding)

// A list of entries is one value. ibis has a class for an entry but no way to get a handle; CLASS_entry gives one.
%define %entries(LAYOUT, CLASS, MEMBER, ENTRY, COUNT, ENTRY_CLASS)
%tcl_value(std::array<ibsh::wire::ENTRY, COUNT>)
%rename(ENTRY_CLASS) ibsh::wire::ENTRY;
%inline %{
static ibsh::wire::ENTRY* CLASS ## _entry(ibsh::wire::LAYOUT* self, std::uint8_t index) {
  return &self->MEMBER[ibsh::tcl::checked_index(index, COUNT)];
}
%}
%enddef

%entries(SwitchCongestionLog, ccSWCongestionLog, entry_list, SwitchLogEvent, 15, ib_cong_log_event_sw_t)
%entries(CaCongestionLog, ccCACongestionLog, log_event, CaLogEvent, 13, ib_cong_log_event_ca_t)
%entries(PortCongestionBlock, ccSWPortCongestionSetting, block, PortCongestionEntry, 32, ib_sw_port_cong_setting_element_t)
%entries(CaCongestionSetting, ccCACongestionSetting, entry_list, CaCongestionEntry, 16, ib_ca_cong_entry_t)
%entries(ControlTableBlock, ccTable, entry_list, ControlTableEntry, 64, ib_cc_tbl_entry_t)

%include "wire/class_port_info.h"
%include "wire/congestion.h"
