# Lists the ports whose counters point to a bad cable.
#
#   ibsh port_errors.tcl

foreach row [ib counters] {
    foreach counter {symbol_errors link_error_recovery link_downed rcv_errors} {
        if {![dict exists $row $counter] || [dict get $row $counter] == 0} continue
        set bound [expr {$counter in [dict get $row saturated] ? "at least " : ""}]
        puts "[dict get $row name]/[dict get $row port]: $counter $bound[dict get $row $counter]"
    }
}
exit [expr {[llength [ib problems]] > 0}]
