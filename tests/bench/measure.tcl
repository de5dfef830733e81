# What every benchmark shares. RUNS in the environment says how many runs a median is taken of.
source [file dirname [info script]]/../support/lab.tcl

set runs [expr {[info exists env(RUNS)] ? $env(RUNS) : 5}]
set ibsh $env(IBSH_BUILD)/bin/ibsh
set ibis $env(IBSH_BUILD)/libexec/ibsh/ibis

proc save {path text} {
    set file [open $path w]
    puts $file $text
    close $file
    return $path
}

# Runs a benchmark in a scratch folder.
proc benchmark {title script} {
    puts \n$title
    set scratch [exec mktemp -d]
    cd $scratch
    set ::env(XDG_STATE_HOME) $scratch
    try {
        uplevel #0 $script
    } finally {
        lab::stop
        cd /
        file delete -force $scratch
    }
}

# Wall seconds, CPU seconds and peak megabytes of one run, whose standard output is then in output.txt.
proc measure {preload command {statuses 0}} {
    set start [clock microseconds]
    catch {exec /usr/bin/time -q -o time.txt -f "%x %U %S %M" {*}$preload {*}$command > output.txt 2> errors.txt}
    set wall [expr {([clock microseconds] - $start) / 1e6}]
    lassign [lab::contents time.txt] status user system peak
    if {$status ni $statuses} {error "$command ended with $status: [lab::contents errors.txt]"}
    list $wall [expr {$user + $system}] [expr {$peak / 1024.0}]
}

# The median of each figure.
proc median {samples} {
    lmap figure {0 1 2} {lindex [lsort -real -index $figure $samples] [expr {[llength $samples] / 2}] $figure}
}

# How many MADs a program hands to libibumad.
proc mads {preload command} {
    file delete tap.log
    measure [list {*}[lab::attached $::env(IBSH_BUILD)/tests/libmad_tap.so {*}$preload] MAD_TAP=tap.log] $command
    exec wc -l < tap.log
}

proc row {job program sample mads {remark ""}} {
    if {[incr ::rows] == 1} {puts [format "%-24s %-14s %7s %6s %5s %8s" job program "wall s" "CPU s" MB MADs]}
    puts [format "%-24s %-14s %7.3f %6.2f %5.0f %8d  %s" $job [file tail $program] {*}$sample $mads $remark]
}

# Runs two programs in turn on ibsim. With -floor WINDOW, a bare loop that sends as many MADs as we do takes turns too.
# -preload names a library that the peer needs.
proc compare {job ours theirs args} {
    set options [dict merge {-floor 0 -preload {}} $args]
    set preload [dict get $options -preload]
    set window [dict get $options -floor]
    set count [mads {} $ours]
    for {set run 0} {$run < $::runs} {incr run} {
        lappend ourRuns [measure [lab::attached] $ours]
        lappend theirRuns [measure [lab::attached {*}$preload] $theirs]
        if {$window} {lappend floorRuns [measure [lab::attached] [list $::env(IBSH_BUILD)/tests/floor $window $count]]}
    }
    lassign [set our [median $ourRuns]] wall cpu
    set walls [lsort -real [lmap sample $ourRuns {lindex $sample 0}]]
    row $job ibsh $our $count [format "runs took %.3f to %.3f s" [lindex $walls 0] [lindex $walls end]]
    lassign [set their [median $theirRuns]] theirWall theirCpu
    set remark [format "we are %.2fx as fast" [expr {$theirWall / $wall}]]
    # GNU time counts in hundredths of a second.
    if {$theirCpu > 0.1} {append remark [format ", on %.0f%% of its CPU" [expr {100 * $cpu / $theirCpu}]]}
    row "" [lindex $theirs 0] $their [mads $preload $theirs] $remark
    if {!$window} return
    set floor [median $floorRuns]
    row "" floor $floor $count [format "we reach %.0f%% of its rate" [expr {100 * [lindex $floor 0] / $wall}]]
}
