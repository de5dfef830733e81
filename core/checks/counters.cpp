#include <fmt/core.h>

#include <map>

#include "base/text.h"
#include "checks/family.h"
#include "checks/thresholds.h"
#include "readings/counters.h"

namespace ibsh::checks {
namespace {

using model::PortRef;

constexpr double seconds_per_hour = 3600;

/// What the next step is, by the first counter in `wire::counters()` that is too high.
std::string hint_for(std::size_t counter) {
  const std::string_view name = wire::counters()[counter].name;
  if (name == "link_downed")
    return "unless a node was restarted that often, the link flaps: reseat or replace the cable";
  if (name == "rcv_remote_physical_errors")
    return "the packets were damaged earlier on: look for a link with receive errors";
  if (name == "rcv_switch_relay_errors")
    return "the switch had no way to forward them: look at the routes, and for LIDs that have gone";
  if (name == "xmit_discards" || name == "xmit_wait" || name == "excessive_buffer_overruns")
    return "look for congestion with `ib top`, and for a slow link or host behind this port";
  if (name.ends_with("constraint_errors"))
    return "packets failed a partition check: compare `ib get pkeys` at both ends";
  if (name.ends_with("dropped")) return "management packets came too fast: look for tools that sweep too eagerly";
  return "clean, reseat or replace the cable";
}

std::string span_of_time(double seconds) {
  if (seconds < 600) return fmt::format("{:.3g} s", seconds);
  return seconds < 10 * seconds_per_hour ? fmt::format("{:.0f} min", seconds / 60)
                                         : fmt::format("{:.0f} h", seconds / seconds_per_hour);
}

/// What one end of a cable has to report.
struct Verdict {
  std::vector<std::string> high;
  std::vector<std::string> stuck;
  std::vector<std::string> reset;
  std::size_t first_high = 0;
  bool has_period = false;
};

class CounterJudge {
 public:
  CounterJudge(const model::Fabric& fabric, const Options& options) : fabric_(fabric), options_(options) {
    if (options.baseline == nullptr) return;
    for (model::NodeId id = 0; id < options.baseline->nodes.size(); ++id) {
      // Of twins, there is no telling which is which.
      if (const auto [entry, is_new] = earlier_.emplace(options.baseline->nodes[id].guid, id); !is_new)
        entry->second.reset();
    }
  }

  Verdict judge(PortRef at) const {
    Verdict verdict;
    const auto* now = model::row_at<readings::Counters>(fabric_, at);
    if (now == nullptr) return verdict;
    const readings::Counters* before = earlier(at);
    const auto growth = before != nullptr ? std::optional(growth_between(*before, *now)) : std::nullopt;
    verdict.has_period = growth.has_value();
    if (growth && growth->was_reset) verdict.reset = {"counters were reset in between, so earlier errors went unseen"};
    for (std::size_t i = 0; i < wire::counter_count; ++i) {
      if (!now->values[i] || !(options_.thresholds[i] || built_in_thresholds()[i]) || is_lossy_links(at, i)) continue;
      const std::size_t high_before = verdict.high.size();
      judge_counter(i, *now->values[i], growth && growth->values[i] ? &*growth : nullptr, verdict);
      if (high_before == 0) verdict.first_high = i;
    }
    return verdict;
  }

 private:
  const readings::Counters* earlier(PortRef at) const {
    const auto found = earlier_.find(fabric_.nodes[at.node].guid);
    if (found == earlier_.end() || !found->second || at.port > options_.baseline->nodes[*found->second].port_count())
      return nullptr;
    return model::row_at<readings::Counters>(*options_.baseline, {*found->second, at.port});
  }

  /// The receive errors where packets are lost are that same fault.
  bool is_lossy_links(PortRef at, std::size_t counter) const {
    return std::ranges::any_of(fabric_.losses, [&](const model::Loss& loss) {
      return (loss.at == at || (loss.is_whole_node && loss.at.node == at.node)) &&
             wire::counters()[counter].name == "rcv_errors" && !options_.skipped.contains("lossy_link");
    });
  }

