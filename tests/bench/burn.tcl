# A managed burn of one switch and of many, on the built-in fabric.
source [file dirname [info script]]/measure.tcl

benchmark "16 MiB into simulated switches with 100 µs of latency" {
    save fabric.net [lab::fat_tree 64 1 1]
    exec $ibsh --sim=fabric.net sim image new.bin leaf1 27.2012.1010 -size 16M
    save burn.tcl {
        for {set leaf 1} {$leaf <= $argv} {incr leaf} {lappend targets leaf$leaf}
        ib sim delay 0.1
        set start [ib sim clock]
        foreach row [ib fw burn new.bin {*}$targets -yes] {
            if {[dict get $row outcome] ne "updated"} {error $row}
        }
        puts "[expr {[ib sim clock] - $start}] [dict get [ib stats] sent]"
    }
    puts [format "%8s %12s %6s %9s %7s %22s" switches "simulated s" ratio MADs "wall s" "MB beyond their flash"]
    foreach count {1 64} {
        lassign [measure {} [list $ibsh --sim=fabric.net burn.tcl $count]] wall - peak
        lassign [lab::contents output.txt] simulated mads
        if {$count == 1} {set one $simulated}
        puts [format "%8d %12.1f %6.2f %9d %7.1f %22.0f" $count $simulated [expr {$simulated / $one}] $mads $wall [expr {$peak - 16 * $count}]]
    }
}
