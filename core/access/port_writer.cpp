#include "access/port_writer.h"

namespace ibsh::access {

PortWriter::PortWriter(const Device& device, PortNumber port, const wire::PortInfo& capabilities)
    : modifier_(port), is_end_port_(!device.is_switch() || port == 0) {
  if ((capabilities.capability_mask & wire::capability::extended_speeds) != 0)
    modifier_ |= wire::port_info::sets_extended_speeds;
}

wire::PortInfo PortWriter::write(const mgmt::SmpClient& smp, wire::PortInfo wanted) const {
  try {
    return smp.set(modifier_, wanted);
  } catch (const Error& error) {
    // LIDs have no no-change value, and some agents refuse an unassigned one, even as they reported it.
    if (error.kind() != ErrorKind::status || (assigned_lid(wanted.base_lid) && assigned_lid(wanted.master_sm_base_lid)))
      throw;
    if (is_end_port_) {
      fail(error.kind(),
           "{}. No SM has given this port its LIDs, and it may take no change without them: name lid and sm_lid "
           "too, in `ib set portinfo`",
           error.what());
    }
  }
  // A switch's external port has no use for them, so any valid one will do.
  wanted.base_lid = wanted.master_sm_base_lid = Lid::last_unicast;
  return smp.set(modifier_, wanted);
}

}  // namespace ibsh::access
