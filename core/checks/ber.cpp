#include "checks/ber.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "readings/link_state.h"
#include "readings/module.h"

namespace ibsh::checks {
namespace {

using readings::Fec;

/// What the limits of a receiver depend on.
struct Receiver {
  std::optional<wire::Speed> speed;
  std::optional<Fec> fec;
  std::optional<bool> is_optical;
  bool is_7nm = false;
  bool ran_faster = false;  ///< for a part of the time that was counted
};

/// Quantum-2, Quantum-3, ConnectX-7, ConnectX-8 and BlueField-3 make fewer errors at the older speeds.
bool has_7nm_serdes(const model::Node& node) {
  constexpr std::array<std::uint16_t, 5> device_ids{0xd2f2, 0xd2f4, 0x1021, 0x1023, 0xa2dc};
  return std::ranges::count(device_ids, node.device_id.value_or(0)) > 0;
}

/// Whether more bits were counted than this rate carries in that time.
bool exceeds_rate(const readings::BitErrors& counted, const wire::Rate& rate) {
  constexpr double with_overhead = 1.1e9;
  const auto gbps = data_gbps(rate);
  return gbps && static_cast<double>(counted.received_bits) > *gbps * with_overhead * (counted.seconds + 1);
}

Receiver receiver_at(const model::Fabric& fabric, model::PortRef at, const readings::BitErrors& counted) {
  const wire::Rate rate = rate_of(fabric, {at, fabric.port(at).peer.value_or(at)});
  Receiver receiver{
      .speed = rate.speed, .is_7nm = has_7nm_serdes(fabric.nodes[at.node]), .ran_faster = exceeds_rate(counted, rate)};
  if (const auto* state = model::row_at<readings::LinkState>(fabric, at)) receiver.fec = state->fec;
  const auto* plugged = model::row_at<readings::Module>(fabric, at);
  if (plugged != nullptr && plugged->medium) receiver.is_optical = plugged->medium == readings::Module::Medium::optical;
  return receiver;
}

/// NVIDIA's levels for an error, by `BerKind`. It has none for XDR, and below EDR the standard's 1e-12 holds.
std::array<std::optional<double>, 3> error_levels(const Receiver& receiver, bool is_strict) {
  const auto place = receiver.speed ? rank(*receiver.speed) : std::nullopt;
  if (!place || place > rank(wire::ndr)) return {std::nullopt, 1e-11, 1e-13};
  const bool has_plr = receiver.fec ? retransmits(*receiver.fec) : !is_strict;
  // Retransmission eases the other limits, and tightens that of the symbol rate.
  const bool is_tight = receiver.fec ? has_plr : is_strict;
  const double symbol = is_tight ? 1e-14 : 1e-13;
  if (receiver.speed == wire::ndr) {
    const double on_copper = has_plr ? 1e-6 : 1e-7;
    return {receiver.is_optical.value_or(!is_strict) ? 1e-5 : on_copper, has_plr ? 1e-11 : 1e-13, symbol};
  }
  if (receiver.speed == wire::hdr) return {receiver.is_7nm ? 1e-7 : 1e-5, 1e-13, receiver.is_7nm ? symbol : 1e-13};
  if (*place + 1 < rank(wire::hdr)) return {std::nullopt, 1e-12, 1e-12};
  const Fec fec = receiver.fec.value_or(is_strict ? Fec::none : Fec::rs_528);
  if (fec == Fec::none) return {1e-13, 1e-13, 1e-13};
  return {fec == Fec::rs_528 && !receiver.is_7nm ? 1e-9 : 1e-12, 1e-13, 1e-13};
}

std::optional<double> site_limit(const Receiver& receiver, std::span<const BerRule> rules, BerKind kind) {
  const auto narrowness = [](const BerRule& rule) { return (rule.fec.empty() ? 0 : 2) + (rule.speed ? 1 : 0); };
  const BerRule* best = nullptr;
  for (const BerRule& rule : rules) {
    if (rule.kind != kind || (rule.speed && rule.speed != receiver.speed)) continue;
    if (!rule.fec.empty() && (!receiver.fec || rule.fec != lowercase(to_string(*receiver.fec)))) continue;
    if (best == nullptr || narrowness(rule) > narrowness(*best)) best = &rule;
  }
  return best != nullptr ? std::optional(best->most) : std::nullopt;
}

std::array<std::optional<double>, 3> limits_for(const Receiver& receiver, std::span<const BerRule> rules,
                                                bool is_strict) {
  constexpr double raw_level_of_pam4 = 1e-5;
  auto limits = error_levels(receiver, is_strict);
  // The raw errors of a healthy link at HDR are far above the limit of the EDR that it has fallen back to.
  if (auto& raw = limits.at(static_cast<std::size_t>(BerKind::raw)); raw && receiver.ran_faster)
    raw = raw_level_of_pam4;
  for (std::size_t kind = 0; kind < limits.size(); ++kind) {
    // A warning starts at half the level of an error.
    if (limits[kind]) *limits[kind] /= 2;
    if (const auto own = site_limit(receiver, rules, static_cast<BerKind>(kind))) limits[kind] = own;
  }
  for (const BerRule& rule : rules) {
    auto& limit = limits.at(static_cast<std::size_t>(rule.kind));
    if (is_strict && !receiver.fec && !rule.fec.empty()) limit = std::min(rule.most, limit.value_or(1));
  }
  return limits;
}

double excess_of(const BerJudgement& judged, std::size_t kind) {
  const auto& ber = judged.rates.at(kind);
  const auto& limit = judged.limits.at(kind);
  if (!ber || !limit || ber->is_bound()) return 0;
  // A few errors in a short time may be chance.
  const auto errors = static_cast<double>(ber->errors);
  const bool is_sure = errors - (2 * std::sqrt(errors)) > *limit * static_cast<double>(judged.counted.received_bits);
  return is_sure ? ber->rate / *limit : std::min(ber->rate / *limit, 1.0);
}

}  // namespace

std::optional<BerJudgement> judge_ber(const model::Fabric& fabric, const Options& options, model::PortRef at,
                                      InDoubt in_doubt) {
  const auto* now = model::row_at<readings::BitErrors>(fabric, at);
  if (now == nullptr) return std::nullopt;
  const auto* before = earlier_row<readings::BitErrors>(fabric, options, at);
  BerJudgement judged{before != nullptr ? growth_between(*before, *now) : *now};
  judged.rates = {raw_ber(judged.counted), effective_ber(judged.counted), symbol_ber(judged.counted)};
  judged.limits = limits_for(receiver_at(fabric, at, judged.counted), options.ber_rules, in_doubt == InDoubt::strict);
  for (std::size_t kind = 0; kind < judged.rates.size(); ++kind) {
    const double excess = excess_of(judged, kind);
    if (excess <= judged.excess) continue;
    judged.excess = excess;
    judged.worst = static_cast<BerKind>(kind);
  }
  if (judged.excess > 1) judged.severity = judged.excess > 2 ? Severity::error : Severity::warning;
  return judged;
}

std::string describe_excess(const BerJudgement& judged) {
  constexpr std::array<std::string_view, 3> names{"raw", "effective", "symbol"};
  std::vector<std::string> parts;
  for (std::size_t kind = names.size(); kind-- > 0;) {
    if (excess_of(judged, kind) <= 1) continue;
    parts.push_back(fmt::format("{} BER is {} (limit {})", names.at(kind), short_rate(judged.rates.at(kind)->rate),
                                short_rate(*judged.limits.at(kind))));
  }
  return fmt::format("{} over {}", join(parts, ", "), rough_time(judged.counted.seconds));
}

std::optional<std::pair<std::size_t, double>> odd_lane(const readings::BitErrors& counted) {
  constexpr double least_ratio = 10;  // the lanes of a healthy link differ by up to five times
  constexpr std::uint64_t least_errors = 100;
  std::vector<std::uint64_t> counts = counted.lane_errors;
  if (counts.size() < 2) return std::nullopt;
  const auto lane = static_cast<std::size_t>(std::ranges::max_element(counts) - counts.begin());
  const std::uint64_t most = std::exchange(counts[lane], 0);
  const double ratio = static_cast<double>(most) / std::max(1.0, static_cast<double>(std::ranges::max(counts)));
  if (most < least_errors || ratio < least_ratio) return std::nullopt;
  return std::pair(lane, ratio);
}

std::string short_rate(double rate) {
  std::string text = fmt::format("{:.1e}", rate);
  for (const auto& [longer, shorter] :
       {std::pair(".0e", "e"), std::pair("e-0", "e-"), std::pair("e+0", "e"), std::pair("e+", "e")}) {
    if (const std::size_t place = text.find(longer); place != std::string::npos)
      text.replace(place, std::string_view(longer).size(), shorter);
  }
  return text;
}

std::string rough_time(double seconds) {
  constexpr double minute = 60;
  constexpr double hour = 60 * minute;
  constexpr double day = 24 * hour;
  if (seconds < 2 * minute) return fmt::format("{:.3g} s", seconds);
  if (seconds < 2 * hour) return fmt::format("{:.0f} min", seconds / minute);
  return seconds < 2 * day ? fmt::format("{:.0f} h", seconds / hour) : fmt::format("{:.0f} days", seconds / day);
}

std::vector<LinkBer> judge_links(const model::Fabric& fabric, const Options& options) {
  std::vector<LinkBer> links;
  if (samples_of(fabric, readings::BitErrors::topic) == nullptr) return links;
  for (const model::Link& link : fabric.links()) {
    std::optional<LinkBer> worse;
    for (const model::PortRef end : {link.a, link.b}) {
      const auto judged = judge_ber(fabric, options, end);
      if (!judged || (worse && worse->excess >= judged->excess)) continue;
      const double rate = judged->rates.at(static_cast<std::size_t>(judged->worst)).value_or(readings::Ber{}).rate;
      worse = {end, judged->excess, judged->worst, rate, judged->severity};
    }
    if (worse) links.push_back(*worse);
  }
  return links;
}

}  // namespace ibsh::checks
