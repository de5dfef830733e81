# An unmodified mstflint 4.31 as a client of the built-in fabric. A suite sources this after the harness, and gives its
# tests the constraint `judge`. `./dev test` unpacks the programs into build/judge; IBSH_JUDGE names another folder.

set judge_folder [expr {[info exists env(IBSH_JUDGE)] ? $env(IBSH_JUDGE) : "$root/build/judge"}]
testConstraint judge [file executable $judge_folder/bin/mstflint]

append helpers [list set ::judge_folder $judge_folder] {
    # Runs mstflint, mstreg or mstlink against this ibsh's fabric, and returns its exit status and its output.
    # ::judge_mads is then a list of each request and its reply, as hex.
    proc judge {program args} {
        if {$program eq "mstreg"} {
            lappend args -a $::judge_folder/root/usr/share/mstflint/prm_dbs/switch/ext/register_access_table.adb
        }
        # mstlink has no such option.
        set own_data [expr {$program ne "mstlink" ? {} : [list LD_PRELOAD=$::env(IBSH_BUILD)/tests/libjudge_data.so \
            JUDGE_DATA=$::judge_folder/root/usr/share/mstflint]}]
        set dir [exec mktemp -d]
        exec mkfifo $dir/requests $dir/replies
        # The shell holds both FIFOs open, so the requests end when the program does, even if it never sent one.
        set client [open [list | env MAD_OUT=$dir/requests MAD_IN=$dir/replies sh -c \
            {exec 7>"$MAD_OUT" 8<"$MAD_IN"; "$@" >"$0" 2>&1 </dev/null; echo $?} $dir/log \
            env {*}$own_data $::judge_folder/bin/$program {*}$args]]
        set requests [open $dir/requests r]
        set replies [open $dir/replies w]
        set ::judge_mads {}
        try {
            while {[gets $requests line] > 0} {
                lassign $line lid - mad
                lappend ::judge_mads $mad [ib sim mad $lid $mad]
                puts $replies [lindex $::judge_mads end]
                flush $replies
            }
        } finally {
            close $replies
            close $requests
        }
        set status [gets $client]
        close $client
        set output [exec cat $dir/log]
        file delete -force $dir
        list $status $output
    }
}
