#include "suspects/remembered.h"

#include "base/text.h"
#include "checks/finding.h"
#include "history/congestion.h"
#include "history/error_events.h"
#include "history/journal.h"
#include "history/sockets.h"
#include "readings/bit_errors.h"
#include "readings/down_port.h"
#include "readings/link_down.h"
#include "readings/uptime.h"

namespace ibsh::suspects {
namespace {

using history::Event;
using history::Timestamp;
using model::PortRef;
using Kind = Event::Kind;

class Recollection {
 public:
  explicit Recollection(const model::Fabric& fabric) : fabric_(fabric), now_(*fabric.taken_at) {}

  std::vector<Event> run() && {
    for (const model::NodeId id : fabric_.nodes_in_order()) {
      const model::Node& node = fabric_.nodes[id];
      const auto linked = node.linked_ports();
      if (const auto start = start_of(id)) {
        const PortRef at{id, node.is_switch() || linked.empty() ? PortNumber{0} : linked.front()};
        add(history::event_at(Kind::restart, fabric_, at,
                              node.is_switch() ? "the switch restarted" : "the adapter restarted"),
            start, *start);
        // It explains only what happened while the node came up.
        events_.back().seen = std::min(now_, *start + std::chrono::minutes(1));
      }
      for (unsigned number = 1; number <= node.port_count(); ++number) add_port({id, static_cast<PortNumber>(number)});
    }
    pair_dead_ends();
    for (const model::Link& link : fabric_.links()) add_drops(link);
    const history::Congestion congestion(fabric_, std::move(waits_));
    for (const history::Wait& root : congestion.roots()) add(congestion.event_for(root), start_of(root.at.node), now_);
    return std::move(events_);
  }

  std::optional<Event> drops_of(const model::Link& link) && {
    add_drops(link);
    return events_.empty() ? std::nullopt : std::optional(std::move(events_.front()));
  }

 private:
  std::optional<Timestamp> start_of(model::NodeId id) const {
    const auto* uptime = model::row_at<readings::Uptime>(fabric_, {id});
    return uptime != nullptr ? std::optional(uptime->started_at()) : std::nullopt;
  }

  void add(Event event, std::optional<Timestamp> since, Timestamp time) {
    event.since = since;
    event.time = time;
    event.seen = now_;
    event.ended = time;
    events_.push_back(std::move(event));
  }

  std::optional<readings::DownCause> cause_at(PortRef at) const {
    const auto* downs = model::row_at<readings::LinkDown>(fabric_, at);
    const auto cause = downs != nullptr ? cause_of(*downs) : std::nullopt;
    return cause == readings::DownCause::none ? std::nullopt : cause;
  }

  void add_reason(Event& event, PortRef at) const {
    const auto cause = cause_at(at);
    if (!cause) return;
    event.cause = to_string(*cause);
    event.message += ": " + explain(*model::row_at<readings::LinkDown>(fabric_, at));
  }

  /// `check` tells the two ends of a dead cable, by their packet counts or by the cabling's pattern.
  void pair_dead_ends() {
    if (std::ranges::count(events_, Kind::link_down, &Event::kind) < 2) return;
    const history::Sockets sockets(fabric_);
    std::map<PortRef, PortRef> far_ends;
    for (const checks::Finding& finding : checks::run_checks(fabric_)) {
      if (finding.code != "port_down" || !finding.at || !finding.at->port || !finding.peer || !finding.peer->port)
        continue;
      const PortRef near{finding.at->node, *finding.at->port};
      const PortRef far{finding.peer->node, *finding.peer->port};
      far_ends[sockets.of(near)] = far;
      far_ends[sockets.of(far)] = near;
    }
    const history::PortFinder finder(fabric_);
    for (Event& event : events_) {
      const auto at = event.kind == Kind::link_down ? finder.find(event.at) : std::nullopt;
      const auto far = at ? far_ends.find(sockets.of(*at)) : far_ends.end();
      if (far != far_ends.end()) event.peer = fabric_.key(sockets.across_from(*at, far->second));
    }
  }

  void add_port(PortRef at) {
    static const std::size_t wait = wire::counter_index("xmit_wait");
    const model::Port& port = fabric_.port(at);
    const auto start = start_of(at.node);
    if (port.info && !wire::has_link(*port.info)) {
      Event event = history::event_at(Kind::link_down, fabric_, at, "the port had a link, and is down");
      add_reason(event, at);
      const auto* down = model::row_at<readings::DownPort>(fabric_, at);
      if (!event.cause.empty() || (down != nullptr && down->was_up())) add(std::move(event), start, now_);
    }
    const auto* counters = model::row_at<readings::Counters>(fabric_, at);
    if (counters == nullptr) return;
    for (const Kind kind : {Kind::errors, Kind::discards}) {
      auto event = history::counter_event(kind, fabric_, at, counters->values, {});
      if (!event) continue;
      // It has taken the total for that of a minute.
      if (start) event->amount /= std::max(history::seconds_in(now_ - *start) / 60, 1.0);
      add(std::move(*event), start, now_);
    }
    if (start && *start < now_ && counters->values[wait])
      waits_.push_back({at, static_cast<double>(counters->values[wait]->count) / history::seconds_in(now_ - *start)});
  }

  void add_drops(const model::Link& link) {
    static const std::size_t link_downed = wire::counter_index("link_downed");
    // A restart at one end clears its own count, and adds to the other's.
    std::optional<std::uint64_t> drops;
    std::optional<Timestamp> since;
    std::optional<Timestamp> up_at;
    for (const PortRef at : {link.a, link.b}) {
      const auto* counters = model::row_at<readings::Counters>(fabric_, at);
      if (counters != nullptr && counters->values[link_downed])
        drops = std::min(counters->values[link_downed]->count, drops.value_or(UINT64_MAX));
      since = std::max(since, start_of(at.node));
      const auto* errors = model::row_at<readings::BitErrors>(fabric_, at);
      if (errors != nullptr && errors->up_seconds)
        up_at = errors->read_at - std::chrono::seconds(static_cast<std::int64_t>(*errors->up_seconds));
    }
    if (drops.value_or(0) == 0) return;
    const bool is_told_at_b = cause_at(link.b) && (!cause_at(link.a) || cause_at(link.b) < cause_at(link.a));
    const PortRef end = is_told_at_b ? link.b : link.a;
    Event event = history::event_at(Kind::link_flap, fabric_, end,
                                    fmt::format("the link has fallen {}", counted(*drops, "time")));
    event.amount = static_cast<double>(*drops);
    add_reason(event, end);
    add(std::move(event), up_at ? up_at : since, up_at.value_or(now_));
  }

  const model::Fabric& fabric_;
  const Timestamp now_;
  std::vector<history::Wait> waits_;
  std::vector<Event> events_;
};

}  // namespace

std::vector<Event> remembered_events(const model::Fabric& fabric) { return Recollection(fabric).run(); }

std::optional<Event> remembered_drops(const model::Fabric& fabric, const model::Link& link) {
  return Recollection(fabric).drops_of(link);
}

}  // namespace ibsh::suspects
