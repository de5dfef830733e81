# Findings in short, for the suites that test `ib check`. It is sourced after the harness.
append helpers {
    # Each finding as its code and its places.
    proc brief {findings} {
        lmap finding $findings {
            set words [dict get $finding code]
            foreach end {"" peer_} {
                if {![dict exists $finding ${end}name]} continue
                set port [expr {[dict exists $finding ${end}port] ? "/[dict get $finding ${end}port]" : ""}]
                lappend words [dict get $finding ${end}name]$port
            }
            set words
        }
    }
    proc found {args} {brief [ib check {*}$args]}
    proc messages {args} {column [ib check {*}$args] message}
}
eval $helpers

set healthy [lab::with_rates [lab::fat_tree 4 4 2] 4xHDR]

proc on_file {path script} {inside [list $::ibsh --sim=$path] $script}
proc on_healthy {script} {on_file [save healthy.net $::healthy] $script}
