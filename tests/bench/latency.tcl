# What silent nodes cost, in the built-in fabric's time, where timeouts take their full length.
source [file dirname [info script]]/measure.tcl

benchmark "5,832 simulated hosts at 100 µs a hop; seconds of simulated time" {
    save fabric.net [lab::fat_tree 18 18 18 18]
    save silent.tcl {
        ib sim latency 0.1
        foreach name [lassign $argv command] {ib sim silence $name}
        set start [ib sim clock]
        ib $command
        ib problems
        puts [expr {[ib sim clock] - $start}]
    }
    proc seconds {args} {
        measure {} [list $::ibsh --sim=fabric.net silent.tcl {*}$args]
        lab::contents output.txt
    }
    puts [format "%-10s %-18s %7s %10s %10s %6s" command silent none "one adds" "50 add" ratio]
    foreach command {discover check} {
        set healthy [seconds $command]
        foreach {kind prefix step} {"hosts, scattered" host 100 "hosts, together" host 1 "leaf switches" leaf 6} {
            set names {}
            for {set i 0} {$i < 50} {incr i} {lappend names $prefix[expr {20 + $i * $step}]}
            set one [expr {[seconds $command [lindex $names 0]] - $healthy}]
            set fifty [expr {[seconds $command {*}$names] - $healthy}]
            puts [format "%-10s %-18s %7.2f %10.2f %10.2f %6.2f" $command $kind $healthy $one $fifty [expr {$fifty / $one}]]
        }
    }
}
