# Verifying routes, beside ibdmchk and dump_fts. SHAPE in the environment gives another fat tree, as "4 4 2 2".
source [file dirname [info script]]/measure.tcl

set shape [expr {[info exists env(SHAPE)] ? $env(SHAPE) : {18 18 18 18}}]
lassign $shape leaves hosts spines pods

benchmark "Routes of [expr {$leaves * $hosts * $pods}] hosts under OpenSM's min-hop; the median of $runs runs" {
    lab::start [save fabric.net [lab::fat_tree {*}$shape]] 0
    lab::start_sm_with {-D 0x43} opensm
    lab::await opensm.log "SUBNET UP"
    # OpenSM writes this dump last, and has done once it stops growing.
    lab::await opensm.fdbs dump_ucast_routes
    for {set size 0} {![file exists opensm.mcfdbs] || [file size opensm.fdbs] != $size} {after 2000} {set size [file size opensm.fdbs]}

    compare "routes verify" [list $ibsh routes verify] dump_fts
    compare "routes dump" [list $ibsh routes dump -output tables.txt] dump_fts
    exec {*}[lab::attached] $ibsh snapshot fabric.json 2> /dev/null
    lab::stop

    for {set run 0} {$run < $runs} {incr run} {lappend ours [measure {} [list $ibsh routes verify -from fabric.json]]}
    # It is slow, so it runs once. It prints its verdict, and then crashes, for which `time` gives the status 0.
    set theirs [measure {stdbuf -oL} {ibdmchk -s opensm-subnet.lst -f opensm.fdbs -m opensm.mcfdbs} {0 1 134 139}]
    if {![string match "*no credit loops found*" [lab::contents output.txt]]} {error "ibdmchk gave no verdict"}
    row "routes verify -from" ibsh [set our [median $ours]] 0
    row "" ibdmchk $theirs 0 [format "we are %.0fx as fast" [expr {[lindex $theirs 0] / [lindex $our 0]}]]
}
