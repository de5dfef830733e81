#include "checks/codes.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace ibsh::checks {
namespace {

constexpr auto explained_codes = std::to_array<Code>({
    {"no_sm", Area::managers,
     "No subnet manager answers as master. Links that are Active keep working, but a link that comes up stays in Init, "
     "routes are not mended, and new connections that need the SA fail.",
     "The SM has crashed or hangs, its host is down or cut off, or none was started.",
     "Start one, such as opensm, on a host that has a link. If the finding names a port, read that SM's log and "
     "restart it."},
    {"multiple_masters", Area::managers, "Several SMs each act as master, and undo each other's LIDs and routes.",
     "Their SM_Keys differ, so they cannot elect; or two fabrics have just been joined.",
     "Check again in a minute. Then stop all but one, or give them the same sm_key."},
    {"sm_lid", Area::managers,
     "A port has another LID for the master SM than the master's own, so its SA queries and traps go astray. Running "
     "traffic goes on; new connections and multicast joins fail.",
     "The master has changed and has not reached this port, a second SM has been at it, or somebody set it.",
     "Have the master sweep again (`kill -HUP` for OpenSM), and read its log if the port stays so. An M_Key may bar "
     "it."},
    {"duplicate_guid", Area::addresses,
     "Two nodes or ports have one GUID. The SM cannot tell them apart, and sets up neither properly.",
     "A flash image was copied with its GUIDs, or a replacement or a virtual function was given a GUID in use.",
     "Unplug one of them; the finding says where each is cabled. Give it a GUID of its own."},
    {"duplicate_lid", Area::addresses, "Two ports answer to one LID, and only one of them gets its traffic.",
     "Two SMs gave out LIDs, two fabrics were joined, or somebody set a LID or an LMC.",
     "See that one SM is master, and have it sweep again."},
    {"no_lid", Area::addresses,
     "An end port has a link and no LID, so nothing can be sent to it. For a file without any LID it is only a note.",
     "No SM has reached the port, or the SM has run out of LIDs or is barred by an M_Key.",
     "See that an SM runs, have it sweep again, and read its log."},
    {"unresponsive", Area::links,
     "A link is up, but the node behind it answers no management packet, so neither it nor what lies only behind it "
     "was examined. A silent switch may still forward data.",
     "Its firmware or host hangs, it is starting, it is slower than the timeout, or it wants an M_Key.",
     "Check again, with a longer -t and the fabric's M_Key. Then restart the node; `ib routes whatif -down` on an "
     "earlier snapshot shows what that costs."},
    {"lossy_link", Area::links,
     "Management packets are lost on one cable or in one node, though the way there loses none. Data is probably lost "
     "too.",
     "A bad cable or module. If a node loses them on all its links, it is overloaded, hot or failing.",
     "For a cable, reseat or replace it. For a node, try a longer -t, then look at `ib sensors` and at what else polls "
     "it."},
    {"port_state", Area::links,
     "A link is up but not Active, and so carries no data; or a port is stuck in training, changed during the sweep, "
     "or is disabled. A switch with no Active link is one finding.",
     "The SM has not yet swept, or cannot set the port up. A link that does not finish training has a bad cable, or "
     "ends with no rate in common.",
     "Check again, then read the SM's log. Reseat a link that stays in training. `ib port enable` turns a disabled "
     "port on."},
    {"port_down", Area::links,
     "A switch port had a link, and has none now. The switch's link_downed counter shows that, or the snapshot of "
     "-since.",
     "The cable was pulled or has failed, or the far end is off, restarting or without its driver.",
     "Look at the far end's power and at the cable. If it was unplugged on purpose, `ib counters NODE/PORT -clear` "
     "retires the port."},
    {"mtu_mismatch", Area::links,
     "The two ends of an Active link differ in their MTU, so long packets are dropped there.",
     "Somebody set one end, or the SM was interrupted.", "`ib port reset` has the SM set both ends again."},
    {"plane", Area::links,
     "One plane of an XDR cable is down or leads elsewhere than the others, or a switch lacks one of its chips.",
     "A lane group or module has failed, a split cable's legs are mixed up, or a chip of the switch has stopped.",
     "Reseat the cable at both ends. If the plane is down on all of a switch's cables, restart that switch."},
    {"module", Area::modules,
     "A module's light, temperature, voltage or laser bias is past the module's own limits, or it has raised an alarm.",
     "Low light: a dirty connector, a bent fibre, or a weak laser at the far end. Otherwise heat, or a failing module.",
     "`ib link NODE/PORT` shows each lane at both ends. Clean the connectors, reseat, then swap the module."},
    {"ber", Area::bit_errors,
     "A port receives more bit errors than its speed and FEC allow. FEC hides them from the error counters until the "
     "link drops.",
     "A dirty connector, a bent fibre, a badly seated or failing module, or a bad transmitter at the far end.",
     "`ib phy NODE/PORT -interval 60` shows whether they go on, and `ib link NODE/PORT` which end or lane to suspect."},
    {"link_flap", Area::bit_errors,
     "A link drops and trains again, repeatedly, with no restart or command to explain it. Each drop can end a job.",
     "A marginal cable or module, or a loose connector.",
     "`ib link NODE/PORT` gives the reason for the last drop. `ib port disable` keeps traffic off it until it is "
     "mended."},
    {"link_width", Area::rates,
     "A link runs on fewer lanes than both ends enable, than its like do, or than -expect asks.",
     "A lane has failed: a dirty or bent fibre, a bad contact, or a bad module. Or an end enables fewer.",
     "Reseat the cable at both ends, then `ib port reset`. If it stays narrow, replace the cable."},
    {"link_speed", Area::rates, "A link runs slower than both ends enable, than its like do, or than -expect asks.",
     "The cable is rated for less, the signal is too poor for more, or an end enables less.",
     "See the cable's type with `ib cable`, and both ends' settings with `ib get portinfo`. Reseat it, then `ib port "
     "reset`."},
    {"uplinks", Area::cabling,
     "A switch has fewer uplinks than its like, or they are spread unevenly, so its hosts get less bandwidth.",
     "Cables were never laid, have been pulled or have failed, or went to the wrong spine.",
     "Connect the ports that the finding names. `ib shape` shows the pattern that it goes by."},
    {"rail", Area::cabling,
     "An adapter is on the leaf of another rail, so its traffic with its own rail has to cross the spines.",
     "Two cables of a host were swapped, or its adapters are numbered unlike those of the other hosts.",
     "Make the swap that the finding names. `ib shape` shows the rails."},
    {"missing_adapter", Area::cabling,
     "A host has fewer adapters on the fabric than its like, or the leaf of a whole rail is absent.",
     "A cable is out, an adapter has failed or has no driver, or a leaf has no power.",
     "Run `ib host` on that host, and look at the leaf's port that the finding names."},
    {"factory_name", Area::cabling,
     "Adapters still have the description that they were made with, so no name finds them and no host is known for "
     "them.",
     "rdma-ndd does not run on their hosts, or the hosts have not booted.",
     "Start rdma-ndd there, or name them in a node name map."},
    {"route_missing", Area::routes, "A switch has no entry for a LID that is in use, and drops its packets.",
     "The SM has not routed since the port came up, or its engine gave up. updn and ftree leave out some routes "
     "between switches on purpose, which is only a note.",
     "Have the SM sweep again, and read its log. `ib trace` shows one such route."},
    {"route_dead_port", Area::routes, "A switch forwards a LID to a port that has no Active link.",
     "A link has gone down and no SM has routed round it yet.", "See that an SM runs, and have it sweep again."},
    {"route_loop", Area::routes, "The packets for a LID go round in a circle, and never arrive.",
     "The SM was interrupted while it wrote the tables, two SMs wrote them, or they were loaded from a file that does "
     "not fit the cabling.",
     "Have the SM sweep again, or restart it. `ib trace` shows the circle."},
    {"route_wrong_target", Area::routes, "The packets for a LID are delivered to a port that does not have it.",
     "Cables were swapped or LIDs changed while no SM ran, or the tables come from an old file.",
     "Have the SM sweep again, or restart it."},
    {"route_long", Area::routes, "Some routes between hosts arrive, but not by a shortest path.",
     "Engines that avoid credit loops do that on purpose. Under min-hop, the tables are older than a cable that came "
     "up.",
     "Nothing, if the engine is meant to. Else have the SM route afresh; `ib routes plan -compare` shows the "
     "difference."},
    {"credit_loop", Area::routes,
     "Routes between hosts wait on each other's buffers in a circle. Under load they can deadlock until packets time "
     "out.",
     "Min-hop routing on a ring, a mesh, or a tree with missing cables or with hosts on its spines.",
     "Route with an engine that avoids them, such as updn, or ftree on a fat tree."},
    {"multicast_loop", Area::routes,
     "The tree of a multicast group has a circle, so each packet is copied without end.",
     "The SM was interrupted while it wrote the tables, or two SMs wrote them.",
     "Have the SM sweep again, or restart it. `ib routes dump -multicast` shows the trees."},
    {"multicast_split", Area::routes,
     "Some members of a multicast group do not get the others' packets. For IPoIB that means that ARP fails.",
     "A link in the tree has gone down, and the SM has not built it anew.",
     "See that an SM runs, and have it sweep again."},
    {"port_errors", Area::counters,
     "An error counter is above its threshold. Link drops and discards are judged by their rate where their age is "
     "known, and a total that may be old is only a note. The finding names the causes if the device counts them.",
     "Symbol and receive errors: a dirty or bad cable or module. Link drops: the same, or restarts. Discards: "
     "congestion, a hung host, or a link that was down.",
     "`ib check -interval 60` shows whether they still rise. Then follow the finding's hint. `ib read error_details "
     "NODE/PORT` has every cause."},
    {"counter_saturated", Area::counters, "An error counter has stuck at its maximum, so it hides any new errors.",
     "Many errors since it was last cleared, which may be long ago.",
     "`ib counters NODE/PORT -clear`, and then `ib check -interval 60`."},
    {"counter_reset", Area::counters, "A counter fell between two readings, so errors from before that went unseen.",
     "Somebody cleared it, as some monitoring tools do, or its node restarted.",
     "Nothing, if that was meant. With -since, take a new snapshot to compare with."},
    {"pkey", Area::partitions,
     "A port lacks the default partition and so cannot reach the SA, its switch port filters out one of its "
     "partitions, or a partition other than the default has only limited members.",
     "A mistake in the SM's partitions.conf, a switch's table that is too small, or a full member that is down.",
     "Compare `ib get pkeys` at both ends with partitions.conf, and have the SM sweep again."},
    {"vl_mismatch", Area::qos,
     "The ends of a link differ in their VLs, or a port's QoS tables drop or starve traffic. Tables that no SM has set "
     "are judged only for the SM's own SL.",
     "A mistake in the SM's qos_sl2vl or qos_vlarb settings, or somebody set a table.",
     "See `ib get sl2vl` and `ib get vlarb`. Mend the SM's settings; `ib port reset` has it set the port again."},
    {"supply", Area::sensors, "A switch's power supply gives no power, its fan has failed, or its state is unknown.",
     "Its cord is out, its circuit is off, or it has failed.",
     "Check the cord and the circuit, then replace it. Until then the switch has no supply to spare."},
    {"fan", Area::sensors, "A switch's fan has stopped, or runs below the device's limit.",
     "The fan has failed or is blocked, or its unit is not seated.",
     "Reseat or replace the fan unit, and watch the temperatures in `ib sensors`."},
    {"temperature", Area::sensors,
     "A sensor is within 10 C of its limit, or past it. A device that gets hotter shuts down.",
     "A failed fan, blocked or hot air, or fans that blow the wrong way for the rack.",
     "See `ib sensors`, and look at the air that reaches the device."},
    {"firmware_mixed", Area::firmware, "Devices of one PSID run different firmware versions.",
     "An update missed some, some have not been restarted since, or a spare came with another version.",
     "`ib fw query` lists them, and `ib fw burn` brings them in line."},
    {"node_gone", Area::changes,
     "A node of the earlier reading is not on the fabric, or another has taken its place. A switch is one finding with "
     "all that went with it. An adapter whose switch port is down is a port_down.",
     "It has no power, all its cables are out, or it was removed or replaced.",
     "Look at its power and its cables. If it was meant, take a new snapshot for -since; a history moves on by "
     "itself."},
    {"link_moved", Area::changes, "A port leads elsewhere than it did in the earlier reading.",
     "A cable was put back into the wrong port, or two were swapped.",
     "Move it back; `ib diff` lists all changes. If it was meant, take a new snapshot for -since; a history moves on "
     "by itself."},
    {"link_degraded", Area::changes,
     "A link runs below the rate that it had in the earlier reading, though not below its like or its settings.",
     "Many links trained lower together, a port's settings were changed, or the cable is a lesser one.",
     "Compare `ib get portinfo` at both ends, reseat the cable, then `ib port reset`."},
    {"restarted", Area::changes,
     "A node has restarted since the earlier reading. Its links fell and its counters began anew, which are no "
     "findings of their own. For an adapter it is only a note.",
     "It lost power, overheated or crashed, or somebody restarted it.",
     "Unless it was meant, look at `ib sensors` and in the node's log. Jobs that crossed a restarted switch may have "
     "failed."},
    {"incomplete", Area::none,
     "Something could not be read, or is not in the file, and so was not judged. It may hide a fault.",
     "A device was slow or lost requests, it has no LID or Active link for want of an SM, or the file is a bare "
     "topology or an older snapshot.",
     "Mend the other findings and check again, with a longer -t if need be. `ib problems` lists what was missed."},
});

}  // namespace

std::string_view to_string(Area area) {
  constexpr std::array names{"",           "SMs",     "addresses", "links",      "rates",
                             "cabling",    "routes",  "counters",  "bit errors", "modules",
                             "partitions", "sensors", "firmware",  "QoS",        "changes"};
  return names.at(static_cast<std::size_t>(area));
}

std::span<const Code> all_codes() { return explained_codes; }

const Code* find_code(std::string_view name) {
  const auto found =
      std::ranges::find_if(explained_codes, [&](const Code& code) { return equal_ignoring_case(code.name, name); });
  return found == explained_codes.end() ? nullptr : &*found;
}

}  // namespace ibsh::checks
