#include "checks/error_causes.h"

#include <fmt/format.h>

#include "base/text.h"

namespace ibsh::checks {
namespace {

struct DetailWords {
  std::string_view what;
  std::string_view hint;
};

constexpr std::string_view congestion_hint =
    "look for congestion with `ib top`, and for a slow link or host behind this port";
constexpr std::string_view cable_hint = "clean, reseat or replace the cable";
constexpr std::string_view flap_hint =
    "unless a node was restarted that often, the link flaps: reseat or replace the cable";
constexpr std::string_view routes_hint =
    "the switch had no way to forward them: look at the routes, and for LIDs that have gone";

/// In the order of `wire::detail_counters`.
constexpr std::array<DetailWords, wire::detail_counters.size()> detail_words{{
    {"while the link was not Active", "packets were sent here while the link was down: look at why it was"},
    {"longer than the neighbour's MTU", "a sender uses a larger MTU than this link has: see `ib get portinfo`"},
    {"too long in the switch", congestion_hint},
    {"stalled at the head of the queue", "the far end stopped taking packets: look for a hung host, or a credit loop"},
    {"damaged on this link", cable_hint},
    {"malformed", "the sender makes bad packets: look at its adapter, driver and firmware"},
    {"for want of a buffer", "the far end sends beyond its credits: compare both ends' VLs, then `ib port reset`"},
    {"to a LID without a route", routes_hint},
    {"on an SL without a VL", "the SL2VL table drops them: see `ib get sl2vl`, and the SL that the sender uses"},
    {"routed back the way they came", routes_hint},
}};

}  // namespace

std::string_view usual_hint(std::string_view counter) {
  if (counter == "link_downed") return flap_hint;
  if (counter == "rcv_remote_physical_errors")
    return "the packets were damaged earlier on: look for a link with receive errors";
  if (counter == "rcv_switch_relay_errors") return routes_hint;
  if (counter == "xmit_discards" || counter == "xmit_wait" || counter == "excessive_buffer_overruns")
    return congestion_hint;
  if (counter.ends_with("constraint_errors"))
    return "packets failed a partition check: compare `ib get pkeys` at both ends";
  if (counter.ends_with("dropped")) return "management packets came too fast: look for tools that sweep too eagerly";
  return cable_hint;
}

bool blames_cable(std::string_view hint) { return hint.starts_with(cable_hint) || hint.starts_with(flap_hint); }

ErrorCauses causes_of(std::size_t counter, const readings::ErrorDetails* before, const readings::ErrorDetails* now) {
  const std::string_view name = wire::counters()[counter].name;
  std::vector<std::pair<model::CounterValue, std::size_t>> counts;
  for (std::size_t i = 0; now != nullptr && i < wire::detail_counters.size(); ++i) {
    if (wire::detail_counters[i].total != name || !now->values[i]) continue;
    const auto earlier = before != nullptr ? before->values[i] : std::nullopt;
    const model::CounterValue count = growth_between(earlier.value_or(model::CounterValue{}), *now->values[i]).value;
    if (count.count > 0) counts.emplace_back(count, i);
  }
  if (counts.empty()) return {"", usual_hint(name)};
  std::ranges::stable_sort(counts, std::greater(), [](const auto& entry) { return entry.first.count; });
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [count, i] : counts)
    parts.push_back(fmt::format("{}{} {}", count.saturated ? "at least " : "", count.count, detail_words[i].what));
  return {fmt::format(" ({})", join(parts, ", ")), detail_words[counts.front().second].hint};
}

}  // namespace ibsh::checks
