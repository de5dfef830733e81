#include "history/observer.h"

#include "collect/recheck.h"
#include "collect/settings.h"
#include "history/retraining.h"
#include "readings/bit_errors.h"
#include "readings/catalog.h"
#include "readings/counters.h"
#include "readings/down_port.h"
#include "readings/far_end.h"
#include "readings/link_down.h"
#include "readings/uptime.h"

namespace ibsh::history {
namespace {

using model::Fabric;
using model::NodeId;
using model::PortRef;
using model::Reading;
using model::Samples;
using readings::BitErrors;
using readings::Counters;
using Subjects = std::vector<PortRef>;

constexpr double mads_for_a_port = 3;
/// After so many rounds, a reading gets one subject's turn even if that does not fit, as on a very small fabric.
constexpr unsigned longest_wait = 60;

/// The fresh rows, and the old ones of every other subject.
std::shared_ptr<const Samples> merged(const std::shared_ptr<const Samples>& old, std::shared_ptr<const Samples> fresh) {
  if (!old) return fresh;
  if (fresh->keys().empty()) return old;
  if (std::ranges::includes(fresh->keys(), old->keys())) return fresh;
  const auto all = old->reading().make_samples(old->reading());
  std::size_t kept = 0;
  for (std::size_t place = 0; place < fresh->keys().size(); ++place) {
    const PortKey& key = fresh->keys()[place];
    for (; kept < old->keys().size() && old->keys()[kept] <= key; ++kept) {
      if (old->keys()[kept] != key) all->add_copy(old->keys()[kept], old->row(kept));
    }
    all->add_copy(key, fresh->row(place));
  }
  for (; kept < old->keys().size(); ++kept) all->add_copy(old->keys()[kept], old->row(kept));
  all->unsupported = old->unsupported;
  return all;
}

bool is_read_each_round(const Reading& reading) {
  return reading.topic == Counters::topic || reading.topic == BitErrors::topic;
}

class Observer {
 public:
  Observer(const Source& source, State& state)
      : source_(source), state_(state), fabric_(state.fabric), before_(state.fabric), sent_at_start_(sent()) {}

  void read_everything(Effort effort) {
    const model::Topics tell_of_faults{readings::LinkDown::topic, readings::Uptime::topic, readings::DownPort::topic,
                                       readings::FarEnd::topic};
    sweep();
    read_managers();
    for (const Reading* reading : readings::catalog()) {
      if (!is_read_each_round(*reading) && (effort == Effort::round || tell_of_faults.contains(reading->topic)))
        take_turn(*reading, std::numeric_limits<double>::infinity());
    }
    read(Counters::topic, linked_ports());
    state_.traffic = with_traffic(ports_with_costly_traffic());
    take_turn(readings::reading_named(BitErrors::topic.name()), std::numeric_limits<double>::infinity());
  }

  bool read_changes(Effort effort) {
    fabric_.unread.clear();
    fabric_.doubtful_routes.clear();
    budget_ = effort == Effort::look ? std::numeric_limits<double>::infinity()
                                     : mads_for_a_port * static_cast<double>(linked_ports().size());
    if (!are_links_unchanged()) sweep();
    read_managers();
    read_counters();
    take_turn(readings::reading_named(BitErrors::topic.name()), left() - cost_of_port_maps());
    follow_up();
    if (effort == Effort::round) take_slow_turns();
    return has_swept_;
  }

 private:
  std::uint64_t sent() const { return source_.engine.statistics().sent; }
  double left() const { return budget_ - static_cast<double>(sent() - sent_at_start_ - sent_for_changes_); }

  Subjects subjects_of(const Reading& reading) const {
    Subjects subjects;
    for (NodeId id = 0; id < fabric_.nodes.size(); ++id) {
      for (const PortNumber number : reading.subjects_in(fabric_.nodes[id])) subjects.push_back({id, number});
    }
    return subjects;
  }

  Subjects linked_ports() const { return subjects_of(readings::reading_named(Counters::topic.name())); }

  void sweep() {
    const std::uint64_t start = sent();
    Fabric swept = source_.sweep();
    swept.number_twins();
    swept.readings = std::move(fabric_.readings);
    swept.topics.merge(fabric_.topics);
    const PortFinder finder(swept);
    for (model::Unread& unread : fabric_.unread) {
      const auto at = finder.find(fabric_.key(unread.at));
      if (at) swept.unread.emplace_back(std::move(unread)).at = *at;
    }
    fabric_ = std::move(swept);
    has_swept_ = true;
    sent_for_changes_ += sent() - start;
  }

