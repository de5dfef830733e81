# Calls every sm* and pm* command, and prints what each returns. Debian's ibis and ours must print the same.
# The fabric is a fat tree of two leaves; leaf1 has LID 2.

proc show {script} {
    set code [catch {uplevel #0 $script} result]
    puts "$script => $code <[regsub -all {_[0-9a-f]{6,}_} $result _ADDRESS_]>"
}
proc fields {object} {
    catch {$object cget} message
    lrange [lindex $message 0] 1 end
}
proc class {object} {
    catch $object message
    lindex $message 0
}

foreach script {
    {smNodeInfoMad cget -node_guid} {smNodeInfoMad getByLid 1} {pmGetPortCounters 1 1} pmMultiMaxGet
    ibis_get_local_ports_info ibis_get_port {ibis_opts dump} {ibis_opts cget} ibis_opts
    {ibis_opts configure -log_file ibis.log -force_log_flush FALSE} {ibis_opt_t_v_key_set [ibis_opts cget -this] 12}
    {ibis_set_transaction_timeout 2000} {ibis_set_verbosity 3} {ibis_puts 1 early} ibis_init {ibis_puts 1 unbound}
    ibis_get_local_ports_info {ibis_set_port [lindex [ibis_get_local_ports_info] 0 0]} ibis_get_port {ibis_opts dump}
    {package require ibis} {list $IBIS_LOG_NONE $IBIS_LOG_ERROR $IBIS_LOG_INFO $IBIS_LOG_VERBOSE $IBIS_LOG_DEBUG}
    {list $IBIS_LOG_FUNCS $IBIS_LOG_FRAMES $ibisSourceVersion} {set IBIS_LOG_INFO 3}
} {show $script}

# Each object, the arguments of its methods, and a change to write and read back.
foreach {object arguments change} {
    smNodeInfoMad {} {-revision 0x10 -sys_guid 1f}
    smNodeDescMad {} {-description {a "b" c}}
    smSwitchInfoMad {} {-life_state 040}
    smPortInfoMad 2 {-state_info1 0 -state_info2 0 -vl_enforce 0x20}
    smGuidInfoMad 0 {-guid {10 0x10 010}}
    smLftBlockMad 1 {-lft {1 2 0x3 255}}
    smMftBlockMad {0xc020 0} {-mft {6 0x18}}
    smPkeyTableMad {2 1} {-pkey_entry {0x8001 0x7ffe 3}}
    smSlVlTableMad {1 2} {-raw_vl_by_sl {0x10 0x32 0x54}}
    smVlArbTableMad {2 1} {}
} {
    set class [class $object]
    foreach script [list $object "$object cget" "$object configure" "$object dump" "$object getByLid" "$object setByDr"] {show $script}
    foreach {get set address} {getByDr setByDr 1 getByLid setByLid 2} {
        show "$object $get $address $arguments"
        show "$object dump"
        if {$change ne ""} {show "$object configure $change"}
        show "$object $set $address $arguments"
        show "${class}_$get \[$object cget -this\] $address $arguments"
        show "${class}_$set \[$object cget -this\] $address $arguments"
        show "$object dump"
    }
    show "$object getByLid 99 $arguments"
    show "$object getByDr {1 3 2 2} $arguments"
    foreach field [fields $object] {
        set name [string range $field 1 end]
        show "${class}_${name}_get \[$object cget -this\]"
        # Debian's ibis crashes on this one.
        if {$name ne "vl_entry"} {show "${class}_${name}_set \[$object cget -this\] 5"}
    }
}

# The activity count moves with every MAD.
foreach script {
    {smSMInfoMad getByLid 1} {smSMInfoMad configure -act_count 0} {smSMInfoMad dump} {smSMInfoMad getByDr {}}
    {smSMInfoMad cget -pri_state} {smSMInfoMad setByLid 99} {smSMInfoMad setByDr {1 9}} {smSMInfoMad cget}
    {smPortInfoMad getByLid 2 9} {smPortInfoMad getByDr 1 9} {smMftBlockMad getByDr 1 0xc000 3}
    {smNodeInfoMad foo} {smNodeInfoMad c} {smNodeInfoMad cget -foo} {smNodeInfoMad cg -revision -sys_guid}
    {smNodeInfoMad configure -foo 1} {smNodeInfoMad co -revision 1 -device_id} {smNodeInfoMad du x} smNodeInfo {smNodeInfo x}
    {smNodeInfo alias -this [smNodeInfoMad cget -this]} {smNodeInfo alias -this [smNodeInfoMad cget -this]}
    {smNodeInfo other -this [smPortInfoMad cget -this]} {alias configure -revision 9} {rename alias ""}
    {smNodeInfoMad cget -revision} smNodeInfo_revision_get {smNodeInfo_revision_get x}
    smNoticeMad {smNoticeMad configure -issuer_gid 0xfe80000000000000:0x12 -issuer_lid 4} {smNoticeMad dump}
    {smNoticeMad configure -g_or_v 1} {smNoticeMad trapByLid} {smNoticeMad trapByDr}
} {show $script}

foreach union {g_or_v data_details} {
    smNotice_$union $union -this [smNoticeMad cget -$union]
    show "$union dump"
    foreach member [fields $union] {
        smNotice_${union}_[string range $member 1 end] part -this [$union cget $member]
        foreach field [fields part] {show "list $member; part configure $field [expr {[string match -gid* $field] ? {0x1:0x2} : 7}]"}
        rename part ""
    }
}

# No MAD here crosses port 2 of leaf1, so its counters stand still.
foreach script {
    pmMultiMaxGet pmGetPortCounters {pmGetPortCounters 2 2} {pmGetPortCounters 99 1} {pmGetPortCountersMulti 3 {2 99 2} {2 1 2}}
    {pmGetPortCountersMulti 0 2 2} {pmGetPortCountersMulti 65 2 2} {pmGetExtPortCountersMulti 2 {2 99} {2 1}}
    {pmClrAllCounters 2 2} {pmGetPortCounters 2 2} {pmClrAllCounters 99 1} {pmClrAllCountersMulti 2 {2 2} {2 3}}
    {pmClrAllCountersMulti 0 2 2} ibis_exit ibis_get_port
} {show $script}
