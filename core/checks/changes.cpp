// What has gone or moved since an earlier reading. A link that is simply down is `port_down`'s.

#include <fmt/format.h>

#include "base/cells.h"
#include "base/text.h"
#include "checks/baseline.h"
#include "checks/family.h"
#include "model/diff.h"
#include "model/names.h"
#include "model/traits.h"

namespace ibsh::checks {
namespace {

using model::Change;
using model::NodeId;
using model::PortRef;

class ChangeJudge {
 public:
  ChangeJudge(const model::Fabric& fabric, const Options& options, Findings& out)
      : fabric_(fabric),
        before_(*options.baseline),
        options_(options),
        earlier_(&before_),
        present_(&fabric),
        out_(out) {}

  void run() && {
    for (const Change& change : compare(before_, fabric_).changes) {
      if (change.kind != Change::Kind::node_removed) {
        judge(change);
      } else if (const auto id = change.guid ? earlier_.find(*change.guid) : std::nullopt) {
        gone_.insert(*id);
      }
    }
    if (!options_.skipped.contains("node_gone")) report_gone();
    std::erase_if(out_, [&](const Finding& finding) {
      return finding.code == "port_down" && explained_.contains({finding.at->node, *finding.at->port});
    });
  }

 private:
  std::string if_meant() const { return "if it was meant, " + how_to_accept(options_); }

  std::optional<Place> place_of(const std::optional<Guid>& guid, std::optional<PortNumber> port) const {
    const auto id = guid ? present_.find(*guid) : std::nullopt;
    if (!id) return std::nullopt;
    return port && *port <= fabric_.nodes[*id].port_count() ? Place({*id, *port}) : Place(*id);
  }

  bool is_down(const std::optional<Place>& place) const {
    if (!place || !place->port || !fabric_.nodes[place->node].is_switch()) return false;
    const auto& info = fabric_.port({place->node, *place->port}).info;
    return info && !has_link(*info);
  }

  void judge(const Change& change) {
    const auto at = place_of(change.guid, change.port);
    const auto peer = place_of(change.peer_guid, change.peer_port);
    const std::string was = cell_text(change.before, "?");
    const std::string is = cell_text(change.after, "?");
    const auto add = [&](std::string code, std::string message, std::string hint) {
      out_.push_back({Severity::warning, std::move(code), at, peer, std::move(message), std::move(hint)});
    };
    const std::string move_back = "move the cable back; " + if_meant();
    if (change.kind == Change::Kind::link_moved) {
      add("link_moved", fmt::format("led to {}, and now leads to {}", was, is), move_back);
      if (const auto then =
              at && at->port ? earlier_peer(fabric_, {at->node, *at->port}, options_, earlier_) : std::nullopt)
        note_vacated(*then);
    } else if (change.kind == Change::Kind::link_removed && !is_down(at) && !is_down(peer)) {
      add("link_moved", "no longer leads to " + was, move_back);
    } else if (change.kind == Change::Kind::node_replaced) {
      add("node_gone", fmt::format("{} has gone, and {} is in its place", was, is), if_meant());
    } else if (change.kind == Change::Kind::link_degraded && !has_rate_finding(at)) {
      add("link_degraded", fmt::format("ran at {}, and now runs at {}", was, is),
          "reseat the cable, then `ib port reset`");
    }
  }

  bool has_rate_finding(const std::optional<Place>& at) {
    if (!slow_) {
      slow_.emplace();
      for (const Finding& finding : out_) {
        if (finding.code != "link_width" && finding.code != "link_speed") continue;
        for (const auto& end : {finding.at, finding.peer}) {
          if (end && end->port) slow_->insert({end->node, *end->port});
        }
      }
    }
    return at && at->port && slow_->contains({at->node, *at->port});
  }

  /// The port that a cable has left is down for that reason.
  void note_vacated(PortRef then) {
    const auto now = present_.find(before_, then);
    if (!now || options_.skipped.contains("link_moved") || !is_down(Place(*now))) return;
    out_.back().effects.push_back(fabric_.label(*now) + " is down");
    out_.back().further_places.emplace_back(*now);
    explained_.insert(*now);
  }

  /// The nodes that went with this one, which comes first. No adapter takes others with it.
  std::vector<NodeId> take_part_at(NodeId start) {
    std::vector<NodeId> part{start};
    for (std::size_t next = 0; next < part.size(); ++next) {
      if (!before_.nodes[part[next]].is_switch()) continue;
      for (const model::Port& port : before_.nodes[part[next]].ports) {
        if (port.peer && gone_.erase(port.peer->node) > 0) part.push_back(port.peer->node);
      }
    }
    return part;
  }

  Finding gone_finding(std::span<const NodeId> part) const {
    const model::Node& first = before_.nodes[part.front()];
    Finding finding{first.is_switch() ? Severity::error : Severity::warning, "node_gone"};
    finding.message = fmt::format("{}{} has gone", first.is_switch() ? "the switch " : "", model::short_name(first));
    finding.hint = "look at its power and its cables; " + if_meant();
    finding.absent_peer = absent_node(before_, part.front());
    std::vector<std::string> others;
    std::vector<std::string> ports;
    for (const NodeId id : part) {
      if (id != part.front() && !is_aggregation_node(before_.nodes[id]))
        others.push_back(model::short_name(before_.nodes[id]));
      for (const model::Port& port : before_.nodes[id].ports) {
        const auto now = port.peer ? present_.find(before_, *port.peer) : std::nullopt;
        if (!now) continue;
        finding.further_places.emplace_back(*now);
        if (is_down(Place(*now))) ports.push_back(fabric_.label(*now));
      }
    }
    if (!finding.further_places.empty()) finding.at = finding.further_places.front();
    if (!others.empty())
      finding.effects.push_back(fmt::format("{} went with it: {}", counted(others.size(), "node"), some_of(others)));
    if (ports.size() > 1) finding.effects.push_back(fmt::format("{} ports are down: {}", ports.size(), some_of(ports)));
    return finding;
  }

  void report_gone() {
    std::set<Guid> at_down_ports;
    for (const Finding& finding : out_) {
      if (finding.code == "port_down" && finding.absent_peer && !options_.skipped.contains("port_down"))
        at_down_ports.insert(finding.absent_peer->guid);
    }
    for (const NodeId id : before_.nodes_in_order()) {
      if (gone_.erase(id) == 0) continue;
      if (!before_.nodes[id].is_switch() && at_down_ports.contains(before_.nodes[id].guid)) continue;
      for (const Place& place : out_.emplace_back(gone_finding(take_part_at(id))).further_places)
        explained_.insert({place.node, *place.port});
    }
  }

  const model::Fabric& fabric_;
  const model::Fabric& before_;
  const Options& options_;
  const NodesByGuid earlier_;
  const NodesByGuid present_;
  Findings& out_;
  std::set<NodeId> gone_;        ///< of `before_`
  std::set<PortRef> explained_;  ///< ports that are down because of a change that is a finding
  std::optional<std::set<PortRef>> slow_;
};

}  // namespace

void check_changes(const model::Fabric& fabric, const Options& options, Findings& out) {
  if (options.baseline != nullptr) ChangeJudge(fabric, options, out).run();
}

}  // namespace ibsh::checks
