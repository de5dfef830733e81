# Turns the MADs of a burn into steps that can be compared, whoever sent them. A suite sources this after the harness.

# The MADs of a capture, as hex.
proc captured {path} {
    set bytes [lab::contents $path]
    for {set at 84} {$at < [string length $bytes]} {incr at 322} {
        lappend mads [binary encode hex [string range $bytes $at $at+255]]
    }
    return $mads
}

# A line for each access to a register, and for each write to the configuration space. Repeats of a line are one, and so
# is a run of data, whatever the size of its blocks.
proc register_steps {mads} {
    set names {9010 MFPA 9011 MFBA 9012 MFBE 9020 MGIR 9060 MCQS 9061 MCQI 9062 MCC 9063 MCDA 9064 MQIS 907f MCAM 9162 MIRC 402d MLOCK}
    set instructions {1 lock 2 release 3 update 4 verify 6 activate 8 cancel 10 force-release}
    set steps {}
    set data ""
    foreach hex $mads {
        set mad [binary decode hex $hex]
        binary scan $mad {x cu x cu @16 H4 x2 Iu} class method attribute modifier
        set body [string range $mad [expr {$class == 0x0a ? 32 : 64}] end]
        if {$method & 0x80 || $attribute ni {ff52 ff53 0050}} continue
        binary scan $body {Iu H4 cu @16 Su} value id access words
        set name [expr {[dict exists $names $id] ? [dict get $names $id] : $id}]
        set register [string range $body 20 end]
        if {$attribute ne "ff52"} {
            if {$method != 2} continue
            set step [expr {$attribute eq "ff53" ? "write semaphore" : [format "write %#x = %#x" [expr {$modifier & 0xffff | $modifier >> 8 & 0xff0000}] $value]}]
        } elseif {$access == 1} {
            set step "read $name"
        } elseif {$name eq "MCC"} {
            binary scan $register {x3 cu x2 Su Iu x4 Iu} instruction component handle size
            set step [format "write MCC %s handle %#x" [dict get $instructions $instruction] $handle]
            if {$instruction == 3} {append step " component $component size $size"}
        } elseif {$name eq "MCDA"} {
            binary scan $register {Iu Iu x2 Su} handle offset size
            if {$offset == 0} {set data ""} elseif {$offset == [string length $data]} {set steps [lrange $steps 0 end-1]}
            append data [string range $register 16 15+$size]
            set step [format "write MCDA handle %#x bytes %d crc32 %08x" $handle [string length $data] [zlib crc32 $data]]
        } elseif {$name in {MFBA MFBE}} {
            binary scan $register {x4 Iu Iu} size address
            set step [format "write %s at %#x" $name $address]
            if {$name eq "MFBA"} {append step " bytes $size"}
        } else {
            set step "write $name"
        }
        if {$step ne [lindex $steps end]} {lappend steps $step}
    }
    return $steps
}

proc writes_among {steps} {lsearch -all -inline $steps write*}