  void read_managers() {
    for (model::Node& node : fabric_.nodes) {
      for (model::Port& port : node.ports) port.manager.reset();
    }
    collect::read_settings(source_.engine, source_.settings, fabric_, {model::Topic::managers});
  }

  /// Returns how many of the subjects have this reading, or may have it.
  std::size_t read(const model::Topic& topic, std::span<const PortRef> subjects, bool is_brief = false) {
    // A glance has a module's serial number and state for one MAD.
    collect::Scope scope{.only = std::map<NodeId, std::set<PortNumber>>(),
                         .detail = {readings::Depth::glance},
                         .memories = &state_.memories,
                         .is_brief = is_brief};
    for (const PortRef at : subjects) (*scope.only)[at.node].insert(at.port);
    const auto old = fabric_.readings[topic];
    std::vector<model::Unread> unread = std::exchange(fabric_.unread, {});
    collect::collect(source_.engine, fabric_, {topic}, source_.now(), scope);
    const model::Coverage coverage(fabric_, topic);
    const auto count = std::ranges::count_if(subjects, [&](PortRef at) {
      const model::Status status = coverage.status_of(at);
      return (at.port == 0 || fabric_.port(at).peer) &&
             (status == model::Status::known || status == model::Status::unanswered);
    });
    fabric_.unread.insert(fabric_.unread.begin(), unread.begin(), unread.end());
    fabric_.readings[topic] = merged(old, fabric_.readings[topic]);
    return static_cast<std::size_t>(count);
  }

  /// The next of `all` that `allowance` pays for.
  Subjects next_in_turn(const std::string& name, Subjects all, double allowance) {
    Turn& turn = state_.turns[name];
    const double affordable = std::max(allowance / turn.cost, ++turn.rounds_waited > longest_wait ? 1.0 : 0.0);
    const auto count = static_cast<std::size_t>(std::min(affordable, static_cast<double>(all.size())));
    if (count > 0 || all.empty()) turn.rounds_waited = 0;
    if (count == 0) return {};
    // A sweep numbers the nodes anew, so the order goes by their keys.
    std::ranges::sort(all, {}, [this](PortRef at) { return std::pair(fabric_.nodes[at.node].guid, at.port); });
    std::ranges::rotate(all, all.begin() + static_cast<std::ptrdiff_t>(turn.next % all.size()));
    turn.next = (turn.next + count) % all.size();
    all.resize(count);
    return all;
  }

  /// A port that has never had a link or a module. Its PortInfo tells when that changes.
  bool is_spare(PortRef at) const {
    const model::Port& port = fabric_.port(at);
    return port.info && !wire::has_link(*port.info) && !state_.cables.contains(fabric_.key(at)) &&
           !state_.serials.contains(fabric_.key(at));
  }

  void take_turn(const Reading& reading, double allowance) {
    const std::string name = to_string(reading.topic);
    Subjects all = subjects_of(reading);
    if (state_.round && reading.is_of_ports()) std::erase_if(all, [this](PortRef at) { return is_spare(at); });
    const Subjects subjects = next_in_turn(name, std::move(all), allowance);
    if (subjects.empty()) return;
    const std::uint64_t start = sent();
    const std::size_t count = read(reading.topic, subjects);
    // A cost is slow to fall, since the next subjects may be dearer than these.
    double& cost = state_.turns[name].cost;
    cost =
        std::max({1.0, 0.9 * cost, count == 0 ? 0 : static_cast<double>(sent() - start) / static_cast<double>(count)});
  }

  void take_slow_turns() {
    std::vector<const Reading*> slow;
    std::ranges::copy_if(readings::catalog(), std::back_inserter(slow),
                         [](const Reading* reading) { return !is_read_each_round(*reading); });
    const auto turn_of = [this](const Reading* reading) -> Turn& { return state_.turns[to_string(reading->topic)]; };
    std::ranges::stable_sort(slow, std::greater(),
                             [&](const Reading* reading) { return turn_of(reading).rounds_waited; });
    for (std::size_t place = 0; place < slow.size(); ++place) {
      // Half is held back for subjects that cost more than was thought.
      const double room = left() / 2;
      const double share = room / std::max(static_cast<double>(slow.size() - place) / 2, 1.0);
      const double cost = turn_of(slow[place]).cost;
      take_turn(*slow[place], std::max(share, cost <= (place == 0 ? left() : room) ? cost : 0));
    }
  }

