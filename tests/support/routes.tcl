# Fabrics and table files for the suites that test routing. It is sourced after the harness.
source $root/tests/support/findings.tcl

append helpers {
    proc faults {args} {brief [ib routes verify {*}$args]}
    proc lid_of {name} {dict get [ib get portinfo $name] lid}
}

# The text of a fabric with these cables, as pairs of names. Those that start with "host" are adapters.
proc cabled {cables} {
    foreach {a b} $cables {
        foreach node [list $a $b] {dict lappend peers $node}
        lassign [lmap node [list $a $b] {expr {[llength [dict get $peers $node]] + 1}}] portA portB
        dict lappend peers $a "\[$portA\] \"$b\"\[$portB\]"
        dict lappend peers $b "\[$portB\] \"$a\"\[$portA\]"
    }
    join [lmap {name lines} $peers {
        string cat [expr {[string match host* $name] ? "Hca" : "Switch"}] " [llength $lines] \"$name\"\n" [join $lines \n] \n
    }] \n
}

# Each switch has its host on port 1.
proc ring {size} {
    for {set i 1} {$i <= $size} {incr i} {
        lappend hosts host$i sw$i
        lappend links sw$i sw[expr {$i % $size + 1}]
    }
    cabled [concat $hosts $links]
}

# Switches joined at random, with parallel cables; every fifth host has a second port on any switch.
proc irregular {seed {switches 9} {hosts 24}} {
    expr {srand($seed)}
    set any {{count} {expr {1 + int(rand() * $count)}}}
    for {set i 1} {$i <= $hosts} {incr i} {
        lappend cables host$i sw[apply $any $switches]
        if {$i % 5 == 0} {lappend cables host$i sw[apply $any $switches]}
    }
    for {set i 2} {$i <= $switches} {incr i} {
        foreach peer [list [apply $any [expr {$i - 1}]] [apply $any [expr {$i - 1}]] [apply $any $switches]] {
            if {$peer == $i} continue
            lappend cables {*}[lrepeat [apply $any 3] sw$i sw$peer]
        }
    }
    cabled $cables
}

# The entries in ibroute's text, each as a switch's GUID, a LID, and the port or the row of marks.
proc entries {text} {
    set found {}
    foreach line [split $text \n] {
        regexp {cast .* guid (0x\w+)} $line -> guid
        if {[regexp {^(0x\w{4})( \d+|[ x]+$)} $line -> lid ports]} {lappend found [list $guid $lid [string trimright $ports]]}
    }
    lsort $found
}

# "same", or the first entries that only one of two texts has.
proc likeness {ours theirs} {
    lassign [list [entries $ours] [entries $theirs]] ours theirs
    if {$ours eq $theirs && [llength $ours] > 0} {return same}
    lmap these [list $ours $theirs] those [list $theirs $ours] {
        lrange [lmap entry $these {if {$entry in $those} continue; set entry}] 0 2
    }
}
