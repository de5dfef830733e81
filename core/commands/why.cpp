#include "commands/why.h"

#include "base/text.h"
#include "checks/family.h"
#include "collect/settings.h"
#include "commands/journey.h"
#include "model/lid_owners.h"
#include "model/traits.h"

namespace ibsh::commands {
namespace {

using model::Fabric;
using model::PortRef;
using model::Topic;
using routing::Fate;
using routing::Path;

/// Worst first.
enum class Verdict : std::uint8_t { broken, unknown, degraded, ok };

std::string to_string(Verdict verdict) {
  constexpr std::array names{"broken", "unknown", "degraded", "ok"};
  return names[static_cast<std::size_t>(verdict)];
}

struct Reason {
  Verdict verdict;
  std::string code;
  std::string message;
};

std::vector<Lid> lids_of(const model::Port& port) {
  std::vector<Lid> lids;
  if (!port.lid) return lids;
  const auto [first, last] = model::lid_range(*port.lid, port.lmc);
  for (Lid lid = first; lid <= last; ++lid.value) lids.push_back(lid);
  return lids;
}

/// What a link carries, in Mb/s; none for a rate without a name.
std::optional<unsigned> bandwidth(const wire::Rate& rate) {
  constexpr std::array<unsigned, wire::widths.size()> lanes{1, 2, 4, 8, 12};
  constexpr std::array<unsigned, wire::speeds.size()> per_lane{2000,  4000,  8000,   10000, 13636,
                                                               25000, 50000, 100000, 200000};
  if (!rate.width || !rate.speed || !rank(*rate.width) || !rank(*rate.speed)) return std::nullopt;
  return lanes[*rank(*rate.width)] * per_lane[*rank(*rate.speed)];
}

class Inquiry {
 public:
  Inquiry(Session& session, const Arguments& arguments)
      : fabric_(routed_fabric(session, arguments, {Topic::managers})),
        ends_{end_for(fabric_, arguments.words[0]).at, end_for(fabric_, arguments.words[1]).at} {
    std::vector<Lid> lids = lids_of(fabric_.port(ends_[0]));
    std::ranges::copy(lids_of(fabric_.port(ends_[1])), std::back_inserter(lids));
    read_entries(session, arguments, fabric_, lids);
    there_ = follow(ends_[0], ends_[1]);
    back_ = follow(ends_[1], ends_[0]);
    ports_ = ports_on(fabric_, paths_);
    read_counters_at(session, arguments, fabric_, ports_);
    ports_.insert(ends_.begin(), ends_.end());
    if (!arguments.has(from_option.name))
      collect::read_p_keys_at(session.engine(), session.settings(), fabric_, with_filters());
    judge_partitions();
    judge_links();
    for (const Problem& gap : gaps_at(fabric_, ports_))
      reasons_.push_back({Verdict::unknown, "incomplete", gap.describe()});
    std::ranges::stable_sort(reasons_, {}, &Reason::verdict);
  }

  Result result() const {
    const Verdict verdict = reasons_.empty() ? Verdict::ok : reasons_.front().verdict;
    List findings;
    for (const Reason& reason : reasons_)
      findings.emplace_back(
          Record{{"effect", to_string(reason.verdict)}, {"code", reason.code}, {"message", reason.message}});
    const auto narrowest = narrowest_link();
    Result result{Record{
        {"verdict", to_string(verdict)},
        {"reason",
         reasons_.empty() ? "the routes arrive both ways, and nothing on them is at fault" : reasons_.front().message},
        {"from", end_label(fabric_, ends_[0])},
        {"to", end_label(fabric_, ends_[1])},
        {"there", there_},
        {"back", back_},
        {"rate", narrowest ? Value(model::rate_text(rate_of(fabric_, *narrowest))) : Value()},
        {"narrowest", narrowest ? Value(fabric_.label(narrowest->a) + " - " + fabric_.label(narrowest->b)) : Value()},
        {"mtu", mtu()},
        {"partitions", partitions_},
        {"findings", std::move(findings)}}};
    result.has_findings = verdict != Verdict::ok;
    result.footer = "These are the static routes. Adaptive routing, where switches use it, can take other paths.";
    return result;
  }

 private:
  /// Follows the route to each of `to`'s LIDs, and returns the first in words.
  Value follow(PortRef from, PortRef to) {
    const std::vector<Lid> lids = lids_of(fabric_.port(to));
    if (lids.empty()) {
      const bool is_known = fabric_.port(to).info.has_value();
      reasons_.push_back(
          {is_known ? Verdict::broken : Verdict::unknown, "no_lid",
           end_label(fabric_, to) + (is_known ? " has no LID: has an SM reached it?" : "'s LID is unknown")});
      return {};
    }
    std::vector<Path> paths;
    paths.reserve(lids.size());
    for (const Lid lid : lids) paths.push_back(routing::trace_unicast(fabric_, from, to, lid));
    for (const Path& path : paths) {
      if (path.fate == Fate::delivered) continue;
      // Most traffic goes to the base LID.
      const Verdict failure = paths.front().fate == Fate::delivered ? Verdict::degraded : Verdict::broken;
      reasons_.push_back(
          {path.fate == Fate::unknown ? Verdict::unknown : failure,
           path.fate == Fate::unknown ? "incomplete" : to_string(path.fate),
           fmt::format("from {} to {}, {}", end_label(fabric_, from), end_label(fabric_, to), path.why)});
      break;
    }
    std::string text = fabric_.nodes[from.node].is_switch() ? "" : fabric_.label(from) + " > ";
    for (const routing::Hop& hop : paths.front().hops) {
      if (hop.out_port != 0) text += end_label(fabric_, {hop.node, hop.out_port.value_or(0)}) + " > ";
    }
    text += paths.front().fate == Fate::delivered ? end_label(fabric_, to)
                                                  : fmt::format("({})", to_string(paths.front().fate));
    std::ranges::move(paths, std::back_inserter(paths_));
    return text;
  }

