# Calls each of `commands` with wrong, stale, huge and empty arguments, the same in every run. It needs handles.tcl.

expr {srand(6)}
proc any {list} {lindex $list [expr {int(rand() * [llength $list])}]}

set own [all_handles]
set stale [sacNodeQuery getTable 0]
lappend stale [sacNodeRec_node_info_get [lindex $stale 0]]
sacNodeRec ghost -this [lindex $stale 0]
foreach handle [lrange $stale 0 end-1] {sacNodeRec_delete $handle}
sacInformInfoQuery configure -subscribe 1
set subscription [lindex [sacInformInfoQuery set] 0]
lappend stale [sacInformInfo_g_or_v_get $subscription]
sacInformInfo_delete $subscription

set plausible {0 1 2 3 4 8 10 {1 5} {2 3} 0xc000 0xffff}
set odd [list {} { } NULL -1 255 256 65536 4294967296 18446744073709551615 0x[string repeat f 40] 1e9 0x 08 abc \{ {a"b} \
    \0 \u00e9\u20ac {[exit 3]} {$x} -this -entry_list -block : 1:2:3 fe80::1 nr: nr:0 nr:99999999999999999999 _0_smNodeInfo_p \
    [string repeat x 64] [string repeat x 70000] [lrepeat 64 1] [lrepeat 5000 {1 2}] [lrepeat 33 {1 2 3 4}] {{99 1 2 3 4}} \
    {{{}}} {{#: 1}} {{SL99: -ccti_timer}} {-entry_list {{#64: 1}}} {*}[lrange $stale end-3 end] {*}[dict values $own]]

# How many arguments a command takes, from its complaint about too many.
proc arity {name} {
    catch {$name {*}[lrepeat 9 x]} message
    expr {[regexp {^Wrong # args\. \S+(.*)} $message -> usage] ? [llength $usage] : 3}
}

set calls [set taken [set unkind 0]]
proc try_call {args} {
    incr ::calls
    if {![catch {uplevel #0 $args} message details]} {return [incr ::taken]}
    if {[lindex [dict get $details -errorcode] 0] eq "IBSH"} return
    incr ::unkind
    puts "[string range $args 0 200]: $message"
}

foreach name [concat $commands sacStatus [info commands cc*_entry] ghost] {
    set class $name
    while {![dict exists $own $class] && [regexp {^(.*)_} $class -> class]} {}
    set is_object [expr {[catch $name usage] && [string match "* methods : *" $usage]}]
    set count [arity $name]
    for {set round 0} {$round < ($is_object ? 150 : 20)} {incr round} {
        set words [lmap - [lrepeat [expr {$round < 4 ? $round : $count}] {}] {any [expr {rand() < 0.5 ? $plausible : $odd}]}]
        if {$is_object} {
            set field [any [fields_of $name]]
            set words [any [list [list configure $field [any $odd]] [list cget $field] \
                [list [any [lindex $usage end]] {*}[lrange $words 0 [expr {$round % 4 - 1}]]]]]
        } elseif {$class eq $name && [dict exists $own $name] && $round % 2} {
            set words [list made[incr made] -this [any $odd]]
        } elseif {[dict exists $own $class] && $round % 2 && [llength $words] > 0} {
            lset words 0 [dict get $own $class]
        }
        try_call $name {*}$words
    }
    # So that later commands reach the fabric.
    ibis_opts configure -m_key 0 -sm_key 0 -v_key 0 -log_file log
    ibis_set_transaction_timeout 100
}
puts "[llength $commands] commands, $calls calls, $taken of them taken, $unkind errors without a kind"
