# ibsh and Debian's tools in turn, on one ibsim fabric.
source [file dirname [info script]]/measure.tcl

set agent $env(IBSH_BUILD)/tests/libdirected_agent.so

benchmark "5,832 hosts on ibsim; the median of $runs runs" {
    lab::start [save fabric.net [lab::fat_tree 18 18 18 18]]
    compare discover [list $ibsh discover] ibnetdiscover -floor 8
    compare "--window 64 discover" [list $ibsh --window 64 discover] {ibnetdiscover -o 64} -floor 64
    compare counters [list $ibsh counters] ibqueryerrors
}

benchmark "648 hosts on ibsim; the median of $runs runs" {
    lab::start [save fabric.net [lab::fat_tree 36 18 18]]
    set bind {ibis_opts configure -log_file ibis.log; ibis_init; ibis_set_port [lindex [ibis_get_local_ports_info] 0 0]}
    foreach {job count floor} {"20,000 NodeInfo by LID" 20000 1 "start to first reply" 1 0} {
        save loop.tcl "$bind\ntime {if {\[smNodeInfoMad getByLid 2\]} {error lost}} $count"
        compare $job [list $ibis loop.tcl] {/usr/bin/ibis loop.tcl} -preload $agent -floor $floor
    }
    # ibdiagnet takes half a minute.
    set runs [expr {min($runs, 3)}]
    compare "check, $runs runs" [list $ibsh check] {/usr/bin/ibdiagnet -o .} -preload $agent
}
