#include "base/text.h"
#include "history/journal.h"
#include "history/retraining.h"
#include "model/names.h"
#include "model/traits.h"
#include "readings/link_down.h"

namespace ibsh::history {
namespace {

using model::Fabric;
using model::PortRef;
using Kind = Event::Kind;

class LinkWatcher {
 public:
  LinkWatcher(const Comparison& rounds, const std::set<PortKey>& restarted, Journal& journal)
      : rounds_(rounds),
        before_(rounds.before.fabric),
        fabric_(rounds.after.fabric),
        cables_(rounds.after.cables),
        restarted_(restarted),
        journal_(journal),
        in_before_(before_),
        in_after_(fabric_) {}

  void run() {
    if (!rounds_.is_first()) {
      for (const model::NodeId id : fabric_.nodes_in_order()) {
        for (unsigned number = 1; number <= fabric_.nodes[id].port_count(); ++number)
          note_port({id, static_cast<PortNumber>(number)});
      }
      note_lost_switches();
    }
    for (const model::Link& link : fabric_.links()) {
      cables_[fabric_.key(link.a)] = fabric_.key(link.b);
      cables_[fabric_.key(link.b)] = fabric_.key(link.a);
    }
  }

 private:
  void note_port(PortRef at) {
    const model::Port& port = fabric_.port(at);
    if (done_.contains(at) || (!port.info && !port.peer)) return;
    if (port.peer) done_.insert(*port.peer);
    if (port.peer || wire::has_link(*port.info)) {
      note_link(at);
    } else {
      note_no_link(at);
    }
  }

  std::optional<PortKey> last_peer(const PortKey& key) const {
    const auto found = cables_.find(key);
    return found == cables_.end() ? std::nullopt : std::optional(found->second);
  }

  Event* find_at_either(Kind kind, const PortKey& key, const std::optional<PortKey>& peer) {
    Event* found = journal_.find(kind, key);
    return found != nullptr || !peer ? found : journal_.find(kind, *peer);
  }

  std::optional<wire::Rate> rate_before(const PortKey& key) const {
    const auto at = in_before_.find(key);
    const auto peer = at ? before_.port(*at).peer : std::nullopt;
    return peer ? std::optional(rate_of(before_, {*at, *peer})) : std::nullopt;
  }

  /// Puts the event at the end that knows best why the link fell, and adds the reason.
  void add_with_reason(Event event) {
    const auto cause_at = [this](const std::optional<PortKey>& key) {
      const auto* row = in_after_.find(key) ? row_with<readings::LinkDown>(fabric_, *key) : nullptr;
      const auto cause = row != nullptr ? cause_of(*row) : std::nullopt;
      return cause == readings::DownCause::none ? std::nullopt : cause;
    };
    if (cause_at(event.peer) && (!cause_at(event.at) || cause_at(event.peer) < cause_at(event.at)))
      std::swap(event.at, event.peer);
    if (const auto cause = cause_at(event.at)) {
      event.cause = to_string(*cause);
      event.message += ": " + explain(*row_with<readings::LinkDown>(fabric_, *event.at));
    }
    journal_.add(std::move(event));
  }

  void note_no_link(PortRef at) {
    const PortKey key = fabric_.key(at);
    const auto peer = last_peer(key);
    // The other end may be in another port by now.
    const auto far_end = in_after_.find(peer);
    if (!peer || last_peer(*peer) != key || (far_end && fabric_.port(*far_end).peer)) return;
    if (find_at_either(Kind::link_down, key, peer) != nullptr) return;
    Event event{Kind::link_down, key, peer, "the link went down"};
    event.amount = wire::data_gbps(rate_before(key).value_or(wire::Rate{})).value_or(0);
    add_with_reason(std::move(event));
    if (!far_end) ++links_lost_to_[node_of(*peer)];
  }

  void note_link(PortRef at) {
    const PortKey key = fabric_.key(at);
    Event event = event_at(Kind::link_up, fabric_, at, "");
    const auto old_peer = last_peer(key);
    if (!event.peer) event.peer = old_peer;
    const auto& peer = fabric_.port(at).peer;
    const wire::Rate rate = rate_of(fabric_, {at, peer.value_or(at)});
    const Retraining retraining = retraining_of(key, event.peer);
    const auto was = rate_before(key);
    double gbps_before = wire::data_gbps(was.value_or(wire::Rate{})).value_or(0);

    bool is_explained = true;
    if (Event* down = find_at_either(Kind::link_down, key, event.peer)) {
      gbps_before = down->amount;
      journal_.add(come_back(event, *down, retraining, rate));
    } else if (event.peer != old_peer) {
      gbps_before = 0;
      event.kind = old_peer || last_peer(*event.peer) ? Kind::link_moved : Kind::link_up;
      event.message =
          event.kind == Kind::link_up ? "a new link, at " + model::rate_text(rate) : moved_from(key, *event.peer);
      journal_.add(event);
    } else {
      is_explained = false;
    }
    const bool has_new_rate = note_rate(event, gbps_before, was, rate);
    if (!is_explained) note_flap(event, retraining, has_new_rate);
  }

