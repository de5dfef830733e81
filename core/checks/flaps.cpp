#include "checks/flaps.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "checks/ber.h"
#include "readings/counters.h"
#include "readings/link_down.h"

namespace ibsh::checks {
namespace {

using readings::DownCause;
using readings::LinkDown;

constexpr double one_day = 86'400;

/// A restart zeroes the count of one end, so the lower of the two is of drops alone.
struct Drops {
  std::optional<std::uint64_t> count;
  std::optional<double> seconds;
  std::optional<double> up_seconds;

  void bound(std::uint64_t most) { count = std::min(most, count.value_or(most)); }
  void date(double most) { seconds = std::min(most, seconds.value_or(most)); }
  bool is_recent() const { return (up_seconds && *up_seconds < one_day) || (seconds && *seconds < one_day); }
};

/// The PMA's count takes part, so that clearing it retires a finding.
Drops drops_by_pma(const model::Fabric& fabric, const Options& options, const model::Link& link) {
  static const std::size_t link_downed = wire::counter_index("link_downed");
  Drops drops;
  for (const model::PortRef end : {link.a, link.b}) {
    const auto* errors = model::row_at<readings::BitErrors>(fabric, end);
    if (errors != nullptr && errors->up_seconds) drops.up_seconds = errors->up_seconds;
    const auto* now = model::row_at<readings::Counters>(fabric, end);
    const auto total = now != nullptr ? now->values[link_downed] : std::nullopt;
    if (!total) continue;
    drops.bound(total->saturated ? UINT64_MAX : total->count);
    const auto* before = earlier_row<readings::Counters>(fabric, options, end);
    if (before == nullptr || total->saturated) continue;
    const readings::CounterGrowth growth = growth_between(*before, *now);
    if (!growth.values[link_downed]) continue;
    drops.bound(growth.values[link_downed]->count);
    drops.date(growth.seconds);
  }
  return drops;
}

bool is_own_fault(std::optional<DownCause> cause) {
  return cause == DownCause::signal || cause == DownCause::link_layer || cause == DownCause::module;
}

std::optional<Severity> severity_of(const Drops& drops, bool is_fault) {
  constexpr double days_for_each = 10;
  constexpr double days_to_forget = 7;
  const std::uint64_t count = drops.count.value_or(0);
  if (count == 0 || drops.up_seconds > days_to_forget * one_day) return std::nullopt;
  // A switch does not tell when a link fell, so only the average rate is known there.
  const bool is_often = static_cast<double>(count) >= std::floor(drops.seconds.value_or(0) / one_day / days_for_each);
  if (count >= 2 && (drops.is_recent() || is_often)) return Severity::warning;
  return is_fault && (count >= 2 || drops.is_recent()) ? std::optional(Severity::info) : std::nullopt;
}

}  // namespace

bool may_flap(const model::Fabric& fabric, const Options& options, const model::Link& link) {
  const Drops drops = drops_by_pma(fabric, options, link);
  return severity_of(drops, true).has_value();
}

std::optional<Flaps> judge_flaps(const model::Fabric& fabric, const Options& options, const model::Link& link) {
  Drops drops = drops_by_pma(fabric, options, link);
  if (!severity_of(drops, true)) return std::nullopt;
  std::vector<std::pair<model::PortRef, const LinkDown*>> ends;
  for (const model::PortRef end : {link.a, link.b}) {
    const auto* row = model::row_at<LinkDown>(fabric, end);
    if (row == nullptr || !row->link_downs) continue;
    ends.emplace(is_own_fault(cause_of(*row)) ? ends.begin() : ends.end(), end, row);
    const auto* before = earlier_row<LinkDown>(fabric, options, end);
    const bool has_grown =
        before != nullptr && before->link_downs <= row->link_downs && before->seconds <= row->seconds;
    drops.bound(*row->link_downs - (has_grown ? before->link_downs.value_or(0) : 0));
    if (row->seconds) drops.date(*row->seconds);
  }
  if (ends.empty()) return std::nullopt;
  const auto [at, row] = ends.front();
  const auto cause = cause_of(*row);
  const bool is_fault = is_own_fault(cause) || cause == DownCause::peer_fault;
  // One end alone cannot tell a flap from its peer's commands.
  if (ends.size() == 1 && !is_fault) return std::nullopt;
  const std::uint64_t all = *drops.count;
  if (cause == DownCause::unplugged && all > 0) drops.count = all - 1;
  const auto severity = severity_of(drops, is_fault);
  if (!severity) return std::nullopt;
  std::string words = all == 1 ? "dropped once" : fmt::format("dropped {} times", all);
  if (drops.seconds) words += " in " + rough_time(*drops.seconds);
  if (drops.up_seconds) words += fmt::format(", and has been up for {}", rough_time(*drops.up_seconds));
  if (const std::string why = explain(*row); !why.empty()) words += "; the last time, " + why;
  return Flaps{at, *severity, std::move(words)};
}

}  // namespace ibsh::checks
