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

# A rail-optimised tree of three tiers: a pod has 32 spines, and 4 units of 32 hosts with 8 adapters each.
proc railed_tree {pods} {
    set text [lab::fat_tree 32 32 32 $pods]
    for {set i 0} {$i < 1024 * $pods} {incr i} {
        set names([expr {$i + 1}]) "gpu[expr {$i / 256 * 32 + $i % 32 + 1}] mlx5_[expr {$i / 32 % 8}]"
    }
    join [lmap line [split $text \n] {
        if {[regexp {"host(\d+)"} $line host number]} {string map [list $host \"$names($number)\"] $line} else {set line}
    }] \n
}

benchmark "Inferring the shape of a fabric with rails: a check for it, less one that only reads the file" {
    puts [format "%8s %8s" adapters seconds]
    foreach pods {4 32} {
        save railed.net [railed_tree $pods]
        puts [exec $ibsh [save infer.tcl {
            proc seconds {script} {tcl::mathfunc::min {*}[lmap round {1 2 3} {expr {[lindex [time $script] 0] / 1e6}}]}
            set reading [seconds {ib check -from railed.net -only factory_name -skip incomplete}]
            set inferring [seconds {ib check -from railed.net -only uplinks,rail,missing_adapter -skip incomplete}]
            puts [format "%8d %8.2f" [dict get [ib discover -from railed.net] cas] [expr {$inferring - $reading}]]
        }]]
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
