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
    }
}

proc ::ibsh::IbisObjects {} {
    variable ibisObjects
    dict keys $ibisObjects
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

proc ::ibsh::ObjectHelp {object} {
    variable ibisObjects
    lassign [dict get $ibisObjects $object] arguments call
    set class [IbisClass $object]
    set text "$object cget -FIELD | configure -FIELD VALUE... | dump\n"
    set methods [lrange [IbisMethods $object] 3 end]
    foreach method $methods {
        append text [concat $object $method [expr {[string match *Dr $method] ? "ROUTE" : "LID"}] $arguments] \n
    }
    if {[llength $methods] > 0} {
        append text "\nThe object is the payload, and any reply overwrites it. A method returns 0, 6 for no reply, or the MAD's\n"
        append text "status. A ROUTE lists exit ports, without a leading 0.\n"
    }
    append text "\nFields:\n[Wrap [lrange [IbisFields $object] 1 end]]\n\n"
    append text "The flat forms ${class}_FIELD_get, ${class}_FIELD_set and ${class}_METHOD take\n"
    append text "\[$object cget -this\] first; `$class NAME -this HANDLE` gives a handle a command.\n\n"
    append text "Example:\n  $object $call; $object dump"
}

proc ::ibsh::IbisHelp {topic} {
    variable ibisCommands
    if {$topic eq "ibis"} {
        return "ibis's commands and objects; `help NAME` describes each:\n[Wrap [IbisTopics]]\n\nExample:\n  smNodeDescMad getByDr 1; smNodeDescMad dump"
    }
    if {[dict exists $ibisCommands $topic]} {
        lassign [dict get $ibisCommands $topic] arguments summary example
        return "[concat $topic $arguments]\n\n$summary\n\nExample:\n  $example"
    }
    foreach object [IbisObjects] {
        set class [IbisClass $object]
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