  /// A new process must learn again how each switch's registers number its ports.
  double cost_of_port_maps() const {
    constexpr double mads_for_a_map = 4;
    double cost = 0;
    for (NodeId id = 0; id < fabric_.nodes.size(); ++id) {
      const auto memory =
          fabric_.nodes[id].is_switch() ? state_.memories.find(fabric_.key({id})) : state_.memories.end();
      if (memory != state_.memories.end() && memory->second.identity && !memory->second.shared.has_value())
        cost += mads_for_a_map;
    }
    return cost;
  }

  /// The MADs that are left once every port's bit errors have been paid for.
  double spare() const {
    const Samples* errors = samples_of(fabric_, BitErrors::topic);
    return left() - (errors != nullptr ? static_cast<double>(errors->keys().size()) : 0);
  }

  bool are_links_unchanged() {
    const bool is_whole = std::ranges::all_of(fabric_.gaps, [](const model::Gap& gap) {
      return gap.kind == model::Gap::Kind::silent || gap.kind == model::Gap::Kind::twin;
    });
    if (!is_whole || fabric_.port(fabric_.origin).guid != source_.engine.port().guid) return false;
    collect::Recheck recheck = collect::recheck_of_links(fabric_);
    Subjects once_linked;
    Subjects never_linked;
    Subjects nodes;
    for (NodeId id = 0; id < fabric_.nodes.size(); ++id) {
      const model::Node& node = fabric_.nodes[id];
      nodes.push_back(
          {id, node.is_switch() || node.linked_ports().empty() ? PortNumber{0} : node.linked_ports().front()});
      for (unsigned number = 1; number <= node.port_count() && node.is_switch(); ++number) {
        const PortRef at{id, static_cast<PortNumber>(number)};
        if (!fabric_.port(at).info || wire::has_link(*fabric_.port(at).info)) continue;
        const auto* downs = model::row_at<readings::LinkDown>(fabric_, at);
        if (state_.cables.contains(fabric_.key(at))) {
          recheck.ports.push_back(at);
        } else {
          (downs != nullptr && downs->link_downs > 0U ? once_linked : never_linked).push_back(at);
        }
      }
    }
    const double room = std::max(spare() - static_cast<double>(recheck.ports.size() + linked_ports().size()), 0.0);
    std::ranges::copy(next_in_turn("ports that fell", once_linked, room / 4), std::back_inserter(recheck.ports));
    std::ranges::copy(next_in_turn("unused ports", never_linked, room / 6), std::back_inserter(recheck.ports));
    recheck.descriptions = next_in_turn("descriptions", nodes, room / 12);
    return is_unchanged(source_.engine, source_.settings, fabric_, recheck);
  }

  Subjects ports_with_costly_traffic() const {
    Subjects ports = linked_ports();
    std::erase_if(ports, [this](PortRef at) {
      const auto memory = state_.memories.find(fabric_.key({at.node}));
      if (memory == state_.memories.end() || !memory->second.pma) return false;
      return !memory->second.pma->has_extended() || readings::has_wide_errors(*memory->second.pma);
    });
    return ports;
  }

  std::shared_ptr<const Samples> with_traffic(std::span<const PortRef> ports) const {
    static const std::size_t bytes = wire::counter_index("xmit_bytes");
    const auto fresh = readings::new_samples<Counters>();
    for (const PortRef at : ports) {
      const auto* row = model::row_at<Counters>(fabric_, at);
      if (row != nullptr && row->values[bytes]) fresh->add(fabric_.key(at), *row);
    }
    fresh->seal();
    return merged(state_.traffic, fresh);
  }

  void read_counters() {
    Subjects brief = linked_ports();
    const Subjects costly = ports_with_costly_traffic();
    const double room = spare() - static_cast<double>(brief.size());
    const bool fits_all = room >= 1.1 * static_cast<double>(costly.size());
    Subjects whole = next_in_turn("traffic", costly, fits_all ? room : room / 2);
    std::ranges::sort(whole);
    std::erase_if(brief, [&](PortRef at) { return std::ranges::binary_search(whole, at); });
    if (!brief.empty()) read(Counters::topic, brief, true);
    if (whole.empty()) return;
    read(Counters::topic, whole);
    state_.traffic = with_traffic(whole);
  }

