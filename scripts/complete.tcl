# Tab completion. The line editor splits the command and quotes what is inserted.
namespace eval ::ibsh {}

# The words that may follow `words` and begin with `start`.
proc ::ibsh::complete {words start} {
    lsort -unique -dictionary [lmap candidate [Candidates $words $start] {
        if {![string equal -length [string length $start] $start $candidate] && $start ne ""} continue
        set candidate
    }]
}

proc ::ibsh::Candidates {words start} {
    set command [lindex $words 0]
    if {[llength $words] == 0} {
        return [Commands $start]
    }
    if {$command in {source cd open} || [lindex $words end] in {-from --from}
            || ([lrange $words 0 1] eq {ib sig} && [llength $words] > 3)} {
        return [Files $start]
    }
    if {$command eq "ib"} {
        return [complete_ib $start {*}[lrange $words 1 end]]
    }
    if {$command eq "help"} {
        set ibis [expr {[llength $words] == 1 ? [list ibis {*}[IbisTopics]] : {}}]
        return [concat [complete_ib $start {*}$words] $ibis]
    }
    if {$command ni [IbisObjects]} {
        return {}
    }
    expr {[llength $words] == 1 ? [IbisMethods $command] : [IbisFields $command]}
}

# ibis's hundreds of flat accessors are offered only once an underscore shows that one is meant.
proc ::ibsh::Commands {start} {
    lmap name [uplevel #0 {info commands}] {
        if {[regexp {^((?:sm|sac|cc)[[:alpha:]]+|ibis_opt_t|ib)_} $name -> class] && [string length $start] <= [string length $class]} continue
        set name
    }
}

proc ::ibsh::Files {start} {
    lmap path [glob -nocomplain -- [regsub -all {[][*?{}\\]} $start {\\&}]*] {
        string cat $path [expr {[file isdirectory $path] ? "/" : ""}]
    }
}

# At the prompt, `links` most likely means `ib links`, not a program of that name.
proc ::ibsh::unknown {name args} {
    if {$name in [complete_ib ""] && $name ne "set"} {
        return -code error -errorcode {IBSH USAGE} "there is no command \"$name\"; did you mean `ib $name`?"
    }
    if {[set advice [advice_on_old_tool $name]] ne ""} {
        return -code error -errorcode {IBSH USAGE} $advice
    }
    tailcall unknown_in_typed_code $name {*}$args
}
