# Findings in short, for the suites that test `ib check`. It is sourced after the harness.
append helpers {
    # Each finding as its code and its places.
    proc brief {findings} {
        lmap finding $findings {
            set words [dict get $finding code]
            foreach end {"" peer_} {
                if {[dict get $finding ${end}name] eq ""} continue
                set port [expr {[dict get $finding ${end}port] ne "" ? "/[dict get $finding ${end}port]" : ""}]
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

# A snapshot's text, with a pattern replaced in one reading's rows: those of a node, or of all.
proc with_rows {text reading node pattern replacement} {
    set guid {0x\w+}
    if {$node ne ""} {regexp "\"guid\":\"(\\w+)\",\"description\":\"$node\"" $text - guid}
    regexp -indices "(?:\"name\":\"$reading\"\[^\\n\]*)((?:\\n\\\[\[^\\n\]*)+)" $text - rows
    regexp {^(.*)(\]\}(?:,|\]\}))$} [string range $text {*}$rows] - lines ending
    set lines [lmap line [lrange [split $lines \n] 1 end] {
        set line [string trimright $line ,]
        if {[regexp "^..$guid" $line]} {incr edits [regsub $pattern $line $replacement line]}
        if {$line eq ""} continue
        string cat \n $line
    }]
    if {$edits == 0} {error "no $pattern"}
    string replace $text {*}$rows [join $lines ,]$ending
}
proc without_rows {text reading {node ""}} {with_rows $text $reading $node {.+} ""}
