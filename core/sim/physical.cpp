#include "sim/physical.h"

#include <cmath>

#include "sim/device.h"

namespace ibsh::sim {
namespace {

using namespace wire;
using readings::BitErrors;
using readings::DownReason;
using readings::Fec;
using readings::LinkDown;

/// A code of Reed and Solomon.
struct FecCode {
  double bits;
  unsigned correctable;
};

std::optional<FecCode> code_of(Fec fec) {
  if (fec == Fec::rs_544 || fec == Fec::rs_544_plr) return FecCode{5440, 15};
  if (fec == Fec::rs_528) return FecCode{5280, 7};
  if (fec == Fec::rs_271 || fec == Fec::rs_271_plr || fec == Fec::rs_272_plr) return FecCode{2720, 7};
  return std::nullopt;
}

/// The share of codewords with this many errors, if errors come at random.
double share_with(unsigned errors, double mean) {
  double share = std::exp(-mean);
  for (unsigned count = 1; count <= errors; ++count) share *= mean / count;
  return share;
}

double left_by_fec(double raw, Fec fec) {
  const auto code = code_of(fec);
  if (!code || raw * code->bits > 2 * code->correctable) return raw;
  double left = 0;
  for (unsigned errors = code->correctable + 1; errors < 100; ++errors)
    left += errors * share_with(errors, raw * code->bits) / code->bits;
  return std::min(left, raw);
}

Speed speed_at(const Device& device, PortNumber port) {
  return active_speed(device.ports[port].info, device.ports[device.end_port(port)].info);
}

double bits_per_second(const Device& device, PortNumber port) {
  const PortInfo& info = device.ports[port].info;
  if (!has_link(info)) return 0;
  const Speed speed = speed_at(device, port);
  // With the overhead of FEC or of the line code.
  const double overhead = rank(speed) >= rank(hdr) ? 544.0 / 512 : 66.0 / 64;
  return data_gbps({Width{info.link_width_active}, speed}).value_or(0) * overhead * 1e9;
}

/// From 0 to 1, and always the same for one lane.
double quirk_of(const Device& device, PortNumber port, std::size_t lane) {
  std::uint64_t mixed = (device.node_info.node_guid.value() * 4099) + (std::uint64_t{port} * 16) + lane;
  for (int round = 0; round < 2; ++round) mixed = (mixed ^ mixed >> 29U) * 0x9e3779b97f4a7c15U;
  return static_cast<double>(mixed >> 48U) / 65536;
}

/// Lanes are never quite alike.
std::array<double, 8> spread(const Device& device, PortNumber port, double raw) {
  std::array<double, 8> lanes{};
  for (std::size_t lane = 0; lane < lane_count(device, port); ++lane) lanes[lane] = 1 + quirk_of(device, port, lane);
  const double sum = std::accumulate(lanes.begin(), lanes.end(), 0.0);
  for (double& lane : lanes) lane *= raw / sum;
  return lanes;
}

/// PAM4 always has raw errors, which FEC corrects.
ErrorRates healthy_rates(const Device& device, PortNumber port) {
  if (rank(speed_at(device, port)) < rank(hdr)) return {};
  return {spread(device, port, 2e-10 * std::pow(100, quirk_of(device, port, 8)))};
}

ErrorRates rates_in(const BitErrors& saved) {
  const auto rate = [&](std::uint64_t errors) {
    return static_cast<double>(errors) / static_cast<double>(std::max({saved.received_bits, errors, std::uint64_t{1}}));
  };
  ErrorRates rates{.effective = rate(saved.effective_errors.value_or(0)),
                   .symbol = rate(saved.symbol_errors.value_or(0))};
  for (std::size_t lane = 0; lane < std::min(saved.lane_errors.size(), rates.lanes.size()); ++lane)
    rates.lanes[lane] = rate(saved.lane_errors[lane]);
  return rates;
}

BitErrors no_errors() { return {0, 0, 0, 0, std::vector<std::uint64_t>(8)}; }
LinkDown never_down() { return {0, 0, 0.0, DownReason::none, DownReason::none}; }

/// A counter sticks at all ones.
void count_up(std::uint64_t& counter, double more) {
  const std::uint64_t room = all_ones(64) - counter;
  counter += more >= static_cast<double>(room) ? room : static_cast<std::uint64_t>(std::round(more));
}

void receive(BitErrors& row, const ErrorRates& rates, double bits, double seconds) {
  row.seconds += seconds;
  count_up(row.received_bits, bits);
  if (row.effective_errors) count_up(*row.effective_errors, rates.effective * bits);
  if (row.symbol_errors) count_up(*row.symbol_errors, rates.symbol * bits);
  for (std::size_t lane = 0; lane < std::min(row.lane_errors.size(), rates.lanes.size()); ++lane) {
    count_up(row.lane_errors[lane], rates.lanes[lane] * bits);
    if (row.raw_errors) count_up(*row.raw_errors, rates.lanes[lane] * bits);
  }
}

PortPhysics first_physics(const Device& device, PortNumber port) {
  const PhysicalLayer& layer = device.board.environment.physical;
  if (!layer.is_twin()) {
    PortPhysics physics{device.board.booted_at, no_errors(), never_down()};
    physics.errors->up_seconds = 0;
    return physics;
  }
  PortPhysics physics{.is_planted = true};
  if (const auto* downs = layer.saved<LinkDown>(port)) physics.downs = *downs;
  if (const auto* errors = layer.saved<BitErrors>(port)) {
    physics.errors = *errors;
    physics.rates = rates_in(*errors);
  }
  return physics;
}

/// The reasons of the end at which it began, and of the other.
std::pair<DownReason, DownReason> reasons_for(Drop why) {
  using enum DownReason;
  switch (why) {
    case Drop::disabled: return {in_band_command, peer_disabled};
    case Drop::signal: return {fec_sync_lost, remote_fault};
    case Drop::unplugged: return {unplugged, unplugged};
    case Drop::restart: return {none, peer_reset};
    default: return {in_band_command, peer_training};
  }
}

}  // namespace

std::size_t lane_count(const Device& device, PortNumber port) {
  const auto place = rank(Width{device.ports[port].info.link_width_active});
  return std::size_t{1} << std::min<std::size_t>(place.value_or(2), 3);
}

Fec fec_at(const Device& device, PortNumber port) {
  const auto* saved = device.board.environment.physical.saved<readings::LinkState>(port);
  if (saved != nullptr && saved->fec) return *saved->fec;
  const Speed speed = speed_at(device, port);
  if (speed == hdr) return Fec::rs_544_plr;
  if (rank(speed) > rank(hdr)) return Fec::rs_272_plr;
  return rank(speed).value_or(0) + 1 == rank(hdr) ? Fec::rs_528 : Fec::none;
}

PortPhysics physics_at(const Device& device, PortNumber port, transport::Time now) {
  const auto& kept = device.board.environment.physical.ports;
  const auto found = kept.find(port);
  PortPhysics physics = found != kept.end() ? found->second : first_physics(device, port);
  if (!physics.is_planted) physics.rates = healthy_rates(device, port);
  const double seconds = std::chrono::duration<double>(now - std::exchange(physics.settled_at, now)).count();
  if (physics.downs && physics.downs->seconds) *physics.downs->seconds += seconds;
  if (!physics.errors) return physics;
  receive(*physics.errors, physics.rates, seconds * bits_per_second(device, port), seconds);
  if (physics.errors->up_seconds && has_link(device.ports[port].info)) *physics.errors->up_seconds += seconds;
  return physics;
}

std::optional<readings::FecHistogram> histogram_at(const Device& device, PortNumber port, transport::Time now) {
  const PhysicalLayer& layer = device.board.environment.physical;
  if (!has_link(device.ports[port].info)) return std::nullopt;
  if (layer.is_twin() && !layer.ports.contains(port)) {
    const auto* saved = layer.saved<readings::FecHistogram>(port);
    return saved != nullptr ? std::optional(*saved) : std::nullopt;
  }
  const auto code = code_of(fec_at(device, port));
  const auto errors = physics_at(device, port, now).errors;
  if (!code || !errors) return std::nullopt;
  const double codewords = static_cast<double>(errors->received_bits) / code->bits;
  const double mean = static_cast<double>(errors->raw_errors.value_or(0)) / std::max(codewords, 1.0);
  const double uncorrected = static_cast<double>(errors->effective_errors.value_or(0)) / (code->correctable + 1);
  readings::FecHistogram histogram{.most_correctable = static_cast<std::uint8_t>(code->correctable)};
  for (unsigned bad = 0; bad <= code->correctable; ++bad) {
    // What FEC cannot correct comes in bursts, and shorter bursts are more common.
    const double bursts = bad == 0 ? 0 : uncorrected * (code->correctable + 1 - bad);
    count_up(histogram.codewords.emplace_back(), (codewords * share_with(bad, mean)) + bursts);
  }
  return histogram;
}

PortPhysics& settle(Device& device, PortNumber port, transport::Time now) {
  PortPhysics physics = physics_at(device, port, now);
  return device.board.environment.physical.ports[port] = std::move(physics);
}

void clear_errors(Device& device, PortNumber port, transport::Time now) {
  std::optional<BitErrors>& errors = settle(device, port, now).errors;
  const auto up_seconds = errors ? errors->up_seconds : std::nullopt;
  errors.emplace(no_errors()).up_seconds = up_seconds;
}

void plant_errors(Device& device, PortNumber port, const PlantedErrors& errors, transport::Time now) {
  constexpr double longest = 3 * 3600;
  PortPhysics& physics = settle(device, port, now);
  // Less than before, so that whoever compares two readings sees that the counters were cleared.
  const double seconds = std::clamp(physics.errors ? std::floor(0.9 * physics.errors->seconds) : longest, 1.0, longest);
  const Fec fec = fec_at(device, port);
  physics.is_planted = true;
  physics.rates = {spread(device, port, errors.raw), errors.effective.value_or(left_by_fec(errors.raw, fec))};
  if (errors.lane) {
    physics.rates.lanes = healthy_rates(device, port).lanes;
    physics.rates.lanes.at(*errors.lane) = errors.raw;
  }
  physics.rates.symbol = retransmits(fec) ? 0 : physics.rates.effective;
  clear_errors(device, port, now);
  receive(*physics.errors, physics.rates, seconds * bits_per_second(device, port), seconds);
}

void note_retraining(Device& device, PortNumber port, Drop why, bool is_the_cause, transport::Time now) {
  PortPhysics& physics = settle(device, port, now);
  if (physics.errors) physics.errors->up_seconds = 0;
  // A command has changed the physical state already.
  if (state_of(device.ports[port].info) == PortState::down) return;
  LinkDown& downs = physics.downs ? *physics.downs : physics.downs.emplace(never_down());
  std::tie(downs.reason, downs.peer_reason) = reasons_for(why);
  if (!is_the_cause) std::swap(downs.reason, downs.peer_reason);
  if (downs.reason != DownReason::in_band_command) downs.link_downs = downs.link_downs.value_or(0) + 1;
  downs.recoveries = 0;
}

void note_restart(Device& device, PortNumber port, transport::Time now) {
  clear_errors(device, port, now);
  settle(device, port, now).downs = never_down();
}

void note_new_cable(Device& device, PortNumber port, transport::Time now) {
  PortPhysics& physics = settle(device, port, now);
  physics = {now, physics.errors, physics.downs, {}, false, physics.cable_swaps + 1};
}

}  // namespace ibsh::sim
