#include "report/traffic.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "model/pairing.h"
#include "readings/counters.h"
#include "report/wording.h"

namespace ibsh::report {
namespace {

using model::Fabric;
using model::PortRef;
using wire::Counter;

struct PortRates {
  std::array<std::optional<double>, wire::counter_count> values;
  double errors = 0;
  bool has_all_errors = false;
  bool is_wait_saturated = false;
};

PortRates port_rates(const Fabric& before, const Fabric& after, PortRef at, std::vector<std::string>& notes) {
  const auto* first = model::row_at<readings::Counters>(before, at);
  const auto* second = model::row_at<readings::Counters>(after, at);
  const auto growth =
      first != nullptr && second != nullptr ? growth_between(*first, *second) : readings::CounterGrowth{};
  // After a reset, even a counter that has not fallen may have started again.
  if (growth.seconds <= 0 || growth.was_reset) {
    notes.push_back(fmt::format("{} {}", after.label(at), growth.was_reset ? "was reset" : "is unread"));
    return {};
  }
  PortRates rates{.has_all_errors = true};
  for (std::size_t i = 0; i < wire::counter_count; ++i) {
    const Counter& counter = wire::counters()[i];
    const auto value = growth.values[i];
    const bool is_stuck = value && value->saturated;
    if (value && !is_stuck) rates.values[i] = static_cast<double>(value->count) / growth.seconds;
    const bool is_error = counter.kind == Counter::Kind::error;
    const bool is_shown = is_error || counter.kind == Counter::Kind::data || counter.kind == Counter::Kind::wait;
    if (is_shown && is_stuck) notes.push_back(fmt::format("{} saturated at {}", counter.name, after.label(at)));
    rates.is_wait_saturated |= is_stuck && counter.kind == Counter::Kind::wait;
    if (!is_error) continue;
    if (rates.values[i] > 0.0) notes.push_back(fmt::format("{} at {}", counter.name, after.label(at)));
    rates.errors += rates.values[i].value_or(0);
    rates.has_all_errors &= rates.values[i] || (!value && counter.needs != 0);
  }
  return rates;
}

LinkRates rates_at(const Fabric& before, const Fabric& after, PortRef at) {
  static const std::size_t xmit = wire::counter_index("xmit_bytes");
  static const std::size_t rcv = wire::counter_index("rcv_bytes");
  static const std::size_t wait = wire::counter_index("xmit_wait");
  LinkRates link{at, after.port(at).peer};
  const PortRates near = port_rates(before, after, at, link.notes);
  const PortRates far = link.peer ? port_rates(before, after, *link.peer, link.notes) : PortRates{};
  if (!link.peer) link.notes.emplace_back("the other end is unread");
  // What one end sends, the other receives.
  link.xmit_bytes = near.values[xmit] ? near.values[xmit] : far.values[rcv];
  link.rcv_bytes = near.values[rcv] ? near.values[rcv] : far.values[xmit];
  const auto capacity = bytes_per_second(link.peer ? rate_of(after, {at, *link.peer}) : after.port(at).rate);
  if (capacity && link.xmit_bytes && link.rcv_bytes)
    link.utilization = 100 * std::max(*link.xmit_bytes, *link.rcv_bytes) / *capacity;
  link.xmit_wait = near.values[wait];
  link.peer_xmit_wait = far.values[wait];
  link.is_wait_saturated = near.is_wait_saturated || far.is_wait_saturated;
  if (near.errors + far.errors > 0 || (near.has_all_errors && far.has_all_errors))
    link.errors = near.errors + far.errors;
  return link;
}

/// What is unknown may be bad, so it ranks just above zero.
double badness(const LinkRates& link, Measure measure) {
  constexpr double unknown = 1e-9;
  if (measure == Measure::errors) return link.errors.value_or(unknown);
  // Some devices never count waits, so that alone is no reason to list a link.
  if (measure == Measure::congestion) {
    return std::max(std::max(link.xmit_wait, link.peer_xmit_wait).value_or(link.notes.empty() ? 0 : unknown),
                    link.is_wait_saturated ? unknown : 0);
  }
  return std::max(link.xmit_bytes.value_or(unknown), link.rcv_bytes.value_or(unknown));
}

std::vector<std::size_t> ranking(const std::vector<LinkRates>& links, Measure measure) {
  std::vector<std::size_t> order(links.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return badness(links[i], measure); });
  if (measure != Measure::congestion) return order;
  // Links whose waits are stuck take every other place: they must neither be hidden, nor hide all that was measured.
  std::array<std::vector<std::size_t>, 2> kinds;
  std::vector<std::size_t> idle;
  for (const std::size_t i : order)
    (badness(links[i], measure) > 0 ? kinds[links[i].is_wait_saturated ? 1 : 0] : idle).push_back(i);
  order.clear();
  for (std::size_t place = 0; place < std::max(kinds[0].size(), kinds[1].size()); ++place) {
    for (const auto& kind : kinds) {
      if (place < kind.size()) order.push_back(kind[place]);
    }
  }
  order.insert(order.end(), idle.begin(), idle.end());
  return order;
}

std::vector<std::size_t> mixed_ranking(const std::vector<LinkRates>& links, std::size_t count) {
  constexpr std::array measures{Measure::errors, Measure::congestion, Measure::traffic};
  std::array<std::vector<std::size_t>, measures.size()> rankings;
  std::array<std::vector<std::size_t>, measures.size() + 1> shares;
  std::ranges::transform(measures, rankings.begin(), [&](Measure measure) { return ranking(links, measure); });
  std::set<std::size_t> taken;
  const auto offer = [&](std::size_t link, std::size_t share) {
    if (taken.size() < count && taken.insert(link).second) shares[share].push_back(link);
  };
  for (std::size_t place = 0; place < links.size(); ++place) {
    for (std::size_t m = 0; m < measures.size(); ++m) {
      if (badness(links[rankings[m][place]], measures[m]) > 0) offer(rankings[m][place], m);
    }
  }
  for (std::size_t idle = 0; idle < links.size(); ++idle) offer(idle, measures.size());
  std::vector<std::size_t> order;
  for (const auto& share : shares) order.insert(order.end(), share.begin(), share.end());
  return order;
}

}  // namespace

std::vector<LinkRates> link_rates(const Fabric& before, const Fabric& after) {
  std::vector<LinkRates> links;
  for (const model::Link& link : after.links()) links.push_back(rates_at(before, after, link.a));
  for (const PortRef at : open_ends(after)) links.push_back(rates_at(before, after, at));
  return links;
}

std::vector<LinkRates> top_links(const std::vector<LinkRates>& links, Measure measure, std::size_t count) {
  std::vector<LinkRates> top;
  for (const std::size_t i : measure == Measure::all ? mixed_ranking(links, count) : ranking(links, measure)) {
    if (top.size() < count) top.push_back(links[i]);
  }
  return top;
}

}  // namespace ibsh::report