  /// Both ends of each link that has come, gone or trained anew.
  std::set<PortRef> disturbed_ports() const {
    const PortFinder finder(before_);
    std::set<PortRef> ports;
    for (NodeId id = 0; id < fabric_.nodes.size(); ++id) {
      for (unsigned number = 1; number <= fabric_.nodes[id].port_count(); ++number) {
        const PortRef at{id, static_cast<PortNumber>(number)};
        const auto& peer = fabric_.port(at).peer;
        const auto old_at = finder.find(fabric_.key(at));
        const auto old_peer = old_at ? before_.port(*old_at).peer : std::nullopt;
        const bool is_same = peer && old_peer ? fabric_.key(*peer) == before_.key(*old_peer) : !peer && !old_peer;
        if (is_same && (!peer || !retraining_at(before_, fabric_, fabric_.key(at), true).is_any())) continue;
        ports.insert({at, peer.value_or(at)});
      }
    }
    return ports;
  }

  /// Reads what explains a change: why links fell, what is plugged in now, and who has restarted.
  void follow_up() {
    std::set<PortRef> ports = disturbed_ports();
    const std::uint64_t start = sent() - sent_for_changes_;
    if (!has_swept_ && !ports.empty()) {
      collect::Recheck recheck;
      std::ranges::copy_if(ports, std::back_inserter(recheck.crossings),
                           [this](PortRef at) { return fabric_.nodes[at.node].is_switch(); });
      if (!is_unchanged(source_.engine, source_.settings, fabric_, recheck)) {
        sweep();
        std::erase_if(fabric_.unread,
                      [](const model::Unread& unread) { return unread.topic == model::Topic::managers; });
        read_managers();
        ports = disturbed_ports();
      }
    }
    if (!ports.empty()) read_about(ports);
    sent_for_changes_ = sent() - start;
  }

  void read_about(const std::set<PortRef>& ports) {
    std::set<NodeId> nodes;
    for (const PortRef at : ports) {
      nodes.insert(at.node);
      state_.memories[fabric_.key({at.node})].lacks_vendor_mads = false;
    }
    for (const Reading* reading : readings::catalog()) {
      const Samples* known = samples_of(fabric_, reading->topic);
      Subjects subjects = subjects_of(*reading);
      std::erase_if(subjects, [&](PortRef at) {
        if (reading->is_of_ports() ? !ports.contains(at) : !nodes.contains(at.node)) return true;
        const bool is_known = row_with<void>(known, fabric_.key(at)) != nullptr;
        return is_known && !reading->is_of_ports() && reading->pace == Reading::Pace::now_and_then &&
               reading->topic != readings::Uptime::topic;
      });
      if (!subjects.empty() && !is_read_each_round(*reading)) read(reading->topic, subjects);
    }
  }

  const Source& source_;
  State& state_;
  Fabric& fabric_;
  const Fabric before_;
  const std::uint64_t sent_at_start_;
  std::uint64_t sent_for_changes_ = 0;  ///< these are outside the budget
  double budget_ = 0;
  bool has_swept_ = false;
};

}  // namespace

bool observe(const Source& source, State& state, Effort effort) {
  Observer observer(source, state);
  if (state.round) return observer.read_changes(effort);
  observer.read_everything(effort);
  return true;
}

Fabric without_old_rows(Fabric fabric) {
  std::set<std::pair<model::Topic, PortRef>> failed;
  for (const model::Unread& unread : fabric.unread) failed.emplace(unread.topic, unread.at);
  for (const Reading* reading : readings::catalog()) {
    std::set<PortRef> current;
    for (NodeId id = 0; id < fabric.nodes.size(); ++id) {
      for (const PortNumber number : reading->subjects_in(fabric.nodes[id])) {
        if (!failed.contains({reading->topic, {id, number}}) && !failed.contains({reading->topic, {id, 0}}))
          current.insert({id, number});
      }
    }
    keep_only(fabric, reading->topic, current);
  }
  return fabric;
}

}  // namespace ibsh::history
