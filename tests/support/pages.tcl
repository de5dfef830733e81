# Reads the pages of the manual.

namespace eval pages {}

proc pages::text {page} {
    set file [open $page]
    fconfigure $file -encoding utf-8
    try {read $file} finally {close $file}
}

# A page's blocks of code, fenced or indented, in order. Each is a dict of its `lines` without their `indent`, and the
# index of the `first` in the page.
proc pages::blocks {page} {
    set lines [split [text $page] \n]
    set blocks {}
    for {set at 0} {$at < [llength $lines]} {incr at} {
        if {[string match ```* [lindex $lines $at]]} {
            set first [incr at]
            set at [lsearch -exact -start $first $lines ```]
            if {$at < 0} {error "$page, line $first: this block has no end"}
            lappend blocks [dict create first $first indent "" lines [lrange $lines $first $at-1]]
        } elseif {[string match "    *" [lindex $lines $at]] && [lindex $lines $at-1] eq ""} {
            set first $at
            set last $at
            for {} {$at < [llength $lines] && [regexp {^(?:    |$)} [lindex $lines $at]]} {incr at} {
                if {[lindex $lines $at] ne ""} {set last $at}
            }
            set at $last
            lappend blocks [dict create first $first indent "    " \
                lines [lmap line [lrange $lines $first $last] {string range $line 4 end}]]
        }
    }
    return $blocks
}

# A transcript shows commands after their prompts, each with what it prints.
proc pages::is_transcript {block} {regexp {^(?:\$|ibsh\(sim\)>) } [lindex [dict get $block lines] 0]}