  void judge_counter(std::size_t i, model::CounterValue total, const readings::CounterGrowth* growth,
                     Verdict& verdict) const {
    const std::string_view name = wire::counters()[i].name;
    const model::CounterValue value = growth != nullptr && !total.saturated ? *growth->values[i] : total;
    const std::string count = fmt::format("{}{}", value.saturated ? "at least " : "", value.count);
    if (total.saturated) {
      (options_.skipped.contains("counter_saturated") ? verdict.high : verdict.stuck)
          .push_back(fmt::format("{} is {}", name, count));
      return;
    }
    // Over a period, a built-in threshold is per hour, but never more than it is for a total.
    const double share = growth != nullptr ? std::clamp(growth->seconds / seconds_per_hour, 0.0, 1.0) : 1;
    const std::uint64_t most = options_.thresholds[i].value_or(
        static_cast<std::uint64_t>(share * static_cast<double>(built_in_thresholds()[i].value_or(0))));
    if (value.count <= most) return;
    if (growth == nullptr || growth->seconds <= 0) {
      verdict.high.push_back(fmt::format("{} is {}{}", name, count, options_.baseline != nullptr ? " in all" : ""));
    } else {
      verdict.high.push_back(fmt::format("{} rose by {} in {} ({:.3g}/s)", name, count, span_of_time(growth->seconds),
                                         static_cast<double>(value.count) / growth->seconds));
    }
  }

  const model::Fabric& fabric_;
  const Options& options_;
  std::map<Guid, std::optional<model::NodeId>> earlier_;
};

struct End {
  PortRef at;
  Verdict verdict;
};

/// One finding for a cable, at the first end that has something to say.
std::optional<Finding> merge(const model::Fabric& fabric, std::span<const End> ends,
                             std::vector<std::string> Verdict::*list) {
  std::optional<Finding> finding;
  for (const auto& [at, verdict] : ends) {
    if ((verdict.*list).empty()) continue;
    const std::string text = join(verdict.*list, ", ");
    if (finding) {
      finding->message += fmt::format("; at {}, {}", fabric.label(at), text);
    } else {
      const std::string next = verdict.has_period ? "" : ". `ib check -interval 60` shows whether they still rise";
      finding = at_cable(fabric, at, Severity::warning, "port_errors", text, hint_for(verdict.first_high) + next);
    }
  }
  return finding;
}

}  // namespace

void check_counters(const model::Fabric& fabric, const Options& options, Findings& out) {
  const CounterJudge judge(fabric, options);
  Findings stuck;
  Findings resets;
  std::set<PortRef> done;
  for (const model::NodeId id : fabric.nodes_in_order()) {
    for (const PortNumber number : fabric.nodes[id].linked_ports()) {
      const PortRef at{id, number};
      if (done.contains(at)) continue;
      std::vector<End> ends{{at, judge.judge(at)}};
      const auto& peer = fabric.port(at).peer;
      if (peer && peer != at && done.insert(*peer).second) ends.push_back({*peer, judge.judge(*peer)});
      if (auto found = merge(fabric, ends, &Verdict::high)) out.push_back(std::move(*found));
      if (const auto found = merge(fabric, ends, &Verdict::stuck)) {
        stuck.push_back(
            {Severity::warning, "counter_saturated", found->at, found->peer, found->message,
             "a counter at its maximum hides new errors: use `ib counters NODE/PORT -clear`, and check again"});
      }
      if (const auto found = merge(fabric, ends, &Verdict::reset)) {
        resets.push_back({Severity::info, "counter_reset", found->at, found->peer, found->message,
                          "a node was restarted, or somebody cleared them"});
      }
    }
  }
  std::ranges::move(stuck, std::back_inserter(out));
  add_folded(fabric, std::move(resets), "link", out);
}

}  // namespace ibsh::checks
