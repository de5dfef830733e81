# `help`: ibis's vocabulary is described here, and `ib` describes itself.
namespace eval ::ibsh {
    # Each command's arguments, what it does, and an example.
    variable ibisCommands {
        ibis_init {{} {Opens and truncates the log that `ibis_opts` names.} ibis_init}
        ibis_exit {{} {Closes the port and the log. The process goes on.} ibis_exit}
        ibis_get_local_ports_info {{} {Lists {GUID LID STATE NUMBER} for each local port.} ibis_get_local_ports_info}
        ibis_set_port {GUID {Binds a local port.} {ibis_set_port [lindex [ibis_get_local_ports_info] 0 0]}}
        ibis_get_port {{} {Returns the GUID of the bound port.} ibis_get_port}
        ibis_set_transaction_timeout {MS {Sets how long each try waits for a reply.} {ibis_set_transaction_timeout 100}}
        ibis_set_verbosity {MASK {Chooses which IBIS_LOG_* levels are logged.} {ibis_set_verbosity $IBIS_LOG_INFO}}
        ibis_puts {{LEVEL TEXT} {Writes a line to the log.} {ibis_puts $IBIS_LOG_ERROR "sweep failed"}}
        pmMultiMaxGet {{} {Returns the most targets that a *Multi command takes.} pmMultiMaxGet}
        pmGetPortCounters {{LID PORT} {Reads PortCounters; a failure gives TARGET_ERROR.} {pmGetPortCounters 2 1}}
        pmGetPortCountersMulti {
            {COUNT LIDS PORTS} {Reads PortCounters of several ports.} {pmGetPortCountersMulti 2 {2 2} {1 2}}
        }
        pmGetExtPortCountersMulti {
            {COUNT LIDS PORTS} {Reads the 64-bit counters of several ports.} {pmGetExtPortCountersMulti 2 {2 2} {1 2}}
        }
        pmClrAllCounters {{LID PORT} {Clears PortCounters, or raises.} {pmClrAllCounters 2 1}}
        pmClrAllCountersMulti {
            {COUNT LIDS PORTS} {Clears several ports, and raises if any fails.} {pmClrAllCountersMulti 2 {2 2} {1 2}}
        }
        sacStatus {
            {} {Tells how the last SA query ended: a dict of outcome, status and message.} {sacNodeQuery get 0; sacStatus}
        }
        vsMultiMaxGet {{} {Returns the most targets that a vs*Multi command takes.} vsMultiMaxGet}
        vsCpuRead {
            {LID BYTES WIDTH ADDRESS}
            {Reads the CPU bus, from data2 on. WIDTH is 0, 1 or 2 for 32, 16 or 8 bits.}
            {vsCpuRead 2 8 0 0x100}
        }
        vsCpuWrite {
            {LID BYTES WIDTH DWORDS ADDRESS} {Writes to the CPU bus, or raises.} {vsCpuWrite 2 8 0 {1 2} 0x100}
        }
        vsI2cRead {
            {LID PORT DEVICE BYTES ADDRESS} {Reads from a device on I2C port 1 or 2.} {vsI2cRead 10 1 0x56 8 0}
        }
        vsI2cWrite {
            {LID PORT DEVICE BYTES ADDRESS DWORDS}
            {Writes to an I2C device, or raises.}
            {vsI2cWrite 10 1 0x56 8 0 {1 2}}
        }
        vsI2cReadMulti {
            {COUNT LIDS PORT DEVICE BYTES ADDRESS}
            {Lists a record or TARGET_ERROR for each LID.}
            {vsI2cReadMulti 1 10 1 0x56 8 0}
        }
        vsI2cWriteMulti {
            {COUNT LIDS PORT DEVICE BYTES ADDRESS DWORDS}
            {Lists ACK or TARGET_ERROR for each LID, and raises if all fail.}
            {vsI2cWriteMulti 1 10 1 0x56 8 0 {1 2}}
        }
        vsGpioRead {LID {Reads the GPIO pins: a list of one record.} {vsGpioRead 2}}
        vsGpioWrite {
            {LID MASK DATA}
            {Sets the pins in MASK. Both numbers are hex. The layout is unconfirmed.}
            {vsGpioWrite 2 0xff 0x5a}
        }
        vsSWReset {{COUNT LIDS} {Restarts switches at once, and raises unless each acknowledges.} {vsSWReset 1 10}}
        vsFlashStartMulti {
            {COUNT LIDS LAST BYTES ADDRESS DWORDS}
            {Sends a piece of microcode; the LAST one opens the flash.}
            {vsFlashStartMulti 1 10 1 0 0 {}}
        }
        vsFlashStopMulti {
            {COUNT LIDS FORCE} {Closes the flash.} {vsFlashStartMulti 1 10 1 0 0 {}; vsFlashStopMulti 1 10 0}
        }
        vsFlashSetBankMulti {
            {COUNT LIDS ADDRESS}
            {Selects a bank of the open flash.}
            {vsFlashStartMulti 1 10 1 0 0 {}; vsFlashSetBankMulti 1 10 0x80000}
        }
        vsFlashEraseSectorMulti {
            {COUNT LIDS ADDRESS}
            {Erases a sector. Look for TARGET_ERROR in the result.}
            {vsFlashStartMulti 1 10 1 0 0 {}; vsFlashEraseSectorMulti 1 10 0x70000}
        }
        vsFlashReadSectorMulti {
            {COUNT LIDS BYTES ADDRESS}
            {Reads up to 216 bytes of the open flash.}
            {vsFlashStartMulti 1 10 1 0 0 {}; vsFlashReadSectorMulti 1 10 16 0}
        }
        vsFlashWriteSectorMulti {
            {COUNT LIDS BYTES ADDRESS DWORDS}
            {Writes up to 216 bytes, and raises unless each LID acknowledges. `ib fw burn` also verifies.}
            {vsFlashStartMulti 1 10 1 0 0 {}; vsFlashWriteSectorMulti 1 10 8 0x70000 {1 2}}
        }
        vsMirrorRead {LID {Reads the port mirror.} {vsMirrorRead 2}}
        vsMirrorWrite {{LID RX TX} {Sets the ports mirrored from and to, or raises.} {vsMirrorWrite 2 1 8}}
        vsGetGeneralInfo {
            LID
            {Reads the PSID and versions. `ib get generalinfo` has the full firmware version.}
            {vsGetGeneralInfo 2}
        }
        vsGetPrivateLFTMap {
            {LID UPPER} {Reads the private LFT map of the lower or upper ports.} {vsGetPrivateLFTMap 2 0}
        }
        crMultiMaxGet {{} {Returns the most targets that a cr*Multi command takes.} crMultiMaxGet}
        crDestroy {{} {Does nothing, and returns 0.} crDestroy}
        crRead {{LID ADDRESS} {Reads a dword of the configuration space.} {crRead 2 0xf0014}}
        crWrite {{LID DATA ADDRESS} {Writes a dword of the configuration space, or raises.} {crWrite 2 0x1234 0x100}}
        crReadMulti {
            {COUNT LIDS ADDRESS} {Lists a record or TARGET_ERROR for each LID.} {crReadMulti 2 {2 3} 0xf0014}
        }
        crWriteMulti {
            {COUNT LIDS DATA ADDRESS}
            {Writes a dword, and raises unless each LID acknowledges.}
            {crWriteMulti 2 {2 3} 0x1234 0x100}
        }
        bbmVpdRead {
            {LID SELECTOR COUNT OFFSET} {Reads up to 183 bytes of vital product data.} {bbmVpdRead 2 0xa0 4 0x20}
        }
        bbmVpdWrite {
            {LID SELECTOR COUNT OFFSET BYTES}
            {Writes vital product data, or raises.}
            {bbmVpdWrite 2 0xa0 2 0x100 {1 2}}
        }
        bbmBSNRead {LID {Reads the board's serial number.} {bbmBSNRead 2}}
        bbmVSDRead {LID {Reads four vendor-specific bytes.} {bbmVSDRead 2}}
        bbmFWVerRead {LID {Reads the firmware version from the vital product data.} {bbmFWVerRead 2}}
        bbmModRead {LID {Reads the module's temperature and power records.} {bbmModRead 2}}
        bbmChaRead {LID {Reads the chassis's temperature, power and fan records.} {bbmChaRead 2}}
    }

    # Each object's arguments after the route or LID, and a call to show.
    variable ibisObjects {
        ibis_opts {{} {configure -log_flags 3}}
        smNodeInfoMad {{} {getByDr {1 5}}}
        smNodeDescMad {{} {getByLid 2}}
        smSwitchInfoMad {{} {getByDr 1}}
        smSMInfoMad {{} {getByLid 1}}
        smPortInfoMad {PORT {getByDr 1 5}}
        smGuidInfoMad {BLOCK {getByLid 1 0}}
        smLftBlockMad {BLOCK {getByDr 1 0}}
        smMftBlockMad {{FIRST_LID FIRST_PORT} {getByDr 1 0xc000 0}}
        smPkeyTableMad {{PORT BLOCK} {getByDr 1 5 0}}
        smSlVlTableMad {{IN_PORT OUT_PORT} {getByDr 1 1 5}}
        smVlArbTableMad {{PORT BLOCK} {getByDr 1 5 1}}
        smNoticeMad {{} {configure -issuer_lid 1}}
        ccClassPortInfoMad {{} {getByLid 2}}
        ccCongestionInfoMad {{} {getByLid 3}}
        ccCongestionKeyInfoMad {{} {getByLid 2}}
        ccSWCongestionLogMad {{} {getByLid 2}}
        ccCACongestionLogMad {{} {getByLid 3}}
        ccSWCongestionSettingMad {{} {getByLid 2}}
        ccSWPortCongestionSettingMad {BLOCK {getByLid 2 0}}
        ccCACongestionSettingMad {{} {getByLid 3}}
        ccTableMad {BLOCK {getByLid 3 0}}
        ccTimeStampMad {{} {getByLid 2}}
        ccNoticeMad {{} {configure -issuer_lid 1}}
    }

    # The name in each SA query object's masks, IB_NAME_COMPMASK_*.
    variable ibisQueries {
        sacNodeQuery NR  sacPortQuery PIR  sacSmQuery SMR  sacSwQuery SWR  sacLinkQuery LR  sacPathQuery PR
        sacLFTQuery LFT  sacSLVlQuery SLVL  sacVlArbQuery VLA  sacPKeyQuery PKEY  sacGuidQuery GIR  sacMCMQuery MCR
        sacServiceQuery SR  sacClassPortInfoQuery {}  sacInformInfoQuery {}
    }

    # The classes without an object of their own, and the object that each is a part of.
    variable ibisParts {
        sacNodeInfo sacNodeQuery  sacPortInfo sacPortQuery  sacSmInfo sacSmQuery  sacSwInfo sacSwQuery
        sacSlVlTbl sacSLVlQuery  sacPKeyTbl sacPKeyQuery  sacGuidInfo sacGuidQuery
        ib_cong_log_event_sw_t ccSWCongestionLogMad  ib_cong_log_event_ca_t ccCACongestionLogMad
        ib_sw_port_cong_setting_element_t ccSWPortCongestionSettingMad  ib_ca_cong_entry_t ccCACongestionSettingMad
        ib_cc_tbl_entry_t ccTableMad
    }
}

proc ::ibsh::IbisObjects {} {
    variable ibisObjects
    variable ibisQueries
    concat [dict keys $ibisObjects] [dict keys $ibisQueries]
}

proc ::ibsh::IbisTopics {} {
    variable ibisCommands
    concat [dict keys $ibisCommands] [IbisObjects]
}

# An object tells its methods and fields in its usage errors.
proc ::ibsh::IbisMethods {object} {
    catch {$object} message
    list {*}[lindex $message end]
}

proc ::ibsh::IbisFields {object} {
    catch {$object cget} message
    list {*}[lindex $message 0]
}

proc ::ibsh::IbisClass {object} {
    catch {$object} message
    lindex $message 0
}

proc ::ibsh::Wrap {words} {
    set lines [list " "]
    foreach word $words {
        if {[string length "[lindex $lines end] $word"] > 100} {
            lappend lines " "
        }
        lset lines end "[lindex $lines end] $word"
    }
    join $lines \n
}

# The methods of an sm* or cc* object, and an example.
proc ::ibsh::MadHelp {object methods} {
    variable ibisObjects
    lassign [dict get $ibisObjects $object] arguments call
    set text ""
    foreach method $methods {
        append text [concat $object $method [expr {[string match *Dr $method] ? "ROUTE" : "LID"}] $arguments] \n
    }
    if {[llength $methods] > 0} {
        append text "\nThe object is the payload, and any reply overwrites it. A method returns 0, 6 for no reply, or the MAD's\n"
        append text "status.[expr {[string match sm* $object] ? { A ROUTE lists exit ports, without a leading 0.} : {}}]\n"
    }
    list $text "$object $call; $object dump"
}

# The same for an SA query object.
proc ::ibsh::QueryHelp {object methods} {
    variable ibisQueries
    set name [dict get $ibisQueries $object]
    set frees [lindex $methods end]
    set text ""
    foreach method [lrange $methods 0 end-1] {
        set argument [expr {$method eq "proxy_join_set" ? "BOOLEAN" : $name eq "" || $method eq "proxy_join_get" ? "" : "MASK"}]
        append text [concat $object $method $argument] \n
    }
    append text "\nA query returns a handle for each record, or none, and then `sacStatus` tells why. "
    append text "[IbisClass $object]_$frees\nfrees a handle. MASK is decimal, or hex if it starts with 0 or has a letter.\n"
    if {$name eq ""} {
        return [list $text "$object [lindex $methods 0]; sacStatus"]
    }
    set prefix IB_${name}_COMPMASK_
    set masks [lmap mask [lsort -dictionary [info globals $prefix*]] {string range $mask [string length $prefix] end}]
    append text "\nMasks, after \$$prefix:\n[Wrap $masks]\n"
    set key [expr {$name eq "PKEY" ? "ibis_opts configure -sm_key 1; " : ""}]
    list $text "${key}foreach handle \[$object getTable 0\] {[IbisClass $object] -this \$handle; puts \[\$handle dump\]; \$handle $frees}"
}

proc ::ibsh::ObjectHelp {object} {
    variable ibisParts
    set class [IbisClass $object]
    set describe [expr {[string match sac* $object] ? "QueryHelp" : "MadHelp"}]
    lassign [$describe $object [lrange [IbisMethods $object] 3 end]] methods example
    set text "$object cget -FIELD | configure -FIELD VALUE... | dump\n$methods"
    append text "\nFields:\n[Wrap [lrange [IbisFields $object] 1 end]]\n\n"
    dict for {part owner} $ibisParts {
        if {$owner ne $object} continue
        set way [expr {[string match sac* $object] ? "its field" : "`${class}_entry HANDLE INDEX`"}]
        set fields [lmap getter [lsort [info commands ${part}_*_get]] {string range $getter [string length ${part}_] end-4}]
        append text "Fields of $part, whose handle comes from $way:\n[Wrap $fields]\n\n"
    }
    append text "The flat forms ${class}_FIELD_get, ${class}_FIELD_set and ${class}_METHOD take\n"
    append text "\[$object cget -this\] first; `$class NAME -this HANDLE` gives a handle a command.\n\n"
    append text "Example:\n  $example"
}

proc ::ibsh::IbisHelp {topic} {
    variable ibisCommands
    variable ibisParts
    if {$topic eq "ibis"} {
        return "ibis's commands and objects; `help NAME` describes each:\n[Wrap [IbisTopics]]\n\nExample:\n  smNodeDescMad getByDr 1; smNodeDescMad dump"
    }
    if {[dict exists $ibisCommands $topic]} {
        lassign [dict get $ibisCommands $topic] arguments summary example
        return "[concat $topic $arguments]\n\n$summary\n\nExample:\n  $example"
    }
    set owners $ibisParts
    foreach object [IbisObjects] {
        dict set owners [IbisClass $object] $object
    }
    dict for {class object} $owners {
        if {$topic in [list $object $class] || [string match ${class}_* $topic]} {
            return [ObjectHelp $object]
        }
    }
}

proc ::help {args} {
    if {[llength $args] == 0} {
        return "[ib help]\n`help ibis` lists ibis's commands. Everything else is Tcl 8.6."
    }
    set text [::ibsh::IbisHelp [lindex $args 0]]
    if {$text eq ""} {
        return [ib help -- {*}$args]
    }
    return $text
}
