# Compares what `ib sa RECORD FIELD VALUE` finds with the whole table, filtered here.

proc has_value {record row field value} {
    set own [dict get $row $field]
    switch -glob $record/$field {
        port/capabilities {expr {$value eq "" ? $own eq "" : [lsort -unique [concat $own $value]] eq [lsort $own]}}
        port/capability_mask* {expr {($own & $value) == $value}}
        path/pkey - mcmember/pkey {expr {($own & 0x7fff) == ($value & 0x7fff)}}
        path/service_id - path/qos_class - path/num_paths {expr 1}
        default {expr {$own eq $value}}
    }
}

# Two of the values in a column, and one that it may lack.
proc values_to_try {field values} {
    if {$field eq "num_paths"} {return 1}
    set values [lsort -unique $values]
    set tried [list [lindex $values 0] [lindex $values end]]
    if {$field ni {lid slid} && [regexp {^[01]$} [lindex $values end]]} {lappend tried [expr {1 - [lindex $values end]}]}
    lsearch -all -inline -not -glob [lsort -unique $tried] *unknown*
}

# The number of queries, and those that went wrong.
proc wrong_filters {} {
    set wrong {}
    foreach record [::ibsh::complete {ib sa} ""] {
        set table [ib sa $record -sm-key 1]
        foreach field [::ibsh::complete [list ib sa $record] ""] {
            # The SM counts these very queries.
            if {$table eq "" || $field eq "activity_count" || ![dict exists [lindex $table 0] $field]} continue
            foreach value [values_to_try $field [column $table $field]] {
                set wanted [lmap row $table {if {[has_value $record $row $field $value]} {set row} else continue}]
                incr queries
                if {[catch {ib sa $record $field $value -sm-key 1} found]} {
                    lappend wrong "$record $field $value: $found"
                } elseif {![agree $record $field $value $found $wanted]} {
                    lappend wrong "$record $field $value: [llength $found] for [llength $wanted]"
                }
            }
        }
    }
    list $queries $wrong
}

proc agree {record field value found wanted} {
    # OpenSM also makes paths to order: on another SL, or with less than they could carry.
    if {$record eq "path" && $field in {sl mtu rate packet_life}} {
        if {[lsearch -not -exact [column $found $field] $value] >= 0} {return 0}
        set found [lmap row $found {if {$row in $wanted} {set row} else continue}]
    }
    string equal {*}[lmap rows [list $found $wanted] {
        lsort [lmap row $rows {dict remove $row activity_count service_id qos_class num_paths}]
    }]
}
