#include "sim/simulator.h"

#include "sim/vendor_agents.h"

namespace ibsh::sim {

using model::PortRef;
using transport::Duration;
using namespace wire;

namespace {

Method response_to(Method method) {
  return method == Method::set ? Method::get_response : static_cast<Method>(static_cast<unsigned>(method) | 0x80U);
}

}  // namespace

/// One open local port. It refuses what the kernel refuses.
class Simulator::Link : public transport::Transport {
 public:
  Link(Simulator& simulator, transport::LocalPort port)
      : simulator_(simulator), port_(std::move(port)), at_{simulator.network_.topology().origin.node, port_.number} {}

  const transport::LocalPort& port() const override { return port_; }
  transport::Time now() const override { return simulator_.clock_; }

  std::error_code send(const transport::Address& to, std::span<const std::uint8_t> mad, Duration timeout) override {
    const auto request = load<Mad>(mad);
    if (request.header.mad_class == MadClass::directed_smp && !may_leave(load<Smp>(mad))) {
      return std::make_error_code(std::errc::invalid_argument);
    }
    auto delivery = simulator_.deliver(at_, to, request);
    if (!delivery || timeout == Duration::zero()) return {};
    for (auto& [reply, delay] : garble(simulator_.garbling_, std::move(*delivery), timeout, simulator_.random_))
      replies_.emplace(now() + delay, std::pair(to, std::move(reply)));
    return {};
  }

  bool receive(transport::Incoming& incoming, Duration wait) override {
    const auto next = replies_.begin();
    if (next == replies_.end() || next->first > now() + wait) {
      simulator_.clock_ += wait;
      return false;
    }
    simulator_.clock_ = std::max(now(), next->first);
    incoming = {next->second.first, false, std::move(next->second.second)};
    replies_.erase(next);
    return true;
  }

 private:
  bool may_leave(const Smp& smp) const {
    const bool is_switch = at_.port == 0;
    return smp.header.hop_pointer == 0 && smp.header.hop_count <= DirectedRoute::most_hops &&
           (smp.header.hop_count == 0 || is_switch || smp.initial_path[1] == at_.port);
  }

