# For scripts that run inside ibsh: a handle of each of ibis's classes.

proc fields_of {object} {
    catch {$object cget} message
    lrange [lindex $message 0] 1 end
}

proc is_handle {text} {regexp {^(_[0-9a-f]+_\w+_p|[a-z]+:\d+)$} $text}

proc all_classes {} {
    lmap name [lsearch -all -inline -regexp [info commands] {^(sm|sac|cc|ib_|ibis_opt_t)}] {
        if {![catch $name message] || $message ne "No constructor available."} continue
        set name
    }
}

proc all_handles {} {
    set objects [concat ibis_opts [info commands sm*Mad] [info commands cc*Mad] [info commands sac*Query]]
    set pending [lmap object $objects {$object cget -this}]
    foreach command [lsearch -all -inline -regexp [info commands] {^cc[[:alpha:]]+_entry$}] {
        lappend pending [$command [[string map {_entry Mad} $command] cget -this] 1]
    }
    set classes [all_classes]
    while {[llength $pending] > 0} {
        set pending [lassign $pending handle]
        foreach class $classes {
            if {[catch {$class found -this $handle}]} continue
            dict set handles $class $handle
            foreach field [fields_of found] {
                if {[is_handle [found cget $field]]} {lappend pending [found cget $field]}
            }
            rename found ""
        }
    }
    return $handles
}
