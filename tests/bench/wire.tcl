# ibsh and Debian's tools in turn, on one ibsim fabric.
source [file dirname [info script]]/measure.tcl

proc mads {args} {exec {*}[lab::attached] $::ibsh -c "ib $args; dict get \[ib stats\] sent" 2> /dev/null}

benchmark "5,832 hosts on ibsim; the median of $runs runs" {
    lab::start [save fabric.net [lab::fat_tree 18 18 18 18]]
    compare discover [list $ibsh discover] ibnetdiscover
    compare "--window 64 discover" [list $ibsh --window 64 discover] {ibnetdiscover -o 64}
    compare counters [list $ibsh counters] ibqueryerrors
    set agent $env(IBSH_BUILD)/tests/libdirected_agent.so
    set bind {ibis_opts configure -log_file ibis.log; ibis_init; ibis_set_port [lindex [ibis_get_local_ports_info] 0 0]}
    foreach {job count} {"20,000 NodeInfo by LID" 20000 "start to first reply" 1} {
        save loop.tcl "$bind\ntime {if {\[smNodeInfoMad getByLid 2\]} {error lost}} $count"
        compare $job [list $ibis loop.tcl] {/usr/bin/ibis loop.tcl} $agent
    }
    puts "MADs in one discover: [mads discover]"
}
