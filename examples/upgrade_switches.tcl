# Upgrades every switch that an image is for, and proves that the fabric is no worse afterwards.
#
#   ibsh upgrade_switches.tcl IMAGE FOLDER         shows the plan
#   ibsh upgrade_switches.tcl IMAGE FOLDER go      carries it out; FOLDER gets a snapshot and the backups
#
# If it stops, mend the cause and run it again with the same folder: it goes on where it was.

proc stop {message} {
    puts stderr "stopped: $message"
    exit 1
}

# A reading that was done only in part returns normally, so ask after each.
proc whole {args} {
    set result [ib {*}$args]
    if {[llength [ib problems]] > 0} {stop "`ib [lrange $args 0 1]` did not finish; see the warnings above"}
    return $result
}

proc column {rows key} {lmap row $rows {dict get $row $key}}

proc faults {args} {
    lmap finding [ib check {*}$args -skip firmware_mixed] {
        if {[dict get $finding severity] eq "info"} continue
        dict values [dict filter $finding key code name port]
    }
}

if {$argc < 2 || [lrange $argv 2 end] ni {{} go}} {
    puts stderr "usage: ibsh upgrade_switches.tcl IMAGE FOLDER ?go?"
    exit 2
}
lassign $argv image folder go
set wanted [ib fw inspect $image]

set switches [lmap node [whole nodes] {
    if {[dict get $node type] ne "switch"} continue
    dict get $node guid
}]
set targets [lmap device [whole fw query {*}$switches] {
    if {[dict get $device psid] ne [dict get $wanted psid]} continue
    dict get $device guid
}]
if {[llength $targets] == 0} {stop "no switch has the PSID [dict get $wanted psid]"}

puts [ib fw burn $image {*}$targets -reset -dry-run -format table]
if {$go eq ""} exit

# What an earlier run saved is older than anything that it changed, so it stays.
file mkdir $folder
set before [file join $folder before.json.gz]
if {![file exists $before]} {whole snapshot $before}
foreach guid $targets {
    set backup [file join $folder $guid.bak]
    if {[file exists $backup]} continue
    # A secured switch lets nobody read its flash. Its way back is the vendor's image of the old version.
    try {whole fw backup $backup $guid} trap {IBSH REFUSED} reason {puts stderr "no backup: $reason"}
}

# Burning disturbs no traffic. The restarts do, and begin only when every switch holds the image.
ib fw burn $image {*}$targets -yes
if {0 in [column [whole fw verify $image {*}$targets] matches]} {stop "a switch does not hold the image"}
puts [ib fw burn $image {*}$targets -reset -yes -format table]

foreach change [whole diff $before] {
    if {![string match firmware* [dict get $change change]]} {stop "the fabric has changed: $change"}
}
set known [faults -from $before]
foreach fault [faults] {
    if {$fault ni $known} {stop "a new fault: $fault"}
}
puts "[llength $targets] switches run [dict get $wanted version], with no new fault"
