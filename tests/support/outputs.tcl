# What the suites for exports, metrics and reports share.

# A topology from cables such as {h1/1 s1/1 4xHDR}. Nodes named s... are switches. `facts` may give a node its
# guid, its description (desc) and its lid.
proc net {cables {facts {}}} {
    foreach cable $cables {
        lassign $cable a b rate
        foreach {near far} [list $a $b $b $a] {
            lassign [split $near /] name port
            lassign [split $far /] peer peerPort
            set lid [expr {[dict exists $facts $name lid] ? [dict get $facts $name lid] : 0}]
            dict append lines $name "\[$port\] \"$peer\"\[$peerPort\] # lid $lid $rate\n"
        }
    }
    dict for {name ports} $lines {
        set isSwitch [string match s* $name]
        if {[dict exists $facts $name guid]} {
            append text [expr {$isSwitch ? "switchguid" : "caguid"}]=[dict get $facts $name guid]\n
        }
        append text [expr {$isSwitch ? "Switch 12" : "Hca 2"}] " \"$name\""
        if {[dict exists $facts $name desc]} {append text " # \"[dict get $facts $name desc]\""}
        append text \n$ports\n
    }
    return $text
}

# Descriptions that mean something to HTML, DOT, a spreadsheet, Prometheus, ibsim or a terminal.
set hostile [list {</script></title><img src=x onerror=alert(1)>{{script}}} "a\"\]; evil -- x \[b=\"\\N &lt;\\" \
    {=cmd|' /C calc'!A0} {w=1 s=1 lid 77 1xSDR} "\033\[2J\xff\} 1" {x' - 'y}]

proc hostile_net {} {
    foreach description $::hostile {
        lappend cables [list h[incr i]/1 s1/$i [expr {$i == 1 ? "1xHDR" : "4xHDR"}]]
        dict set facts h$i desc $description
    }
    save hostile.net [net $cables $facts]
}

# Makes files from a dict of paths and lines.
proc tree {root files} {
    dict for {path line} $files {
        file mkdir [file dirname $root/$path]
        save $root/$path $line\n
    }
    return $root
}

# Unpacks the sample of /sys/class/infiniband.
proc sample_sysfs {} {
    set archive [lab::contents $::samples/sys-class-infiniband.ttar]
    foreach {- path line} [regexp -all -inline -line {^Path: (.*)\nLines: \d+\n(.*)$} $archive] {
        dict set files $path [regsub {EOF$} $line ""]
    }
    return [tree sample $files]/fixtures
}
