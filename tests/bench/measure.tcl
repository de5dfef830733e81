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

proc median {samples} {lindex [lsort -real -index 0 $samples] [expr {[llength $samples] / 2}]}

# Runs two programs in turn on ibsim, prints a row, and returns our median.
proc compare {job ours theirs {theirPreload {}}} {
    if {[incr ::rows] == 1} {
        puts [format "%-24s %7s %6s %5s   %-20s %7s %6s %5s %7s" job "wall s" "CPU s" MB peer "wall s" "CPU s" MB speedup]
    }
    for {set run 0} {$run < $::runs} {incr run} {
        lappend ourRuns [measure [lab::attached] $ours]
        lappend theirRuns [measure [lab::attached {*}$theirPreload] $theirs]
    }
    lassign [list [median $ourRuns] [median $theirRuns]] our their
    puts [format "%-24s %7.3f %6.2f %5.0f   %-20s %7.3f %6.2f %5.0f %7.2f" $job {*}$our \
        [file tail [lindex $theirs 0]] {*}$their [expr {[lindex $their 0] / [lindex $our 0]}]]
    return $our
}
