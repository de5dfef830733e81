#include "access/link_guard.h"
#include "access/port_writer.h"
#include "commands/locate.h"
#include "commands/routes/outage_preview.h"
#include "commands/targets.h"

namespace ibsh::commands {
namespace {

using access::Approach;
using wire::PhysState;
using wire::PortInfo;

/// After silence, and after a malformed reply.
bool may_have_acted(const Error& error) { return error.kind() == ErrorKind::timeout || error.kind() == ErrorKind::io; }

/// One physical port, read and ready to be changed.
class PortControl {
 public:
  PortControl(Session& session, const Arguments& arguments)
      : session_(session),
        is_forced_(arguments.has(force_option.name)),
        device_(locate_port(session, arguments.words[0])),
        port_(device_.port()),
        name_(device_.name(session.names())),
        writer_(device_, port_, device_.end_port_info(port_)),
        info_(device_.smp.get<PortInfo>(port_)) {}

  Result enable() {
    // Ordering a working link to poll would bounce it.
    if (is_off()) turn_on(device_.smp);
    return report(!is_off());
  }

  Result disable() {
    if (is_disabled()) return report(true);
    if (has_link(info_)) preview_link_loss(session_, device_.guid(), port_);
    const Approach approach = approach_for(access::Outage::lasting);
    if (auto witnessed = order_over_link(approach, PhysState::disabled)) return *std::move(witnessed);
    // The reply to a Set may show the port as it was.
    if (!is_disabled() && !approach.loses_contact) info_ = approach.smp.get<PortInfo>(port_);
    return report(is_disabled());
  }

  Result reset() {
    if (is_off()) {
      fail(ErrorKind::refused, "{}/{} is {}: `ib port enable` turns it on", name_, port_,
           to_string(phys_state_of(info_)));
    }
    const Approach approach = approach_for(access::Outage::brief);
    if (approach.loses_contact) {
      // Once disabled, it could not be told to come back.
      auto witnessed = order_over_link(approach, PhysState::polling);
      return witnessed ? *std::move(witnessed) : report(!is_off());
    }
    const engine::Engine::Uninterrupted both_steps(session_.engine());
    try {
      order(approach.smp, PhysState::disabled);
    } catch (const Error& error) {
      if (!may_have_acted(error)) throw;
      info_ = within(left_disabled, [&] { return approach.smp.get<PortInfo>(port_); });
      if (!is_off()) throw;
    }
    within(left_disabled, [&] { turn_on(approach.smp); });
    return report(!is_off());
  }

 private:
  static constexpr std::string_view left_disabled = "the port may be left disabled; check it, and use `ib port enable`";

  static Device locate_port(Session& session, const std::string& target) {
    session.require_writable();
    Device device = locate(session, target, Purpose::change);
    if (device.port() == 0)
      fail(ErrorKind::target, "say which of {0}'s ports, from 1 to {1}, as in {0}/1", device.smp.label(),
           device.info.num_ports);
    return device;
  }

  bool is_disabled() const { return phys_state_of(info_) == PhysState::disabled; }
  bool is_off() const { return is_disabled() || phys_state_of(info_) == PhysState::sleep; }

  Approach approach_for(access::Outage outage) {
    return has_link(info_) ? approach_link(context_of(session_), device_, port_, outage, is_forced_)
                           : Approach{device_.smp};
  }

  void order(const mgmt::SmpClient& smp, PhysState state) {
    // Read again, so as not to write back what the SM has changed during a sweep of ours.
    PortInfo wanted = without_changes(smp.get<PortInfo>(port_));
    set_phys_state(wanted, state);
    info_ = writer_.write(smp, wanted);
  }

  /// The order to poll is never repeated blindly, but the port can be asked whether it arrived.
  void turn_on(const mgmt::SmpClient& smp) {
    constexpr int most_orders = 4;
    for (int orders = 1;; ++orders) {
      try {
        order(smp, PhysState::polling);
        if (is_off()) info_ = smp.get<PortInfo>(port_);
        return;
      } catch (const Error& error) {
        if (!may_have_acted(error)) throw;
        info_ = smp.get<PortInfo>(port_);
        if (!is_off()) return;
        if (orders == most_orders) throw;
      }
    }
  }

  /// If the reply went down with the link, the result is what the link's near end shows.
  std::optional<Result> order_over_link(const Approach& approach, PhysState state) {
    try {
      order(approach.smp, state);
      return std::nullopt;
    } catch (const Error& error) {
      if (!may_have_acted(error) || !approach.witness) throw;
      const auto near_end = approach.witness->smp.get<PortInfo>(approach.witness->port);
      const bool has_retrained = state == PhysState::polling && state_of(near_end) < state_of(info_);
      if (has_link(near_end) && !has_retrained) throw;
      return Result{row(to_string(state_of(near_end)), {})};
    }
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
  access::PortWriter writer_;
  PortInfo info_;
};

template <Result (PortControl::*Action)()>
Result control(Session& session, const Arguments& arguments) {
  return run_on_each(session, arguments, 0, Purpose::change, [](Session& same, const Arguments& one) {
    PortControl port(same, one);
    return (port.*Action)();
  });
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
       "It first says what that does to the routes, as `ib routes whatif` would. It refuses the link that this host is "
       "attached through, the last link to a switch or to the only SM, and a port that could not be reached again to "
       "enable it: for a host's link, disable the switch's end.",
       "ib port disable leaf2/5",
       control<&PortControl::disable>},
      {"port reset",
       {port},
       {force_option},
       "Make a link train again",
       "Traffic stops until the SM has activated it again. It refuses the link that this host is attached through, "
       "and an Active link while no master SM answers.",
       "ib port reset leaf2/5",
       control<&PortControl::reset>},
  };
}

}  // namespace ibsh::commands
