# Records a night on the demo fabric in about a second, and then asks why a job died.
#
#     ibsh --sim examples/rehearse_a_night.tcl

proc let_pass {minutes} {
    for {set done 0} {$done < $minutes} {incr done 10} {
        ib sim clock 600
        ib record
    }
}

ib record
let_pass 60
ib sim flap leaf1/3 40
let_pass 180

# A job starts on host9 to host16. One of their uplinks falls for a moment, and a host of another job reboots.
let_pass 20
ib sim flap leaf3/6
ib sim restart host6
let_pass 10

puts [ib history -since 8h -format table]\n
puts [ib suspects -hosts {host[9-16]} -since 30m -format table]
