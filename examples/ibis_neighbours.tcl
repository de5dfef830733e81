# Names the neighbours of the switch that this host is plugged into, in ibis's vocabulary.
#
#   ibsh ibis_neighbours.tcl

set route [lindex [ibis_get_local_ports_info] 0 3]
if {[smNodeInfoMad getByDr $route] != 0} {
    error "the switch does not answer"
}
for {set port 1} {$port <= [smNodeInfoMad cget -num_ports]} {incr port} {
    if {[smPortInfoMad getByDr $route $port] != 0} {
        puts "port $port: no reply"
    } elseif {([smPortInfoMad cget -state_info1] & 0xf) > 1} {
        set isAnswered [expr {[smNodeDescMad getByDr [list $route $port]] == 0}]
        puts "port $port: [expr {$isAnswered ? [smNodeDescMad cget -description] : {no reply}}]"
    }
}
