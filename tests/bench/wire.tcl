# ibsh and Debian's tools in turn, on one ibsim fabric.
source [file dirname [info script]]/measure.tcl

set agent $env(IBSH_BUILD)/tests/libdirected_agent.so

proc mads {args} {exec {*}[lab::attached] $::ibsh -c "ib $args; dict get \[ib stats\] sent" 2> /dev/null}

# Our rate of MADs beside that of a bare loop with the same window.
proc against_floor {window mads seconds} {
    for {set run 0} {$run < $::runs} {incr run} {
        lappend samples [measure [lab::attached] [list $::env(IBSH_BUILD)/tests/floor $window $mads]]
    }
    set floor [lindex [median $samples] 0]
    puts [format "    %d MADs, %.0f a second; a bare loop makes %.0f, so %.0f%% of the floor" \
        $mads [expr {$mads / $seconds}] [expr {$mads / $floor}] [expr {100 * $floor / $seconds}]]
}

benchmark "5,832 hosts on ibsim; the median of $runs runs" {
    lab::start [save fabric.net [lab::fat_tree 18 18 18 18]]
    against_floor 8 [mads discover] [lindex [compare discover [list $ibsh discover] ibnetdiscover] 0]
    against_floor 64 [mads discover] [lindex [compare "--window 64 discover" [list $ibsh --window 64 discover] {ibnetdiscover -o 64}] 0]
    compare counters [list $ibsh counters] ibqueryerrors
    puts "    [mads counters] MADs"
    set bind {ibis_opts configure -log_file ibis.log; ibis_init; ibis_set_port [lindex [ibis_get_local_ports_info] 0 0]}
    foreach {job count} {"20,000 NodeInfo by LID" 20000 "start to first reply" 1} {
        save loop.tcl "$bind\ntime {if {\[smNodeInfoMad getByLid 2\]} {error lost}} $count"
        compare $job [list $ibis loop.tcl] {/usr/bin/ibis loop.tcl} $agent
    }
}

set runs 1
benchmark "648 hosts on ibsim; one run" {
    lab::start [save fabric.net [lab::fat_tree 36 18 18]]
    compare check [list $ibsh check] {/usr/bin/ibdiagnet -o .} $agent
    puts "    [mads check] MADs"
}
