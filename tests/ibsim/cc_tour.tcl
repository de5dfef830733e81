# Fills every field of every cc* object, prints it, and sends it to LID 4, which must not be the SM's.

ibis_opts configure -log_file ibis.log
ibis_init
ibis_set_port [lindex [ibis_get_local_ports_info] 0 0]
ibis_set_transaction_timeout 20

set rows {
    ccTableMad {{5 1} {63 0xc002}}  ccCACongestionSettingMad {{0x1234 2 3 4} {5 6 7 8}}  ccSWPortCongestionSettingMad {{31 1 2 3}}
    ccSWCongestionLogMad {{1 2 3 4}}  ccCACongestionLogMad {{12 1 2 3 4}}
}
foreach object [lsort [info commands cc*Mad]] {
    catch $object usage
    catch {$object cget} fields
    puts $usage$fields
    foreach method [lreverse [lrange [lindex $usage end] 3 end]] {
        foreach field [lrange [lindex $fields 0] 1 end] {
            set value [expr {[incr count] % 200}]
            if {[string match *_gid $field]} {set value 0x$value:0x7}
            if {$field in {-entry_list -block -log_event}} {set value [dict get $rows $object]}
            puts "$object $field <[$object configure $field $value]>"
        }
        $object $method 4 {*}[expr {$object in {ccTableMad ccSWPortCongestionSettingMad} ? 1 : ""}]
    }
}
