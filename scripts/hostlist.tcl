# Tcl takes the brackets of gpu[001-016] for a command, which then is unknown.
namespace eval ::ibsh {}

proc ::ibsh::is_hostlist_range {name words} {
    expr {[llength $words] == 0 && [regexp {^\d+(-\d+)?(,\d+(-\d+)?)*$} $name]}
}

# In what is typed, they stand for themselves.
proc ::ibsh::unknown_in_typed_code {name args} {
    # `[$count]` is a mistake, whatever the count.
    if {[is_hostlist_range $name $args] && [dict get [info frame -1] cmd] eq $name} {
        return \[$name\]
    }
    tailcall ::unknown $name {*}$args
}

# A script must run under tclsh too, so it is told to use braces.
proc ::ibsh::unknown_in_script {name args} {
    if {[is_hostlist_range $name $args]} {
        return -code error -errorcode [list TCL LOOKUP COMMAND $name] \
            "invalid command name \"$name\": put a hostlist in braces, as in {gpu\[$name\]}"
    }
    tailcall ::unknown $name {*}$args
}