  Event come_back(Event event, const Event& down, const Retraining& retraining, const wire::Rate& rate) {
    event.time = std::max(retraining.up_at.value_or(rounds_.now), rounds_.before.round->time);
    event.message = fmt::format("the link is up again at {}, {} after it was found down", model::rate_text(rate),
                                duration_text(std::max(event.time - down.time, Duration())));
    if (retraining.drops > 1) event.message += fmt::format("; it fell {} times", retraining.drops);
    journal_.end(Kind::link_down, *event.at, event.time);
    if (event.peer) journal_.end(Kind::link_down, *event.peer, event.time);
    return event;
  }

  std::string moved_from(const PortKey& key, const PortKey& peer) const {
    const PortKey old = last_peer(key) ? *last_peer(key) : *last_peer(peer);
    const auto at = in_before_.find(old);
    return "the cable led to " +
           (at ? model::panel_name(before_.nodes[at->node], at->port)
               : fmt::format("{}/{}", to_string(old.node), old.port)) +
           " before";
  }

  Retraining retraining_of(const PortKey& key, const std::optional<PortKey>& peer) const {
    Retraining own = retraining_at(before_, fabric_, key, rounds_.is_timed);
    if (!peer) return own;
    const Retraining other = retraining_at(before_, fabric_, *peer, rounds_.is_timed);
    return {std::max(own.drops, other.drops), own.was_reset || other.was_reset, std::max(own.since, other.since),
            std::max(own.up_at, other.up_at)};
  }

  bool note_rate(Event event, double gbps_before, const std::optional<wire::Rate>& was, const wire::Rate& rate) {
    const auto gbps = wire::data_gbps(rate);
    if (!gbps || gbps_before == 0 || *gbps == gbps_before) return false;
    Event* degraded = find_at_either(Kind::link_degraded, *event.at, event.peer);
    event.kind = *gbps < gbps_before ? Kind::link_degraded : Kind::link_restored;
    event.amount = std::max(gbps_before, degraded != nullptr ? degraded->amount : 0);
    event.message = fmt::format("the link runs at {}, and ran at {} before", model::rate_text(rate),
                                was ? model::rate_text(*was) : fmt::format("{} Gb/s", gbps_before));
    if (degraded != nullptr && (*gbps < gbps_before || *gbps >= degraded->amount)) degraded->ended = rounds_.now;
    journal_.add(std::move(event));
    return true;
  }

  void note_flap(Event event, const Retraining& retraining, bool has_new_rate) {
    // A host takes its link down a few times as it boots.
    constexpr std::uint64_t drops_of_a_restart = 3;
    const std::uint64_t drops = std::max<std::uint64_t>(retraining.drops, retraining.up_at ? 1 : 0);
    const bool has_restarted =
        restarted_.contains(node_of(*event.at)) || (event.peer && restarted_.contains(node_of(*event.peer)));
    if (drops <= (has_restarted ? drops_of_a_restart : static_cast<std::uint64_t>(has_new_rate))) return;
    event.kind = Kind::link_flap;
    event.amount = static_cast<double>(drops);
    event.message =
        drops == 1 ? "the link fell and came back" : fmt::format("the link fell and came back {} times", drops);
    event.since = retraining.since;
    event.time = retraining.up_at.value_or(Timestamp());
    add_with_reason(std::move(event));
  }

  void note_lost_switches() {
    for (Event* lost : journal_.all_lasting(Kind::switch_lost)) {
      if (in_after_.find(lost->at)) lost->ended = rounds_.now;
    }
    for (const auto& [node, links] : links_lost_to_) {
      // With just one link, the cable is as likely.
      const auto was = in_before_.find(node);
      if (links > 1 && was && before_.nodes[was->node].is_switch())
        journal_.add({Kind::switch_lost,
                      node,
                      {},
                      fmt::format("the switch has gone: {} to it went down", counted(links, "link"))});
    }
  }

  const Comparison& rounds_;
  const Fabric& before_;
  const Fabric& fabric_;
  Cables& cables_;
  const std::set<PortKey>& restarted_;
  Journal& journal_;
  const PortFinder in_before_;
  const PortFinder in_after_;
  std::set<PortRef> done_;
  std::map<PortKey, std::size_t> links_lost_to_;
};

}  // namespace

void note_links(const Comparison& rounds, const std::set<PortKey>& restarted, Journal& journal) {
  LinkWatcher(rounds, restarted, journal).run();
}

}  // namespace ibsh::history
