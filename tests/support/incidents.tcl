# Seeded incidents on a rail-optimised fabric. `rail_fabric` is for the suite, and the rest runs inside ibsh.

# Each unit has a leaf for each rail, and adapter k of each of its hosts is on leaf k. Hosts come first on a leaf.
proc rail_fabric {units hosts rails spines {rate 4xNDR}} {
    set peers {}
    set cable {{a b} {
        upvar 1 peers peers rate rate
        foreach node [list $a $b] {dict lappend peers $node}
        lassign [lmap node [list $a $b] {expr {[llength [dict get $peers $node]] + 1}}] portA portB
        dict lappend peers $a "\[$portA\] \"$b\"\[$portB\] # lid 0 $rate"
        dict lappend peers $b "\[$portB\] \"$a\"\[$portA\] # lid 0 $rate"
    }}
    for {set leaf 0} {$leaf < $units * $rails} {incr leaf} {
        for {set i 1} {$i <= $hosts} {incr i} {
            apply $cable [format "gpu%03d mlx5_%d" [expr {$leaf / $rails * $hosts + $i}] [expr {$leaf % $rails}]] leaf[expr {$leaf + 1}]
        }
        for {set i 1} {$i <= $spines} {incr i} {apply $cable leaf[expr {$leaf + 1}] spine$i}
    }
    join [lmap {name lines} $peers {
        string cat [expr {[string match gpu* $name] ? "Hca" : "Switch"}] " [llength $lines] \"$name\"\n" [join $lines \n] \n
    }] \n
}

namespace eval incident {
    # The fabric is `rail_fabric 4 4 2 2`. ibsh runs in unit 0, which no fault touches.
    variable hosts 4 rails 2 spines 2
    variable kinds {pull replug flap ber errors degrade host switch congestion flap_uplink}
}

proc incident::any {list} {lindex $list [expr {int(rand() * [llength $list])}]}

proc incident::pass {seconds} {
    ib sim clock $seconds
    ib record
}

proc incident::add {port counter amount} {
    ib sim counter $port $counter [expr {[dict get [lindex [ib counters $port] 0] $counter] + $amount}]
}

# Starts a fault at a leaf's port, and returns the script that ends it.
proc incident::plant {kind leaf port loudness} {
    variable hosts
    variable rails
    variable spines
    set at leaf$leaf/$port
    switch $kind {
        pull {ib sim pull $at}
        replug {
            ib sim pull $at
            return [list ib sim plug $at]
        }
        flap - flap_uplink {ib sim flap $at $loudness}
        ber {
            ib sim ber $at [expr {1e-5 * $loudness}] [expr {1e-10 * $loudness}]
            return [list ib sim ber $at 1e-9]
        }
        errors {add $at symbol_errors [expr {200 * $loudness}]}
        degrade {
            ib sim degrade $at [expr {$loudness > 1 ? "1x" : "2x"}]
            return [list ib sim degrade $at 4x]
        }
        host {
            set host [expr {($leaf - 1) / $rails * $hosts + $port}]
            for {set rail 0} {$rail < $rails} {incr rail} {ib sim restart [format "gpu%03d mlx5_%d" $host $rail]}
        }
        switch {ib sim restart leaf$leaf}
        congestion {
            add $at xmit_wait [expr {100000000 * $loudness}]
            # The victims wait longer than the cause.
            for {set spine 1} {$spine <= $spines} {incr spine} {add spine$spine/$leaf xmit_wait [expr {500000000 * $loudness}]}
        }
    }
    return
}

proc incident::port_for {kind ownPorts} {
    variable hosts
    variable spines
    set uplink [expr {$hosts + 1 + int(rand() * $spines)}]
    if {$kind eq "flap_uplink"} {return $uplink}
    expr {$kind in {host congestion} || rand() < 0.5 ? [any $ownPorts] : $uplink}
}

# The job has the first three hosts of two units. Returns what was planted, and the suspects.
proc incident::run {seed isInnocent} {
    variable hosts
    variable rails
    variable kinds
    expr {srand($seed * 7919)}
    set idle [any {1 2 3}]
    set units [lsearch -all -inline -not {1 2 3} $idle]
    set leavesOf {{units rails} {concat {*}[lmap unit $units {list [expr {$unit * $rails + 1}] [expr {$unit * $rails + 2}]}]}}
    set leaves [apply $leavesOf $units $rails]
    lassign [apply $leavesOf $idle $rails] idleLeaf otherIdleLeaf
    ib record

    set early [any [lsearch -all -inline -not $kinds pull]]
    set mend [plant $early [any $leaves] [port_for $early {1 2 3}] 20]
    pass 60
    eval $mend
    pass 60

    # The job starts. One decoy is in the idle unit, and one on an idle host of the job's own leaf.
    pass 60
    set kind [lindex $kinds [expr {$seed % [llength $kinds]}]]
    set leaf [any $leaves]
    set port [port_for $kind {1 2 3}]
    set far [any [lsearch -all -inline -not $kinds host]]
    plant [any {pull flap ber errors degrade host}] [any $leaves] $hosts 20
    plant $far $idleLeaf [port_for $far {1 2 3 4}] 20
    plant flap $otherIdleLeaf [port_for flap {1 2 3 4}] 50
    set mend [expr {$isInnocent ? "" : [plant $kind $leaf $port 1]}]
    pass 60
    eval $mend
    pass 60

    set names [lmap unit $units {format {gpu[%03d-%03d]} [expr {$unit * $hosts + 1}] [expr {$unit * $hosts + 3}]}]
    set host [format gpu%03d [expr {($leaf - 1) / $rails * $hosts + $port}]]
    list $kind leaf$leaf $port $host [ib suspects -hosts [join $names ,] -since 3m]
}

# Empty if the first suspect is what was planted.
proc incident::miss {seed} {
    lassign [run $seed 0] kind leaf port host rows
    set first [lindex $rows 0]
    if {$rows eq ""} {return "$kind at $leaf/$port: no suspect"}
    set found [switch $kind {
        host {expr {[dict get $first kind] eq "host" && [string match "$host *" [dict get $first name]]}}
        switch {expr {[dict get $first kind] eq "switch" && [dict get $first name] eq $leaf}}
        default {expr {[list $leaf $port] in [list [pick $first name port] [pick $first peer_name peer_port]]}}
    }]
    expr {$found ? "" : "$kind at $leaf/$port: $first"}
}
