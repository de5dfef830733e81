// What every module shares: the typemaps, and ibis's objects in place of SWIG's.

%nodefaultctor;
%nodefaultdtor;
%include "typemaps.i"

// SWIG has just created its own class commands; ours replace them.
%init %{
  ibsh::tcl::Objects& objects = ibsh::tcl::Context::of(interp).objects;
  for (const swig_command_info& command : swig_commands) {
    if (command.wrapper != SWIG_ObjectConstructor) continue;
    objects.define_class(interp, ibsh::tcl::ObjectClass::from(*static_cast<const swig_class*>(command.clientdata)));
  }
%}

// A parameter that takes no argument.
#define CONTEXT ibsh::tcl::Context& context

// Creates the ready-made object, once the classes exist.
%define %ready_made(LAYOUT, CLASS, OBJECT)
%rename(CLASS) ibsh::wire::LAYOUT;
%init %{
  objects.define_object<ibsh::wire::LAYOUT>(interp, #OBJECT, #CLASS);
%}
%enddef

// An embedded struct is reached through its handle, and its class is named after the way to it.
%define %embedded(OUTER, MEMBER, LAYOUT, CLASS)
%immutable ibsh::wire::OUTER::MEMBER;
%rename(CLASS) ibsh::wire::LAYOUT;
%enddef

%define %member(LAYOUT, MEMBER, NAME)
%rename(NAME) ibsh::wire::LAYOUT::MEMBER;
%enddef

// What ibis lacks.
%rename("$ignore", regextarget=1, %$isvariable) "^id$";
%ignore ibsh::wire::DescriptionText;
%ignore ibsh::wire::VlArbEntry;
%ignore ibsh::wire::LedInfo;
%ignore ibsh::wire::PortInfoExtended;
%ignore ibsh::wire::MlnxExtPortInfo;
%ignore ibsh::wire::SlToVlTable::reserved;
%ignore ibsh::wire::SmInfo::reserved;
%ignore ibsh::wire::SwitchInfo::reserved1;
%ignore ibsh::wire::SwitchInfo::reserved2;
%ignore ibsh::wire::SwitchInfo::mcast_top;
%ignore ibsh::wire::PortInfo::max_credit_hint;
%ignore ibsh::wire::PortInfo::link_speed_ext2;
%ignore ibsh::wire::PortInfo::link_round_trip;
%ignore ibsh::wire::PortInfo::capability_mask2;
%ignore ibsh::wire::PortInfo::link_speed_ext;
%ignore ibsh::wire::PortInfo::link_speed_ext_enabled;

// What ibis calls otherwise.
%member(ClassPortInfo, base_version, base_ver)
%member(ClassPortInfo, class_version, class_ver)
%member(ClassPortInfo, capability_mask, cap_mask)
%member(ClassPortInfo, capability_mask2_resp_time, cap_mask2_resp_time)
%member(ClassPortInfo, redirect_gid, redir_gid)
%member(ClassPortInfo, redirect_tc_sl_fl, redir_tc_sl_fl)
%member(ClassPortInfo, redirect_lid, redir_lid)
%member(ClassPortInfo, redirect_p_key, redir_pkey)
%member(ClassPortInfo, redirect_qp_word, redir_qp)
%member(ClassPortInfo, redirect_q_key, redir_qkey)
%member(ClassPortInfo, trap_p_key, trap_pkey)
%member(ClassPortInfo, trap_q_key, trap_qkey)
