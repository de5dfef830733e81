# The largest commands on the built-in fabric, at full scale and at a tenth of it; and a long life of small ones.
source [file dirname [info script]]/measure.tcl

benchmark "Whole runs on the built-in fabric, the simulator's own time and memory included" {
    puts [format "%7s %-16s %8s %6s %9s" hosts command "wall s" MB MADs]
    foreach {hosts size} {3,375 15 32,768 32} {
        save fabric.net [lab::fat_tree $size $size $size $size]
        foreach {job script} {
            "simulator alone" {ib ports} check {ib check} snapshot {ib snapshot all.json.gz} diff {ib diff all.json.gz}
            report {ib report page.html}
        } {
            lassign [measure {} [list $ibsh --sim=fabric.net -c "$script; dict get \[ib stats\] sent"]] wall - peak
            puts [format "%7s %-16s %8.1f %6.0f %9d" $hosts $job $wall $peak [lab::contents output.txt]]
        }
        lassign [measure {} [list $ibsh check -from all.json.gz]] wall - peak
        puts [format "%7s %-16s %8.1f %6.0f %9d" $hosts "check -from" $wall $peak 0]
    }
}

benchmark "CPU time of `check` on 10,164 hosts that lose MADs, the simulator's own included" {
    save fabric.net [lab::fat_tree 22 22 21 21]
    puts [format "%7s %8s %9s" "loss %" "CPU s" MADs]
    foreach loss {0 5} {
        lassign [measure {} [list $ibsh --sim=fabric.net -c "ib sim drop $loss; ib check; ib problems; dict get \[ib stats\] sent"]] - cpu
        puts [format "%7d %8.1f %9d" $loss $cpu [lab::contents output.txt]]
    }
}

benchmark "Resident memory of one shell, over commands of both vocabularies, failing ones among them" {
    puts [exec $ibsh --sim [save life.tcl {
        for {set done 5} {$done <= 100000} {incr done 5} {
            ib get portinfo leaf2/5
            ib counters host7
            catch {ib get portinfo 9999}
            smNodeInfoMad getByLid 2
            foreach handle [sacNodeQuery getTable 0] {sacNodeRec_delete $handle}
            if {$done % 20000 != 0} continue
            set status [open /proc/self/status]
            puts "after $done commands: [lindex [regexp -inline {VmRSS:\s*(\d+ kB)} [read $status]] 1]"
            close $status
        }
    }] 2> errors.txt]
}
