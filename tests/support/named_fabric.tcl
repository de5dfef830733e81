# A small GPU cluster with the names and switch models of a real one.

# Cables such as {{gpu001 mlx5_0} 1 leaf1 1 4xNDR}: each host's adapter k is on leaf k + 1, and each leaf has one uplink.
proc rail_cables {hosts rails} {
    for {set rail 0} {$rail < $rails} {incr rail} {
        set leaf leaf[expr {$rail + 1}]
        for {set host 1} {$host <= $hosts} {incr host} {
            lappend cables [list [format "gpu%03d mlx5_%d" $host $rail] 1 $leaf $host 4xNDR]
        }
        lappend cables [list $leaf 33 spine1 [expr {$rail + 1}] 4xNDR]
    }
    return $cables
}

# Their topology file. Leaves and spines are managed QM9700s.
proc named_fabric {path cables} {
    foreach cable $cables {
        lassign $cable a portA b portB rate
        dict append lines $a "\[$portA\] \"$b\"\[$portB\] # $rate\n"
        dict append lines $b "\[$portB\] \"$a\"\[$portA\] # $rate\n"
    }
    dict for {name ports} $lines {
        set guid [format 0x%x0 [expr {0x2c90300000000 + [zlib crc32 $name]}]]
        if {[regexp {^(leaf|spine)} $name]} {
            append text "devid=0xd2f2\nswitchguid=$guid\nSwitch 64 \"$name\" # \"MF0;$name:MQM9700/U1\"\n"
        } else {
            set description [expr {[string match nameless* $name] ? "MT4129 ConnectX7   Mellanox Technologies" : $name}]
            append text "devid=0x1021\ncaguid=$guid\nCa 1 \"$name\" # \"$description\"\n"
        }
        append text $ports\n
    }
    save $path $text
}
