#include "suspects/remembered.h"

#include "base/text.h"
#include "history/congestion.h"
#include "history/error_events.h"
#include "history/journal.h"
#include "readings/bit_errors.h"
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
      }
      for (unsigned number = 1; number <= node.port_count(); ++number) add_port({id, static_cast<PortNumber>(number)});
    }
    for (const model::Link& link : fabric_.links()) add_drops(link);
    const history::Congestion congestion(fabric_, std::move(waits_));
    for (const history::Wait& root : congestion.roots()) add(congestion.event_for(root), start_of(root.at.node), now_);
    return std::move(events_);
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

  void add_reason(Event& event, PortRef at) const {
    const auto* downs = model::row_at<readings::LinkDown>(fabric_, at);
    const auto cause = downs != nullptr ? cause_of(*downs) : std::nullopt;
    if (!cause || cause == readings::DownCause::none) return;
    event.cause = to_string(*cause);
    event.message += ": " + explain(*downs);
  }

  void add_port(PortRef at) {
    static const std::size_t wait = wire::counter_index("xmit_wait");
    const model::Port& port = fabric_.port(at);
    const auto start = start_of(at.node);
    if (port.info && !wire::has_link(*port.info)) {
      Event event = history::event_at(Kind::link_down, fabric_, at, "the port had a link, and is down");
      add_reason(event, at);
      if (!event.cause.empty()) add(std::move(event), start, now_);
    }
    const auto* counters = model::row_at<readings::Counters>(fabric_, at);
    if (counters == nullptr) return;
    for (const Kind kind : {Kind::errors, Kind::discards}) {
      if (auto event = history::counter_event(kind, fabric_, at, counters->values, {}))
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
    Timestamp time = now_;
    for (const PortRef at : {link.a, link.b}) {
      const auto* counters = model::row_at<readings::Counters>(fabric_, at);
      if (counters != nullptr && counters->values[link_downed])
        drops = std::min(counters->values[link_downed]->count, drops.value_or(UINT64_MAX));
      since = std::max(since, start_of(at.node));
      const auto* errors = model::row_at<readings::BitErrors>(fabric_, at);
      if (errors != nullptr && errors->up_seconds)
        time = errors->read_at - std::chrono::seconds(static_cast<std::int64_t>(*errors->up_seconds));
    }
    if (drops.value_or(0) == 0) return;
    Event event = history::event_at(Kind::link_flap, fabric_, link.a,
                                    fmt::format("the link has fallen {}", counted(*drops, "time")));
    event.amount = static_cast<double>(*drops);
    add_reason(event, link.a);
    add(std::move(event), time != now_ ? std::optional(time) : since, time);
  }

  const model::Fabric& fabric_;
  const Timestamp now_;
  std::vector<history::Wait> waits_;
  std::vector<Event> events_;
};

}  // namespace

std::vector<Event> remembered_events(const model::Fabric& fabric) { return Recollection(fabric).run(); }

}  // namespace ibsh::suspects
