# A private ibsim fabric with OpenSM, in the current folder.
# Debian keeps these programs in sbin, which only root has on the path.
append env(PATH) :/usr/sbin

namespace eval lab {
    variable pids {}
    variable console {}
}

# The text of a fat tree in ibsim's format: `pods` of leaves and spines, under cores if there are several.
proc lab::fat_tree {leaves hosts spines {pods 1}} {
    set peers {}
    set cable {{a b} {
        upvar 1 peers peers
        foreach node [list $a $b] {dict lappend peers $node}
        lassign [lmap node [list $a $b] {expr {[llength [dict get $peers $node]] + 1}}] portA portB
        dict lappend peers $a "\[$portA\] \"$b\"\[$portB\]"
        dict lappend peers $b "\[$portB\] \"$a\"\[$portA\]"
    }}
    set host 0
    for {set leaf 0} {$leaf < $leaves * $pods} {incr leaf} {
        for {set i 0} {$i < $hosts} {incr i} {apply $cable host[incr host] leaf[expr {$leaf + 1}]}
        for {set i 1} {$i <= $spines} {incr i} {
            apply $cable leaf[expr {$leaf + 1}] spine[expr {$leaf / $leaves * $spines + $i}]
        }
    }
    set cores [expr {$pods > 1 ? $leaves / 2 : 0}]
    for {set spine 0} {$spine < $spines * $pods} {incr spine} {
        for {set i 1} {$i <= $cores} {incr i} {
            apply $cable spine[expr {$spine + 1}] core[expr {$spine % $spines * $cores + $i}]
        }
    }
    join [lmap {name lines} $peers {
        set type [expr {[string match host* $name] ? "Hca" : "Switch"}]
        string cat "$type [llength $lines] \"$name\"\n" [join $lines \n] \n
    }] \n
}

# The same text with a rate on every cable. `exceptions` has patterns for the names at a cable's ends, and rates.
proc lab::with_rates {topology rate {exceptions {}}} {
    join [lmap line [split $topology \n] {
        regexp {^\w+ \d+ "(.*)"} $line -> node
        if {[regexp {^\[\d+\] "(.*)"} $line -> peer]} {
            set chosen $rate
            foreach {ends other} $exceptions {
                if {[string match $ends "$node $peer"] || [string match $ends "$peer $node"]} {set chosen $other}
            }
            append line " # lid 0 $chosen"
        }
        set line
    }] \n
}

proc lab::contents {path} {
    set file [open $path rb]
    try {read $file} finally {close $file}
}

# The fields that a dump of mlxreg has for a register. None if it was not asked for, or refused.
proc lab::mlxreg_fields {text register} {
    set start [string first "--reg_name $register --get" $text]
    if {$start < 0} return
    set part [string range $text $start [string first COMMAND ${text}COMMAND $start]]
    concat {*}[lmap {- name value} [regexp -all -inline -line {^(\S+) +\| (0x\w+)} $part] {list $name $value}]
}

proc lab::await {path text {count 1}} {
    set deadline [expr {[clock seconds] + 200}]
    while {![file exists $path] || [regexp -all ***=$text [contents $path]] < $count} {
        if {[clock seconds] > $deadline} {error "no \"$text\" in $path"}
        after 20
    }
}

# The start of a command line that attaches a program to the fabric.
proc lab::attached {args} {
    list env LD_PRELOAD=[join [list {*}$args {*}[glob /usr/lib/*/umad2sim/libumad2sim.so]] :]
}

# The same for Debian's ibis.
proc lab::attached_ibis {} {
    attached $::env(IBSH_BUILD)/tests/libdirected_agent.so
}

# The start of a command line whose MADs are logged for lab::sent. The vendor requests among them never reach the
# fabric: each takes the next of `replies`, which is a MAD in hex, or - for silence.
proc lab::tapped {{replies {}}} {
    file delete tap.log
    save replies.txt [join $replies \n]\n
    list {*}[attached $::env(IBSH_BUILD)/tests/libmad_tap.so] MAD_TAP=[pwd]/tap.log MAD_REPLIES=[pwd]/replies.txt
}

# What that program sent, as pairs of LID/QP and the MAD in hex, with its transaction id zeroed.
proc lab::sent {} {
    if {![file exists tap.log]} return
    lmap {lid qp mad} [contents tap.log] {list $lid/$qp [string replace $mad 16 31 [string repeat 0 16]]}
}

proc lab::start {topology {withSm 1}} {
    variable pids
    variable console
    variable round
    stop
    set ::env(IBSIM_SOCKNAME) ibsh[pid]-[incr round]
    set ::env(OSM_TMP_DIR) [set ::env(OSM_CACHE_DIR) [pwd]]
    file delete ibsim.log opensm.log guid2lid guid2mkey neighbors
    set text [contents $topology]
    set nodes [expr {[regexp -all -line {^(?:Switch|Hca|Ca|Rt)} $text] + 16}]
    set switches [expr {[regexp -all -line {^Switch} $text] + 16}]
    set ports [expr {256 + $nodes + [tcl::mathop::+ {*}[dict values [Ports $text]]]}]
    set console [open |[list stdbuf -oL ibsim -s -N $nodes -S $switches -P $ports -L 49152 $topology >& ibsim.log] w]
    fconfigure $console -buffering line
    set pids [pid $console]
    await ibsim.log "simulator ready"
    if {$withSm} {
        start_sm opensm
        await opensm.log "SUBNET UP"
    }
}

# Starts an OpenSM that logs to NAME.log; `args` are variables for its environment.
proc lab::start_sm {name args} {
    start_sm_with {} $name {*}$args
}

proc lab::start_sm_with {options name args} {
    variable pids
    lappend pids [exec {*}[attached] {*}$args opensm {*}$options -d2 -s 0 -f [pwd]/$name.log < /dev/null >& $name.out &]
}

# Kills the SM that was started last.
proc lab::stop_sm {} {
    variable pids
    exec sh -c {kill -9 "$0"} [lindex $pids end]
    set pids [lrange $pids 0 end-1]
}

proc lab::Ports {text} {
    regexp -all -inline -line {^(?:Switch|Hca|Ca|Rt)\s*(\d+)\s*"[^"]*"} $text
}

# Gives ibsim a console command, and returns once it has been carried out.
proc lab::tell {command} {
    variable console
    set marker "simulator verbose level is"
    set seen [regexp -all $marker [contents ibsim.log]]
    puts $console "$command\nVerbose"
    await ibsim.log $marker [expr {$seen + 1}]
}

proc lab::signal {name} {
    variable console
    exec sh -c {kill -s "$0" "$1"} $name [pid $console]
}

proc lab::stop {} {
    variable pids
    variable console
    foreach pid [lreverse $pids] {catch {exec sh -c {kill -9 "$0"} $pid}}
    catch {close $console}
    set pids {}
}
