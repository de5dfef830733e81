#include "commands/link_guard.h"

namespace ibsh::commands {
namespace {

using wire::PhysState;
using wire::PortInfo;

/// One physical port, read and ready to be changed.
class PortControl {
 public:
  PortControl(Session& session, const Arguments& arguments)
      : session_(session),
        is_forced_(arguments.has(force_option.name)),
        device_(locate_port(session, arguments.words[0])),
        port_(device_.port()),
        name_(device_.name(session.names())),
        modifier_(port_info_set_modifier(port_, device_.end_port_info(port_))),
        info_(device_.smp.get<PortInfo>(port_)) {}

  Result enable() {
    // Ordering a working link to poll would bounce it.
    if (is_off()) order(device_.smp, PhysState::polling);
    return report(!is_off());
  }

  Result disable() {
    if (phys_state_of(info_) == PhysState::disabled) return report(true);
    const Approach approach = approach_for(Outage::lasting);
    try {
      order(approach.smp, PhysState::disabled);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::timeout || !approach.witness) throw;
      if (has_link(approach.witness->smp.get<PortInfo>(approach.witness->port))) throw;
      // The reply went down with the link, as the near end confirms.
      return {row(to_string(wire::PortState::down), {})};
    }
    if (phys_state_of(info_) != PhysState::disabled && !approach.loses_contact)
      info_ = approach.smp.get<PortInfo>(port_);
    return report(phys_state_of(info_) == PhysState::disabled);
  }

  Result reset() {
    if (is_off())
      fail(ErrorKind::refused, "{}/{} is {}: `ib port enable` turns it on", name_, port_,
           to_string(phys_state_of(info_)));
    const Approach approach = approach_for(Outage::brief);
    if (approach.loses_contact) {
      // Once disabled, it could not be told to come back.
      order(approach.smp, PhysState::polling);
      return report(!is_off());
    }
    const engine::Engine::Uninterrupted both_steps(session_.engine());
    within("the port may be left disabled; check it, and use `ib port enable`", [&] {
      order(approach.smp, PhysState::disabled);
      order(approach.smp, PhysState::polling);
    });
    return report(!is_off());
  }

 private:
  static Device locate_port(Session& session, const std::string& target) {
    session.require_writable();
    Device device = locate(session, target);
    if (device.port() == 0)
      fail(ErrorKind::target, "say which of {0}'s ports, from 1 to {1}, as in {0}/1", device.smp.label(),
           device.info.num_ports);
    return device;
  }

  bool is_off() const {
    return phys_state_of(info_) == PhysState::disabled || phys_state_of(info_) == PhysState::sleep;
  }

  Approach approach_for(Outage outage) {
    return has_link(info_) ? approach_link(session_, device_, port_, outage, is_forced_) : Approach{device_.smp};
  }

  void order(const mgmt::SmpClient& smp, PhysState state) {
    // Read again, so as not to write back what the SM has changed during a sweep of ours.
    PortInfo wanted = without_changes(smp.get<PortInfo>(port_));
    set_phys_state(wanted, state);
    info_ = smp.set(modifier_, wanted);
  }

  Record row(Value state, Value phys_state) const {
    return {{"guid", device_.guid()},
            {"name", name_},
            {"port", port_},
            {"state", std::move(state)},
            {"phys_state", std::move(phys_state)}};
  }

  Result report(bool is_as_ordered) const {
    const std::string phys_state = to_string(phys_state_of(info_));
    if (!is_as_ordered)
      fail(ErrorKind::not_applied, "{}/{} acknowledged the change, but still reads {}", name_, port_, phys_state);
    return {row(to_string(state_of(info_)), phys_state)};
  }

  Session& session_;
  bool is_forced_;
  Device device_;
  PortNumber port_;
  std::string name_;
  std::uint32_t modifier_;
  PortInfo info_;
};

template <Result (PortControl::*Action)()>
Result control(Session& session, const Arguments& arguments) {
  PortControl port(session, arguments);
  return (port.*Action)();
}

}  // namespace

std::vector<Command> port_commands() {
  const Parameter port{"TARGET/PORT", Parameter::Kind::target};
  return {
      {"port enable",
       {port},
       {},
       "Turn a disabled port on",
       "A port that is on already is left alone. The link takes some seconds to train, and then the SM to activate it.",
       "ib port enable leaf2/5",
       control<&PortControl::enable>},
      {"port disable",
       {port},
       {force_option},
       "Turn a port off",
       "It refuses the link that this host is attached through, and a port that could not be reached again to enable "
       "it: "
       "for a host's link, disable the switch's end.",
       "ib port disable leaf2/5",
       control<&PortControl::disable>},
      {"port reset",
       {port},
       {force_option},
       "Make a link train again",
       "Traffic stops until the SM has activated it again. It refuses the link that this host is attached through.",
       "ib port reset leaf2/5",
       control<&PortControl::reset>},
  };
}

}  // namespace ibsh::commands