  /// The two ends, and the switch ports that may filter their packets.
  std::vector<PortRef> with_filters() const {
    std::vector<PortRef> ports(ends_.begin(), ends_.end());
    for (const PortRef end : ends_) {
      if (fabric_.port(end).peer) ports.push_back(*fabric_.port(end).peer);
    }
    return ports;
  }

  void judge_partitions() {
    constexpr unsigned full_member = 0x8000;
    const auto& keys = fabric_.port(ends_[0]).p_keys;
    const auto& others = fabric_.port(ends_[1]).p_keys;
    if (!keys || !others) {
      reasons_.push_back({Verdict::unknown, "incomplete", "their partitions are unknown"});
      return;
    }
    std::set<unsigned> usable;
    std::string obstacle = "they have no partition in common";
    for (const unsigned key : *keys) {
      const unsigned partition = key & ~full_member;
      const auto is_in_it = [&](unsigned other) { return partition != 0 && (other & ~full_member) == partition; };
      for (const unsigned other : *others) {
        if (!is_in_it(other)) continue;
        const std::vector<PortRef> ports = with_filters();
        const auto filter = std::ranges::find_if(ports, [&](PortRef at) {
          return fabric_.port(at).p_keys && std::ranges::none_of(*fabric_.port(at).p_keys, is_in_it);
        });
        if (((key | other) & full_member) == 0) {
          obstacle = fmt::format("both are limited members of partition {:#06x}, and those cannot talk to each other",
                                 partition);
        } else if (filter != ports.end()) {
          obstacle = fmt::format("{} filters out their partition {:#06x}", fabric_.label(*filter), partition);
        } else {
          usable.insert(partition);
        }
      }
    }
    List names;
    for (const unsigned partition : usable) names.emplace_back(fmt::format("{:#06x}", partition));
    partitions_ = std::move(names);
    if (usable.empty()) reasons_.push_back({Verdict::broken, "pkey", obstacle});
  }

  /// What `ib check` would say of the ports on the way.
  void judge_links() {
    for (model::NodeId id = 0; id < fabric_.nodes.size(); ++id) {
      for (std::size_t number = 0; number < fabric_.nodes[id].ports.size(); ++number) {
        if (!ports_.contains({id, static_cast<PortNumber>(number)})) fabric_.nodes[id].ports[number].counters.reset();
      }
    }
    checks::Findings findings;
    for (const auto check : {checks::check_addresses, checks::check_mtus, checks::check_rates, checks::check_counters})
      check(fabric_, {}, findings);
    const auto is_on_the_way = [&](const std::optional<checks::Place>& place) {
      return place && ports_.contains({place->node, place->port.value_or(0)});
    };
    for (const checks::Finding& finding : findings) {
      if (finding.severity == checks::Severity::info || !(is_on_the_way(finding.at) || is_on_the_way(finding.peer)))
        continue;
      reasons_.push_back({finding.code.starts_with("duplicate") ? Verdict::broken : Verdict::degraded, finding.code,
                          label(fabric_, *finding.at) + ": " + finding.message});
    }
    if (checks::lacks_sm(fabric_))
      reasons_.push_back(
          {Verdict::degraded, "no_sm", "no master SM answers, so new connections cannot look up their path"});
    std::vector<std::string> unread;
    for (const PortRef at : ports_) {
      if (at.port != 0 && !fabric_.port(at).counters) unread.push_back(fabric_.label(at));
    }
    std::ranges::sort(unread);
    if (!unread.empty())
      reasons_.push_back({Verdict::unknown, "incomplete", "the counters are unknown at " + checks::some_of(unread)});
  }

  std::optional<model::Link> narrowest_link() const {
    std::optional<model::Link> narrowest;
    for (const Path& path : paths_) {
      for (const model::Link& link : links_of(fabric_, path)) {
        const auto here = bandwidth(rate_of(fabric_, link));
        if (!here) return std::nullopt;
        if (!narrowest || here < bandwidth(rate_of(fabric_, *narrowest))) narrowest = link;
      }
    }
    return narrowest;
  }

  std::optional<unsigned> mtu() const {
    std::optional<unsigned> least;
    for (const PortRef at : ports_) {
      const auto& info = fabric_.port(at).info;
      if (!info) return std::nullopt;
      const unsigned code = (at.port == 0 ? wire::port_info::mtu_cap : wire::port_info::neighbor_mtu).get(*info);
      if (code < 1 || code > 5) return std::nullopt;
      least = std::min(least.value_or(~0U), 128U << code);
    }
    return least;
  }

  Fabric fabric_;
  std::array<PortRef, 2> ends_;
  std::vector<Path> paths_;
  std::set<PortRef> ports_;
  Value there_;
  Value back_;
  Value partitions_;
  std::vector<Reason> reasons_;
};

}  // namespace

Result explain_reach(Session& session, const Arguments& arguments) { return Inquiry(session, arguments).result(); }

}  // namespace ibsh::commands
