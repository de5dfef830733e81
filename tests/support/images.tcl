# Builds a firmware image of each kind that mstflint takes. It shares no code with ibsh's reader, and holds no firmware.

namespace eval images {
    # By kind: the PCI id of a switch that takes it, and how it departs from a plain FS4 image.
    variable kinds {
        fs3               {0xcf08 {format 3}}
        fs4               {0xd2f0 {}}
        unused-pointer    {0xd2f0 {unused 0xffffffff}}
        section-style-crc {0xd2f0 {guard crc}}
        no-dtoc           {0xd2f0 {dtoc none}}
        dtoc-at-half      {0xd2f0 {dtoc half}}
        encrypted-section {0xd2f0 {code encrypted}}
        encrypted-fs4     {0xd2f2 {body encrypted}}
        fs5               {0xd2f4 {format 5 body encrypted guard crc}}
    }
    variable chips {0xcf08 0x24b 0xd2f0 0x24d 0xd2f2 0x257 0xd2f4 0x25b}

    proc dwords {args} {binary format I* $args}
    proc padded {bytes size} {binary format a$size $bytes}

    proc crc {bytes} {
        set crc 0xffff
        binary scan $bytes\0\0 cu* values
        foreach value $values {
            for {set bit 7} {$bit >= 0} {incr bit -1} {
                set crc [expr {($crc << 1 & 0xffff | $value >> $bit & 1) ^ ($crc & 0x8000 ? 0x100b : 0)}]
            }
        }
        expr {$crc ^ 0xffff}
    }

    proc pointer_crc {bytes} {
        set crc 0
        binary scan $bytes\0\0 b* bits
        foreach bit [split $bits ""] {set crc [expr {$crc >> 1 ^ (($crc ^ $bit) & 1 ? 0xd008 : 0)}]}
        expr {$crc << 8 & 0xffff | $crc >> 8}
    }

    proc sealed {bytes size} {
        set bytes [padded $bytes [expr {$size - 4}]]
        string cat $bytes [dwords [crc $bytes]]
    }

    proc noise {size} {
        for {set i 0} {$i < $size / 4} {incr i} {lappend values [expr {($i + 1) * 2654435761 & 0xffffffff}]}
        dwords {*}$values
    }

    proc put {at bytes} {
        variable image
        set image [binary format a*@[expr {$at}]a* $image $bytes]
    }

    # Returns its entry for a table of contents.
    proc section {type at bytes {address_flags 0} {flags 0} {loading 0}} {
        put $at $bytes
        sealed [dwords [expr {$type << 24 | [string length $bytes]}] $loading 0 0 0 [expr {$at | $address_flags}] \
            [expr {$flags | [crc $bytes]}]] 32
    }

    proc table {at letter entries} {
        put $at [sealed ${letter}TOC[dwords 0x04081516 0x2342cafa 0xbacafe00] 32][join $entries ""][string repeat \xff 32]
    }

    # A host on one switch that takes this kind of image, as a topology file. The switch is "sw", at LID 2.
    proc fabric_for {kind} {
        variable kinds
        set switch "vendid=0x2c9\ndevid=[lindex [dict get $kinds $kind] 0]\nSwitch 1 \"sw\""
        save $kind.net "Hca 1 \"host\"\n\[1\] \"sw\"\[1\]\n$switch\n\[1\] \"host\"\[1\]\n"
    }

    # The path of a new image. `changes` are further departures, such as {psid MT_1 version {27 1 1}}.
    proc build {kind path {changes {}}} {
        variable kinds
        variable chips
        lassign [dict get $kinds $kind] pci_id departures
        array set is [dict merge [list format 4 unused 0 guard pointer_crc dtoc end code plain body plain flags 0x100 \
            psid [expr {$kind eq "fs3" ? "MT_2630110032" : "MT_0000000063"}] version {27 2012 1010} size 0x1800 \
            chip [dict get $chips $pci_id]] $departures $changes]
        set fs3 [expr {$is(format) == 3}]
        set encrypted [expr {$is(body) eq "encrypted"}]
        # The gaps are not blank, to show whether they are sent.
        variable image [string repeat \xee 0x1800][string repeat \xff [expr {$is(format) == 5 ? 0x4800 : 0x2800}]]

        set info_at [expr {$encrypted ? 0x700 : 0x1100}]
        set boot2 [sealed [dwords 0 4] 32]
        if {$fs3} {
            put 0 [padded [dwords 0x4d544657 0x8cdfd000 0xdead9270 0x4154beef 0 0 0 0 0 0x03160101] 56]$boot2
        } else {
            put 0 [dwords 0x4d544657 0xabcdef00 0xfade1234 0x5678dead [expr {$is(format) - 3 << 24}] 0]
            array set pointers [list 0 0 1 0x600 2 0x1000 3 0x500 10 $info_at]
            for {set i 0} {$i < 16} {incr i} {
                set address [dwords [expr {[info exists pointers($i)] ? $pointers($i) : $i == 7 ? $is(unused) : 0}]]
                put [expr {0x18 + 8 * $i}] $address[dwords [expr {$address eq "\xff\xff\xff\xff" ? -1 : [$is(guard) $address]}]]
            }
            put 0x500 [sealed [dwords 0 0x00180100] 64]
            put 0x600 $boot2
        }

        set info [binary format {I S x2 S S x4 I @28 S @36 a16 @274 c @280 I @300 I @1024} \
            [expr {$is(flags) | $encrypted << 3}] {*}$is(version) 0x20240102 $pci_id $is(psid) \
            [expr {$is(dtoc) eq "half"}] $is(chip) [expr {$encrypted ? $is(size) : 0}]]
        set relative [expr {$fs3 << 31}]
        set entries [list [section 0x10 $info_at $info $relative]]
        if {$encrypted} {
            put 0x1000 [noise 0x800]
        } else {
            lappend entries [section 0xa0 0x1500 [padded "" 320] $relative] [section 0xa1 0x1640 [padded "" 64] $relative] \
                [section 3 0x1700 [noise 0x100] $relative 0 [expr {($is(code) eq "encrypted") << 30}]]
            if {$is(code) eq "encrypted"} {put 0x1780 scrambled}
        }
        if {$is(format) == 5} {put 0x1800 NVDA[noise 0x1ffc]}

        set data_at [expr {[string length $image] - 0x2000}]
        set own [list [section 0xe0 $data_at [binary format {a28 c @320} $is(psid) 1] 0 [expr {$fs3 << 17}]] \
            [section 0xe1 [expr {$data_at + 0x800}] [padded mDevInfo[dwords 0x2342cafa 0xbacafe00 0x200] 512] 0 [expr {$fs3 << 17}]]]
        if {$fs3} {lappend entries {*}$own} else {table [expr {$data_at + 0x1000}] D $own}
        if {!$encrypted} {table 0x1000 I $entries}

        if {$is(dtoc) eq "none"} {set image [string range $image 0 0x17ff]}
        if {$is(dtoc) eq "half"} {append image [string repeat \xff [string length $image]]}
        if {$is(format) == 5} {append image [padded NVDA 8192]}
        save $path $image
    }
}
