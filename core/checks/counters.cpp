#include <fmt/format.h>

#include "base/text.h"
#include "checks/ber.h"
#include "checks/error_causes.h"
#include "checks/restarts.h"
#include "checks/thresholds.h"
#include "readings/uptime.h"

namespace ibsh::checks {
namespace {

using model::PortRef;
using readings::CounterGrowth;

/// What one end of a cable has to report.
struct Verdict {
  std::vector<std::string> high;
  std::vector<std::string> slow;  ///< above the threshold for a total, but over so long a time that it may be nothing
  std::vector<std::string> stuck;
  std::vector<std::string> reset;
  std::string_view hint;  ///< for the first counter that is high
  bool has_period = false;
};

class CounterJudge {
 public:
  CounterJudge(const model::Fabric& fabric, const Options& options, const Period& period)
      : fabric_(fabric), options_(options), period_(period) {}

  Verdict judge(PortRef at) const {
    Verdict verdict;
    const auto* now = model::row_at<readings::Counters>(fabric_, at);
    if (now == nullptr) return verdict;
    const auto growth = period_.growth_at(at);
    verdict.has_period = growth.has_value();
    if (growth && growth->was_reset && !period_.saw_restart_at(at))
      verdict.reset = {"counters were reset in between, so earlier errors went unseen"};
    for (std::size_t i = 0; i < wire::counter_count; ++i) {
      const auto total = now->values[i];
      if (!total || total->count == 0 || !(options_.thresholds[i] || built_in_thresholds()[i]) || is_lossy_links(at, i))
        continue;
      if (total->saturated) {
        add(at, i, fmt::format("is at least {}", total->count), false, verdict,
            options_.skipped.contains("counter_saturated") ? verdict.high : verdict.stuck);
      } else if (growth && growth->values[i]) {
        judge_growth(at, i, *growth, verdict);
      } else {
        judge_total(at, i, total->count, verdict);
      }
    }
    return verdict;
  }

 private:
  /// The receive errors where packets are lost are that same fault.
  bool is_lossy_links(PortRef at, std::size_t counter) const {
    return std::ranges::any_of(fabric_.losses, [&](const model::Loss& loss) {
      return (loss.at == at || (loss.is_whole_node && loss.at.node == at.node)) &&
             wire::counters()[counter].name == "rcv_errors" && !options_.skipped.contains("lossy_link");
    });
  }

  void add(PortRef at, std::size_t i, const std::string& text, bool is_growth, Verdict& verdict,
           std::vector<std::string>& list) const {
    using readings::ErrorDetails;
    const ErrorCauses causes =
        causes_of(i, is_growth ? period_.earlier<ErrorDetails>(at) : nullptr, model::row_at<ErrorDetails>(fabric_, at));
    if (&list == &verdict.high && list.empty()) verdict.hint = causes.hint;
    list.push_back(fmt::format("{} {}{}", wire::counters()[i].name, text, causes.text));
  }

  void judge_growth(PortRef at, std::size_t i, const CounterGrowth& growth, Verdict& verdict) const {
    const std::string_view name = wire::counters()[i].name;
    const model::CounterValue value = *growth.values[i];
    const std::uint64_t most_in_all = built_in_thresholds()[i].value_or(0);
    std::uint64_t most = most_in_period(i, growth.seconds);
    if (period_.saw_restart_at(at)) {
      if (name == "xmit_discards" && !options_.thresholds[i]) return;
      most = name == "link_downed" ? most + drops_in_restart : std::max(most, most_in_all);
    }
    most = options_.thresholds[i].value_or(most);
    if (value.count <= options_.thresholds[i].value_or(std::min(most, most_in_all))) return;
    std::string text = fmt::format("rose by {}{}", value.saturated ? "at least " : "", value.count);
    if (growth.seconds > 0) {
      text += fmt::format(" in {} ({:.3g}/s)", rough_time(growth.seconds),
                          static_cast<double>(value.count) / growth.seconds);
    }
    add(at, i, text, true, verdict, value.count > most ? verdict.high : verdict.slow);
  }

  /// Drops that the far end has not counted came before it last started, and are most likely its restarts.
  bool has_fallen_with_peer(PortRef at, std::size_t i, const readings::Uptime& own) const {
    const auto& peer = fabric_.port(at).peer;
    if (!peer || wire::counters()[i].name != "link_downed") return false;
    const auto* uptime = model::row_at<readings::Uptime>(fabric_, {peer->node});
    const auto* counters = model::row_at<readings::Counters>(fabric_, *peer);
    return uptime != nullptr && uptime->seconds + 60.0 < own.seconds && counters != nullptr && counters->values[i] &&
           counters->values[i]->count <= drops_in_restart;
  }

  void judge_total(PortRef at, std::size_t i, std::uint64_t count, Verdict& verdict) const {
    const std::uint64_t most_in_all = options_.thresholds[i].value_or(built_in_thresholds()[i].value_or(0));
    const auto* uptime =
        is_routine(i) && !options_.thresholds[i] ? model::row_at<readings::Uptime>(fabric_, {at.node}) : nullptr;
    const bool is_high = uptime == nullptr
                             ? count > most_in_all
                             : count > most_since_start(i, uptime->seconds) && !has_fallen_with_peer(at, i, *uptime);
    if (!is_high && count <= most_in_all) return;
    std::string text = fmt::format("is {}", count);
    if (uptime != nullptr) {
      text += fmt::format(" in the {} since it started", rough_time(uptime->seconds));
    } else if (options_.baseline != nullptr) {
      text += " in all";
    }
    add(at, i, text, false, verdict, is_high ? verdict.high : verdict.slow);
  }

  const model::Fabric& fabric_;
  const Options& options_;
  const Period& period_;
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
      const char* next = verdict.has_period ? "" : ". `ib check -interval 60` shows whether they still rise";
      finding = at_cable(fabric, at, Severity::warning, "port_errors", text, std::string(verdict.hint) + next);
    }
  }
  return finding;
}

}  // namespace

void check_counters(const model::Fabric& fabric, const Options& options, Findings& out) {
  const Period period(fabric, options);
  period.report_restarts(out);
  const CounterJudge judge(fabric, options, period);
  Findings slow;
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
      if (auto high = merge(fabric, ends, &Verdict::high)) {
        out.push_back(std::move(*high));
      } else if (const auto found = merge(fabric, ends, &Verdict::slow)) {
        slow.push_back({Severity::info, "port_errors", found->at, found->peer, found->message,
                        "spread over that time it is harmless, but it may be recent: `ib check -interval 60` shows "
                        "whether it still rises"});
      }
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
  add_folded(fabric, std::move(slow), "link", out);
  add_folded(fabric, std::move(resets), "link", out);
}

}  // namespace ibsh::checks
