# Lists the links that do not run at the given rate.
#
#   ibsh slow_links.tcl 4x HDR

if {$argc != 2} {
    puts stderr "usage: ibsh slow_links.tcl WIDTH SPEED"
    exit 2
}
foreach link [ib links] {
    # What could not be read has no key, so give it a default.
    set link [dict merge {width ? speed ?} $link]
    dict with link {}
    if {[list $width $speed] ne $argv} {
        puts "$a_name/$a_port to $b_name/$b_port runs at $width $speed"
    }
}
# If part of the fabric did not answer, an empty list is no good news.
exit [expr {[llength [ib problems]] > 0}]
