# Calls every sac* command, and prints what each returns. Debian's ibis and ours must print the same.
# The fabric is a fat tree of two leaves; leaf1 has LID 2. Masks are in hex, in spellings that both read alike.

proc show {script} {
    puts "$script => [catch {uplevel #0 $script} result] <$result>"
    return $result
}

# Field by field, since ibis's dump repeats itself. It also garbles a service's name.
proc show_record {class handle} {
    $class record -this $handle
    catch {record cget} fields
    foreach field [lrange [lindex $fields 0] 1 end] {
        if {"$class $field" in {{sacServiceRec -service_name} {sacServiceRec -service_data64}
                                {sacSmInfo -act_count}}} continue
        set value [show "record cget $field"]
        if {[regexp {^([a-z]+):\d+$} $value -> prefix]} {set part [list [dict get $::parts $prefix] $value]}
    }
    rename record ""
    if {[info exists part]} {show_record {*}$part}
}
set parts {ni sacNodeInfo pi sacPortInfo smi sacSmInfo swi sacSwInfo slvt sacSlVlTbl pkt sacPKeyTbl gi sacGuidInfo}

proc ask {query arguments} {
    catch $query usage
    set handles [show "$query $arguments"]
    # ibsim spoils the end of a full MAD.
    foreach handle [lrange $handles 0 1] {show_record [lindex $usage 0] $handle}
    foreach handle $handles {show "[lindex $usage 0]_[lindex $usage end end] $handle"}
}

ibis_opts configure -log_file ibis.log
ibis_init
ibis_set_port [lindex [ibis_get_local_ports_info] 0 0]
set gid 0xfe80000000000000:[ibis_get_port]

foreach query [lsort [info commands sac*Query]] {
    foreach script [list $query "$query cget" "$query configure" "$query cget -this" "$query getTable"] {show $script}
}
ask sacPKeyQuery {getTable 0}
ask sacMCMQuery {getTable 0}
ibis_opts configure -sm_key 1
ask sacClassPortInfoQuery get
foreach {name settings mask} {
    Node {-lid 2} 0x1  Node {-node_desc host2} 0x4000  Node {-lid 99} 0x1  Port {-lid 2 -port_num 3} 0x3  Sm {-lid 1} 0x1
    Sw {-lid 2} 0x1  Link {-from_lid 2 -from_port_num 3} 0x3  Path {-slid 1 -dlid 6} 00000030  LFT {-lid 2 -block_num 0} 0x3
    SLVl {-lid 2 -in_port_num 1 -out_port_num 3} 0x7  VlArb {-lid 2 -port_num 1 -block_num 1} 0x7
    PKey {-lid 2 -port_num 0} 0x7  Guid {-lid 1} 0x3
} {
    show "sac${name}Query configure $settings"
    foreach call [list "get $mask" "getTable $mask" "getTable 0"] {ask sac${name}Query $call}
}
show {sacNodeInfo_node_guid_set [sacNodeQuery cget -node_info] 0x200001}
ask sacNodeQuery "getTable [format 0x%x $IB_NR_COMPMASK_NODEGUID]"

show {sacMCMQuery configure -mgid 0xff12401bffff0000:0x00000000ffffffff -port_gid $gid -scope_state 1}
foreach call {{set 0x10003} {get 0x3} {getTable 0} {del 0x10003} {del 0x10003} {getTable 0}} {ask sacMCMQuery $call}
foreach script {{sacMCMQuery proxy_join_set 1} {sacMCMQuery proxy_join_get}} {show $script}

show {sacServiceQuery configure -service_id 5 -service_gid $gid -service_pkey 0xffff -service_lease 0xffffffff}
foreach field {-service_data8 -service_data16 -service_data32} {show "sacServiceQuery configure $field {1 0x20}"}
foreach call {{set 0x17} {get 0x1} {getTable 0} {delete 0x7} {getTable 0}} {ask sacServiceQuery $call}

show {sacGuidInfo_guid_set [sacGuidQuery cget -guid_info] {0 0x55}}
foreach call {{set 0x23} {delete 0x23}} {ask sacGuidQuery $call}
show {sacVlArbQuery configure -vl_arb_tbl {{1 10} {0xa 0xab}}}
foreach script {{sacNodeRec x -this nr:9999} sacNodeRec sacNodeRec_get {sacNodeQuery foo}} {show $script}