  Simulator& simulator_;
  transport::LocalPort port_;
  PortRef at_;
  std::multimap<transport::Time, std::pair<transport::Address, std::vector<std::uint8_t>>> replies_;
};

Network& Simulator::network() {
  network_.advance(clock_);
  manager_.catch_up();
  return network_;
}

std::vector<transport::LocalPort> Simulator::ports() {
  const PortRef origin = network().topology().origin;
  const Device& device = network_.device(origin.node);
  // The port that the topology starts from comes first, which makes it the default.
  std::vector<PortNumber> numbers{origin.port};
  for (std::size_t number = 1; number < device.ports.size() && !device.is_switch(); ++number) {
    if (number != origin.port) numbers.push_back(static_cast<PortNumber>(number));
  }
  std::vector<transport::LocalPort> ports;
  for (const PortNumber number : numbers) {
    const DevicePort& port = device.ports[number];
    ports.push_back({.device = "sim0",
                     .number = number,
                     .guid = port.guid,
                     .lid = assigned_lid(port.info.base_lid),
                     .sm_lid = assigned_lid(port.info.master_sm_base_lid),
                     .state = state_of(port.info),
                     .phys_state = phys_state_of(port.info),
                     .p_keys = {default_p_key}});
  }
  return ports;
}

std::unique_ptr<transport::Transport> Simulator::open(const transport::LocalPort& port) {
  return std::make_unique<Link>(*this, port);
}

std::optional<Delivery> Simulator::deliver(PortRef from, const transport::Address& to, const Mad& request) {
  network();
  const MadClass mad_class = request.header.mad_class;
  const bool is_directed = mad_class == MadClass::directed_smp;
  if (to.qp != (is_smp(mad_class) ? 0U : 1U) || (is_directed && to.lid.value != Lid::permissive)) return std::nullopt;
  const DirectedRoute route = is_directed ? route_of(recast<Smp>(request)) : DirectedRoute();
  std::size_t hops = route.hops().size();
  const auto at = is_directed ? network_.follow(from, route) : network_.forward(from, to.lid, is_smp(mad_class), &hops);
  if (!at || misses_request(at->node)) return std::nullopt;

  Faults& own = network_.device(at->node).faults;
  const bool is_dropped = random_below(100) < std::max(own.drop_percent, common_faults_.drop_percent);
  const bool drops_request = is_dropped && random_below(2) == 0;
  if (own.silent || drops_request) return std::nullopt;

  const Lid sender{network_.port(from).info.base_lid};
  std::vector<std::uint8_t> reply = reply_to(from, *at, request);
  const Duration work = std::exchange(network_.device(at->node).board.reply_delay, {});
  // The request may have taken down the link that its reply needs.
  const bool has_way_back = is_directed
                                ? network_.follow(from, route).has_value()
                                : network_.forward(*at, sender, is_smp(mad_class)).value_or(*at).node == from.node;
  if (strikes(own.lost_reply) || reply.empty() || is_dropped || !has_way_back) return std::nullopt;
  auto header = load<MadHeader>(reply);
  header.method = response_to(header.method);
  if (is_directed) header.status = header.status | status::returning;
  store(reply, 0, bytes_of(header));
  const auto jitter = (own.jitter + common_faults_.jitter).count();
  return Delivery{std::move(reply),
                  work + own.delay + common_faults_.delay +
                      static_cast<int>(hops) * (own.hop_delay + common_faults_.hop_delay) +
                      std::chrono::microseconds(random_below(static_cast<std::uint64_t>(jitter) + 1))};
}

bool Simulator::misses_request(model::NodeId id) {
  Device& device = network_.device(id);
  if (!device.is_powered) return true;
  if (!strikes(device.faults.lost_power)) return strikes(device.faults.lost_request);
  device.board.boot_pointer.reset();
  network_.restart_at(id, clock_);
  return true;
}

std::vector<std::uint8_t> Simulator::reply_to(PortRef from, PortRef at, const Mad& request) {
  Faults& own = network_.device(at.node).faults;
  std::optional<Mad> reply = request;
  if (unsigned& busy = own.busy_replies > 0 ? own.busy_replies : common_faults_.busy_replies; busy > 0) {
    --busy;
    reply->header.status = status::busy;
  } else if (request.header.mad_class == MadClass::sa) {
    return administrator_.answer(from, at, request);
  } else {
    reply = answer(at, request);
  }
  const auto bytes = reply ? bytes_of(*reply) : std::span<const std::uint8_t>();
  return {bytes.begin(), bytes.end()};
}

std::optional<Mad> Simulator::answer(PortRef at, const Mad& request) {
  const MadHeader& header = request.header;
  if (header.method != Method::get && header.method != Method::set) return std::nullopt;
  if (network_.device(at.node).unknowns.covers(request)) return std::nullopt;
  const Arrival arrival{at, header.method == Method::set, header.attribute_id, header.modifier, clock_};
  const bool is_congestion = header.mad_class == MadClass::congestion;
  if (header.base_version != 1 || header.class_version != (is_congestion ? congestion::class_version : 1)) {
    Mad reply = request;
    reply.header.status = status::bad_version;
    return reply;
  }
  if (is_congestion) {
    Mad reply = request;
    return congestion_.answer(network_.device(at.node), arrival, reply) ? std::optional(reply) : std::nullopt;
  }
  if (header.mad_class == MadClass::pma) {
    auto mad = recast<PmaMad>(request);
    mad.header.status = answer_pma(network_.device(at.node), arrival, mad.data);
    return recast<Mad>(mad);
  }
  const bool is_vendors = is_vendor_mad(header) && network_.device(at.node).board.answers_vendor_mads;
  if (is_vendors) {
    if (is_smp(header.mad_class) && !admits_smp(network_.device(at.node), arrival, request.key)) return std::nullopt;
    Mad reply = request;
    reply.header.status = answer_vendor(network_, arrival, reply);
    return reply;
  }
  if (!is_smp(header.mad_class)) return std::nullopt;
  auto smp = recast<Smp>(request);
  const auto result = answer_smp(network_, manager_, arrival, smp.m_key, smp.data);
  if (!result) return std::nullopt;
  smp.header.status = *result;
  return recast<Mad>(smp);
}

}  // namespace ibsh::sim
