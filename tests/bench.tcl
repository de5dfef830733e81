# Runs ibsh and Debian's tools in turn on one ibsim fabric, and prints the median of each.
#
#   ./dev bench ?RUNS?
source [file dirname [info script]]/support/lab.tcl

set runs [expr {$argc > 0 ? [lindex $argv 0] : 5}]
set ibsh $env(IBSH_BUILD)/bin/ibsh
set ibis $env(IBSH_BUILD)/libexec/ibsh/ibis

proc save {path text} {
    set file [open $path w]
    puts $file $text
    close $file
    return $path
}

# Wall seconds, CPU seconds and peak megabytes of one run.
proc measure {preload command} {
    set start [clock microseconds]
    exec /usr/bin/time -o time.txt -f "%U %S %M" {*}$preload {*}$command >& output.txt
    set wall [expr {([clock microseconds] - $start) / 1e6}]
    lassign [lab::contents time.txt] user system peak
    list $wall [expr {$user + $system}] [expr {$peak / 1024.0}]
}

proc compare {job ours theirs {theirPreload {}}} {
    for {set run 0} {$run < $::runs} {incr run} {
        lappend ourRuns [measure [lab::attached] $ours]
        lappend theirRuns [measure [lab::attached {*}$theirPreload] $theirs]
    }
    lassign [lmap samples [list $ourRuns $theirRuns] {lindex [lsort -real -index 0 $samples] [expr {$::runs / 2}]}] our their
    puts [format "%-24s %7.3f %6.2f %5.0f   %-20s %7.3f %6.2f %5.0f %7.2f" $job {*}$our \
        [file tail [lindex $theirs 0]] {*}$their [expr {[lindex $their 0] / [lindex $our 0]}]]
}

set scratch [exec mktemp -d]
cd $scratch
try {
    lab::start [save fabric.net [lab::fat_tree 18 18 18 18]]
    puts "5,832 hosts on ibsim; the median of $runs runs"
    puts [format "%-24s %7s %6s %5s   %-20s %7s %6s %5s %7s" job "wall s" "CPU s" MB peer "wall s" "CPU s" MB speedup]
    compare discover [list $ibsh discover] ibnetdiscover
    compare "--window 64 discover" [list $ibsh --window 64 discover] {ibnetdiscover -o 64}
    compare counters [list $ibsh counters] ibqueryerrors
    set bind {ibis_opts configure -log_file ibis.log; ibis_init; ibis_set_port [lindex [ibis_get_local_ports_info] 0 0]}
    foreach {job count} {"20,000 NodeInfo by LID" 20000 "start to first reply" 1} {
        save loop.tcl "$bind\ntime {if {\[smNodeInfoMad getByLid 2\]} {error lost}} $count"
        compare $job [list $ibis loop.tcl] {/usr/bin/ibis loop.tcl} $env(IBSH_BUILD)/tests/libdirected_agent.so
    }
    puts "MADs in one discover: [exec {*}[lab::attached] $ibsh -c {ib discover; dict get [ib stats] sent} 2> /dev/null]"
} finally {
    lab::stop
    cd /
    file delete -force $scratch
}
