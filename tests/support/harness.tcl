# What every suite shares. A suite runs in a scratch folder, and ends with `finish`.
package require tcltest 2.5
namespace import tcltest::test tcltest::testConstraint
encoding system utf-8

set root [file dirname [file dirname [file dirname [file normalize [info script]]]]]
set samples [file dirname $root]/shared/samples
set ibsh $env(IBSH_BUILD)/bin/ibsh
set ibis $env(IBSH_BUILD)/libexec/ibsh/ibis
source $root/tests/support/lab.tcl

append env(PATH) :$root/build/tools
testConstraint promtool [llength [auto_execok promtool]]

set scratch [exec mktemp -d]
cd $scratch
set env(HOME) $scratch
set env(IBSH_ETC) $scratch/etc
unset -nocomplain env(NO_COLOR) env(XDG_STATE_HOME) env(IBSH_M_KEY) env(IBSH_SM_KEY)
file mkdir unused
tcltest::configure -verbose {error skip} -tmpdir unused {*}$argv
testConstraint shared [file isdirectory $samples]

proc save {path text} {
    set file [open $path wb]
    puts -nonewline $file $text
    close $file
    return $path
}

# Runs a program, and returns its exit status. What it printed is then in ::out and ::err.
proc status {args} {
    set code 0
    try {
        exec {*}$args > out.txt 2> err.txt
    } trap CHILDSTATUS {- details} {
        set code [lindex [dict get $details -errorcode] 2]
    }
    set ::out [string trimright [encoding convertfrom utf-8 [lab::contents out.txt]] \n]
    set ::err [string trimright [regsub -all -line {^ibwarn: .*\n} [lab::contents err.txt] ""] \n]
    return $code
}

# The output of a program that must succeed.
proc output {args} {
    if {[status {*}$args] != 0} {error "$args failed: $::err"}
    return $::out
}

# What scripts that run inside ibsh may use.
set helpers {
    proc pick {record args} {lmap key $args {dict get $record $key}}
    proc column {rows key} {lmap row $rows {dict get $row $key}}
    proc failure {script} {
        if {![catch {uplevel 1 $script} message details]} {return "no failure"}
        string cat [lindex [dict get $details -errorcode] 1] ": " $message
    }
    proc kind {script} {lindex [split [uplevel 1 [list failure $script]] :] 0}
    proc cost {args} {set before [dict get [ib stats] sent]; ib {*}$args; expr {[dict get [ib stats] sent] - $before}}
}
eval $helpers

# The result of a script in the ibsh that the command line starts. It may use partial results without asking what they
# lack: scripts.test is about that.
proc inside {commandLine script} {
    save script.tcl [encoding convertto utf-8 "$::helpers\nputs \[[list apply [list {} $script]]\]\nputs stderr {script ended}"]
    set code [status {*}$commandLine script.tcl]
    set ending [expr {$code == 1 ? {\nerror: the script used a partial result [^\n]*} : ""}]
    if {$code > 1 || ![regsub "\n?script ended$ending$" $::err "" ::err]} {error "$commandLine failed: $::err"}
    return $::out
}

proc demo {args} {inside [list $::ibsh --sim {*}[lrange $args 0 end-1]] [lindex $args end]}
proc on_ibsim {script} {inside [list {*}[lab::attached] $::ibsh] $script}

proc finish {} {
    lab::stop
    array set counts [array get ::tcltest::numTests]
    tcltest::cleanupTests
    cd /
    file delete -force $::scratch
    exit [expr {$counts(Failed) > 0 || $counts(Total) == 0 ? 1 : $counts(Skipped) > 0 ? 77 : 0}]
}
