// ibis's sm* objects, straight from the wire layouts.

%{
#include "swig/ibis_sm.h"
#include "wire/notice.h"
%}

%rename("$ignore", regextarget=1, %$isvariable) "^reserved$";

// PARAMETERS follow the route or the LID. They end with the context, which takes no argument, because SWIG cannot
// pass an empty list from one macro to another.
%define %sm_method(NAME, METHOD, ADDRESS, PATH, MODIFIER, PARAMETERS...)
  int NAME(ADDRESS, PARAMETERS) {
    return ibsh::tcl::exchange_smp(context, PATH, ibsh::wire::Method::METHOD, MODIFIER, *$self);
  }
%enddef

%define %sm_object(LAYOUT, CLASS, OBJECT, MODIFIER, PARAMETERS...)
%ready_made(LAYOUT, CLASS, OBJECT)
%extend ibsh::wire::LAYOUT {
  %sm_method(getByDr, get, const ibsh::DirectedRoute& dr, dr, MODIFIER, PARAMETERS)
  %sm_method(setByDr, set, const ibsh::DirectedRoute& dr, dr, MODIFIER, PARAMETERS)
  %sm_method(getByLid, get, std::uint16_t lid, ibsh::Lid{lid}, MODIFIER, PARAMETERS)
  %sm_method(setByLid, set, std::uint16_t lid, ibsh::Lid{lid}, MODIFIER, PARAMETERS)
}
%enddef

%sm_object(NodeInfo, smNodeInfo, smNodeInfoMad, 0, CONTEXT)
%sm_object(NodeDescription, smNodeDesc, smNodeDescMad, 0, CONTEXT)
%sm_object(SwitchInfo, smSwInfo, smSwitchInfoMad, 0, CONTEXT)
%sm_object(SmInfo, smSMInfo, smSMInfoMad, 0, CONTEXT)
%sm_object(PortInfo, smPortInfo, smPortInfoMad, portNum, std::uint8_t portNum, CONTEXT)
%sm_object(GuidBlock, smGuidInfo, smGuidInfoMad, blockNum, std::uint16_t blockNum, CONTEXT)
%sm_object(LftBlock, smLftBlock, smLftBlockMad, blockNum, std::uint16_t blockNum, CONTEXT)
%sm_object(MftBlock, smMftBlock, smMftBlockMad, ibsh::tcl::mft_block_modifier(startLid, startPort),
           std::uint16_t startLid, std::uint8_t startPort, CONTEXT)
%sm_object(PKeyBlock, smPkeyTable, smPkeyTableMad, ibsh::wire::pkey_modifier(portNum, blockNum),
           std::uint8_t portNum, std::uint16_t blockNum, CONTEXT)
%sm_object(SlToVlTable, smSlVlTable, smSlVlTableMad, ibsh::wire::sl2vl_modifier(inPortNum, outPortNum),
           std::uint8_t inPortNum, std::uint8_t outPortNum, CONTEXT)
%sm_object(VlArbBlock, smVlArbTable, smVlArbTableMad, ibsh::wire::vl_arb_modifier(portNum, block),
           std::uint8_t portNum, std::uint8_t block, CONTEXT)

%ready_made(Notice, smNotice, smNoticeMad)
%extend ibsh::wire::Notice {
  %sm_method(trapByDr, trap, const ibsh::DirectedRoute& dr, dr, 0, CONTEXT)
  %sm_method(trapByLid, trap, std::uint16_t lid, ibsh::Lid{lid}, 0, CONTEXT)
}

%embedded(Notice, g_or_v, NoticeProducer, smNotice_g_or_v)
%embedded(NoticeProducer, generic, GenericProducer, smNotice_g_or_v_generic)
%embedded(NoticeProducer, vend, VendorProducer, smNotice_g_or_v_vend)
%embedded(Notice, data_details, NoticeDetails, smNotice_data_details)
%embedded(NoticeDetails, raw_data, RawDetails, smNotice_data_details_raw_data)
%embedded(NoticeDetails, ntc_64_67, GidServiceDetails, smNotice_data_details_ntc_64_67)
%embedded(NoticeDetails, ntc_128, LinkStateDetails, smNotice_data_details_ntc_128)
%embedded(NoticeDetails, ntc_129_131, ThresholdDetails, smNotice_data_details_ntc_129_131)
%embedded(NoticeDetails, ntc_144, CapabilityDetails, smNotice_data_details_ntc_144)
%embedded(NoticeDetails, ntc_145, SystemGuidDetails, smNotice_data_details_ntc_145)
%embedded(NoticeDetails, ntc_256, BadMKeyDetails, smNotice_data_details_ntc_256)
%embedded(NoticeDetails, ntc_257_258, BadKeyDetails, smNotice_data_details_ntc_257_258)
%embedded(NoticeDetails, ntc_259, SwitchPKeyDetails, smNotice_data_details_ntc_259)

%include "wire/smp_attributes.h"
%include "wire/notice.h"
