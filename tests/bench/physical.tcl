# What the physical layer adds to `check`. PODS in the environment makes the fabric smaller: 18 give 5,832 hosts.
source [file dirname [info script]]/measure.tcl

set pods [expr {[info exists env(PODS)] ? $env(PODS) : 18}]

benchmark "`check` of [expr {324 * $pods}] hosts at HDR on the built-in fabric, at 100 µs a hop" {
    save fabric.net [lab::with_rates [lab::fat_tree 18 18 18 $pods] 4xHDR]
    save check.tcl {
        ib sim latency 0.1
        set options [lassign $argv bad]
        for {set i 0} {$i < $bad} {incr i} {ib sim ber leaf[expr {1 + $i % 18}]/[expr {1 + $i / 18}] 1e-5 1e-9}
        set start [list [dict get [ib stats] sent] [ib sim clock] [clock microseconds]]
        set findings [llength [ib check {*}$options]]
        lassign [lmap now [list [dict get [ib stats] sent] [ib sim clock] [clock microseconds]] then $start {expr {$now - $then}}] \
            mads simulated wall
        puts [list $mads [expr {$mads / (2.0 * [llength [ib links]])}] $simulated [expr {$wall / 1e6}] $findings]
    }
    puts [format "%-28s %8s %10s %12s %7s %9s %5s" "" MADs "each port" "simulated s" "wall s" findings MB]
    foreach {job words} {
        "without the physical layer" {0 -skip ber,module,link_flap} default 0 "with 20 bad links" 20 -all {0 -all}
    } {
        set peak [lindex [measure {} [list $ibsh --sim=fabric.net check.tcl {*}$words]] 2]
        puts [format "%-28s %8d %10.2f %12.2f %7.2f %9d %5.0f" $job {*}[lab::contents output.txt] $peak]
    }
}
