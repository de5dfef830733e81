// ibis's sac* objects. They have a module of their own because they wrap the SMP layouts again, under other names.
%module ibissac

%begin %{
#define SWIG_TYPE_TABLE sac
%}
%include "objects.i"
%include "sac_masks.i"

%{
#include "swig/ibis_sac.h"
%}

%tcl_value(ibsh::tcl::ComponentMask)
%tcl_value(ibsh::wire::LftBlock)
%tcl_value(ibsh::wire::VlArbBlock)
%tcl_value(ibsh::wire::Bytes<16>)
%tcl_value(std::array<ibsh::wire::Be16, 8>)
%tcl_value(std::array<ibsh::wire::Be32, 4>)
%tcl_value(std::array<ibsh::wire::Be64, 2>)

%rename("$ignore", regextarget=1, %$isvariable) "^pad$";
%ignore ibsh::wire::NodeDescription;
%ignore ibsh::wire::LftBlock;
%ignore ibsh::wire::MftBlock;
%ignore ibsh::wire::VlArbBlock;
%ignore ibsh::wire::MftRecord;
%ignore ibsh::wire::InformRecord;
%ignore ibsh::wire::MemberRecord::proxy_flags;
%rename(delete) remove;

// A record's class, what its handles start with, and its query object. PART is the embedded struct, if there is one.
%define %record(LAYOUT, CLASS, PREFIX, OBJECT, PART...)
%rename(CLASS) ibsh::wire::LAYOUT;
%init %{
  ibsh::tcl::define_query(interp, #OBJECT, ibsh::wire::LAYOUT::id, {{#CLASS, #PREFIX}, sizeof(ibsh::wire::LAYOUT), PART});
%}
%enddef

%define %plain_record(LAYOUT, CLASS, PREFIX, OBJECT)
%record(LAYOUT, CLASS, PREFIX, OBJECT, std::nullopt)
%enddef

%define %outer_record(LAYOUT, CLASS, PREFIX, OBJECT, MEMBER, INNER, INNER_CLASS, INNER_PREFIX)
%rename(INNER_CLASS) ibsh::wire::INNER;
%record(LAYOUT, CLASS, PREFIX, OBJECT, ibsh::tcl::HandleKind(#INNER_CLASS, #INNER_PREFIX, offsetof(ibsh::wire::LAYOUT, MEMBER)))
%enddef

%define %sa_method(NAME, METHOD)
  std::string NAME(CONTEXT, const ibsh::tcl::ComponentMask& comp_mask) {
    return ibsh::tcl::ask_sa(context, ibsh::wire::Method::METHOD, *$self, comp_mask);
  }
%enddef

%define %sa_method_without_mask(NAME)
  std::string NAME(CONTEXT) { return ibsh::tcl::ask_sa(context, ibsh::wire::Method::NAME, *$self, {}); }
%enddef

%define %frees(NAME)
  void NAME(CONTEXT) { context.objects.release($self); }
%enddef

%define %readable(LAYOUT)
%extend ibsh::wire::LAYOUT { %sa_method(get, get) %sa_method(getTable, get_table) %frees(remove) }
%enddef

%define %writable(LAYOUT)
%extend ibsh::wire::LAYOUT {
  %sa_method(get, get) %sa_method(set, set) %sa_method(getTable, get_table) %sa_method(remove, remove) %frees(obj_delete)
}
%enddef

// In ibis's order, which gives the query objects their handles.
%outer_record(NodeRecord, sacNodeRec, nr, sacNodeQuery, node_info, NodeInfo, sacNodeInfo, ni)
%outer_record(PortInfoRecord, sacPortRec, pir, sacPortQuery, port_info, PortInfo, sacPortInfo, pi)
%outer_record(SmInfoRecord, sacSmRec, smir, sacSmQuery, sm_info, SmInfo, sacSmInfo, smi)
%outer_record(SwitchInfoRecord, sacSwRec, swir, sacSwQuery, switch_info, SwitchInfo, sacSwInfo, swi)
%plain_record(PathRecord, sacPathRec, path, sacPathQuery)
%plain_record(LinkRecord, sacLinkRec, link, sacLinkQuery)
%plain_record(LftRecord, sacLFTRec, lft, sacLFTQuery)
%plain_record(MemberRecord, sacMCMRec, mcm, sacMCMQuery)
%plain_record(ClassPortInfo, sacClassPortInfo, cpi, sacClassPortInfoQuery)
%plain_record(InformInfo, sacInformInfo, info, sacInformInfoQuery)
%plain_record(ServiceRecord, sacServiceRec, svc, sacServiceQuery)
%outer_record(SlToVlRecord, sacSlVlRec, slvr, sacSLVlQuery, slvl_tbl, SlToVlTable, sacSlVlTbl, slvt)
%plain_record(VlArbRecord, sacVlArbRec, vlarb, sacVlArbQuery)
%outer_record(PKeyRecord, sacPKeyRec, pkr, sacPKeyQuery, pkey_tbl, PKeyBlock, sacPKeyTbl, pkt)
%outer_record(GuidRecord, sacGuidRec, gr, sacGuidQuery, guid_info, GuidBlock, sacGuidInfo, gi)

%readable(NodeRecord)
%readable(PortInfoRecord)
%readable(SmInfoRecord)
%readable(SwitchInfoRecord)
%readable(PathRecord)
%readable(LinkRecord)
%readable(LftRecord)
%readable(SlToVlRecord)
%readable(VlArbRecord)
%readable(PKeyRecord)
%writable(ServiceRecord)
%writable(GuidRecord)
%extend ibsh::wire::ClassPortInfo { %sa_method_without_mask(get) %frees(remove) }
%extend ibsh::wire::InformInfo { %sa_method_without_mask(set) %frees(remove) }
%extend ibsh::wire::MemberRecord {
  %sa_method(get, get) %sa_method(getTable, get_table) %sa_method(set, set) %sa_method(del, remove)
  int proxy_join_get() { return $self->proxy_flags != 0; }
  void proxy_join_set(bool proxy_join) {
    $self->proxy_flags = 0;
    ibsh::wire::member::proxy_join.set(*$self, proxy_join);
  }
  %frees(obj_delete)
}

// ibis has these, though an embedded struct cannot be freed by itself: they raise.
%extend ibsh::wire::NodeInfo { %frees(remove) }
%extend ibsh::wire::PortInfo { %frees(remove) }
%extend ibsh::wire::SmInfo { %frees(remove) }
%extend ibsh::wire::SwitchInfo { %frees(remove) }
%extend ibsh::wire::GuidBlock { %frees(remove) }

%embedded(InformInfo, g_or_v, Subscription, sacInformInfo_g_or_v)
%embedded(Subscription, generic, GenericSubscription, sacInformInfo_g_or_v_generic)
%embedded(Subscription, vend, VendorSubscription, sacInformInfo_g_or_v_vend)

%include "wire/class_port_info.h"
%include "wire/smp_attributes.h"
%include "wire/sa_records.h"

%typemap(out) Tcl_Obj* { Tcl_SetObjResult(interp, $1); }
%rename(sacStatus) last_sa_status;
namespace ibsh::tcl {
Tcl_Obj* last_sa_status(ibsh::tcl::Context& context);
}
