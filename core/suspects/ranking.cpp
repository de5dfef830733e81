#include "suspects/ranking.h"

#include "base/text.h"
#include "checks/family.h"
#include "history/sockets.h"
#include "model/names.h"
#include "suspects/loose_ends.h"
#include "suspects/weighing.h"

namespace ibsh::suspects {
namespace {

using namespace std::chrono_literals;
using history::Event;
using model::NodeId;
using model::PortRef;
using EventKind = Event::Kind;

/// An event, with its places in the fabric.
struct Sign {
  const Event* event = nullptr;
  PortRef at;
  std::optional<PortRef> peer;
  Timing timing;
  double score = 0;
  bool is_chronic = false;

  bool is_of_link_state() const { return event->kind == EventKind::link_down || event->kind == EventKind::link_flap; }
};

/// The signs that have one culprit.
struct Case {
  Suspect::Kind kind = Suspect::Kind::link;
  std::vector<Sign> signs;
  std::string host;
  bool is_certain = true;  ///< of a host: that it restarted, and did not just go away
};

std::string hint_for(const Suspect& suspect, const Event& event, const model::Fabric& fabric) {
  const std::string place = model::panel_name(fabric.nodes[suspect.at.node], suspect.at.port);
  switch (suspect.kind) {
    case Suspect::Kind::host: return "this is no fault of the fabric: read that host's own log";
    case Suspect::Kind::switch_node: return "read the switch's log, and look at its power and `ib sensors`";
    case Suspect::Kind::congestion:
      return suspect.peer && !fabric.nodes[suspect.peer->node].is_switch()
                 ? "the host takes data too slowly, or too many send to it: look at its PCIe link and its load"
                 : "this link has more traffic than it can carry: look at `ib routes load` and for missing links";
    case Suspect::Kind::link: break;
  }
  if (event.cause == "command" || event.cause == "peer_command") return "find out who changed this port";
  if (event.cause == "unplugged" || event.kind == EventKind::link_moved) return "find out who worked on this cable";
  if (event.cause == "unresponsive") return "see whether the node behind this port hangs";
  // Neither is the cable's doing.
  if (event.kind == EventKind::discards)
    return "packets were dropped here, for lack of a way on or by a partition: `ib check` looks for the cause";
  if (event.cause == "duplicate_lid" || event.cause == "no_lid") return "look at the SM and its log";
  const bool needs_braces = place.find_first_of(" ;[$\"\\") != std::string_view::npos;
  return fmt::format("`ib link {}{}{}` tells which end to clean, reseat or replace", needs_braces ? "{" : "", place,
                     needs_braces ? "}" : "");
}

class Ranker {
 public:
  Ranker(const model::Fabric& fabric, const Job& job, const Paths& paths, const Question& question)
      : fabric_(fabric), job_(job), paths_(paths), question_(question), finder_(fabric), sockets_(fabric) {
    for (const auto& [host, ports] : job.hosts) {
      for (const PortRef at : ports) hosts_[at.node] = host;
    }
  }

  std::vector<Suspect> rank(std::span<const Event> events) {
    std::vector<Sign> signs;
    for (const Event& event : events) {
      const auto at = finder_.find(event.at);
      if (!at) continue;
      const Sign sign = sign_of(event, *at);
      if (event.kind == EventKind::restart || event.kind == EventKind::switch_lost) absences_[at->node].push_back(sign);
      if (sign.timing.kind != Timing::Kind::outside) signs.push_back(sign);
      if (event.time <= question_.window.since && sign.timing.kind != Timing::Kind::during &&
          sign.timing.kind != Timing::Kind::perhaps)
        earlier_[{link_of(sign), event.kind}].push_back(&event);
    }
    for (Sign& sign : signs) {
      sign.score = harm_of(*sign.event, host_end(sign).has_value()) * sign.timing.weight * weight_of(sign);
      if (sign.score > 0 && sign.event->kind == EventKind::congestion && weight_on_path(sign) > 0)
        std::ranges::copy(sign.event->victims, std::inserter(explained_victims_, explained_victims_.end()));
    }
    std::erase_if(signs, [this](const Sign& sign) { return sign.score == 0 || is_bystander(sign); });
    mark_chronic(signs);
    for (const Sign& sign : signs) {
      if (const auto end = host_end(sign); end && sign.event->kind == EventKind::link_down)
        links_lost_[{hosts_[end->node], sign.event->seen}].insert(*end);
    }
    for (const Sign& sign : signs) file(sign);

    std::vector<Suspect> suspects;
    suspects.reserve(cases_.size());
    for (auto& entry : cases_) suspects.push_back(conclude(entry.second));
    std::ranges::stable_sort(suspects, {}, [](const Suspect& suspect) {
      return std::tuple(suspect.is_chronic, -suspect.score, suspect.time);
    });
    return suspects;
  }

 private:
  Sign sign_of(const Event& event, PortRef at) const {
    const auto peer = finder_.find(event.peer);
    // A silent switch is found at just one of the ports that lead to it.
    if (event.cause == "unresponsive" && peer && fabric_.nodes[peer->node].is_switch())
      return {&event, {peer->node}, {}, timing_of(event, question_)};
    return {&event, at, peer, timing_of(event, question_)};
  }

  static PortRef link_of(const Sign& sign) { return std::min(sign.at, sign.peer.value_or(sign.at)); }

  /// The end that is an adapter of the job.
  std::optional<PortRef> host_end(const Sign& sign) const {
    if (hosts_.contains(sign.at.node)) return sign.at;
    const auto peer = sign.peer || sign.at.port == 0 ? sign.peer : fabric_.port(sign.at).peer;
    return peer && hosts_.contains(peer->node) ? peer : std::nullopt;
  }

  double weight_on_path(const Sign& sign) const {
    return std::max(paths_.weight(sign.at), sign.peer ? paths_.weight(*sign.peer) : 0);
  }

  const LooseEnds& loose_ends() const {
    return loose_ends_ ? *loose_ends_ : loose_ends_.emplace(fabric_, job_, paths_);
  }

  /// Nothing tells where this port leads or led.
  static bool is_loose(const Sign& sign) {
    return !sign.event->peer && sign.at.port != 0 &&
           (sign.event->kind == EventKind::link_down || sign.event->cause == "unresponsive");
  }

  /// Those of the job that lack a link, and may have it behind this loose end or silent switch.
  std::vector<std::string> hosts_hidden_by(const Sign& sign) const {
    const bool is_silent_switch = sign.at.port == 0 && sign.event->cause == "unresponsive";
    if (!is_loose(sign) && !is_silent_switch) return {};
    return loose_ends().hosts_behind(*finder_.find(sign.event->at));
  }

  /// Whether a host has several cables, and this round found them all down.
  bool has_lost_all(const std::string& host, history::Timestamp round) {
    const std::set<PortRef>& lost = links_lost_[{host, round}];
    return lost.size() == job_.hosts.at(host).size() &&
           std::ranges::any_of(lost, [&](PortRef at) { return sockets_.of(at) != sockets_.of(*lost.begin()); });
  }

  double weight_of(const Sign& sign) const {
    const Event& event = *sign.event;
    if (event.kind == EventKind::restart && !fabric_.nodes[sign.at.node].is_switch())
      return paths_.weight({sign.at.node});
    // The job's traffic went round a link or a switch that was gone before it began.
    const bool is_gone = event.kind == EventKind::link_down || event.kind == EventKind::switch_lost;
    if (is_gone && sign.timing.kind == Timing::Kind::standing && !host_end(sign) && hosts_hidden_by(sign).empty())
      return 0;
    if (!hosts_hidden_by(sign).empty() && sign.at.port == 0) return Paths::between_broken;
    if (const double weight = weight_on_path(sign); weight > 0) return weight;
    if (is_loose(sign)) return loose_ends().weight(sign.at);
    // Waiting spreads, so a port off the paths can hold up a link that the job shares with others.
    double weight = 0;
    for (const model::PortKey& victim : event.victims) {
      if (const auto at = finder_.find(victim)) weight = std::max<double>(weight, paths_.weight(*at) / 2);
    }
    return weight;
  }

  /// A congested port off the paths, when one on them accounts for all the waiting that the job met.
  bool is_bystander(const Sign& sign) const {
    return sign.event->kind == EventKind::congestion && weight_on_path(sign) == 0 &&
           std::ranges::all_of(sign.event->victims, [this](const model::PortKey& victim) {
             const auto at = finder_.find(victim);
             return !at || paths_.weight(*at) == 0 || explained_victims_.contains(victim);
           });
  }

  void mark_chronic(std::vector<Sign>& signs) {
    std::map<std::pair<PortRef, EventKind>, std::vector<const Event*>> during;
    for (const Sign& sign : signs) {
      if (sign.timing.kind != Timing::Kind::standing) during[{link_of(sign), sign.event->kind}].push_back(sign.event);
    }
    std::set<std::pair<PortRef, EventKind>> chronic;
    for (const auto& [subject, events] : during) {
      if (is_chronic(earlier_[subject], events, question_.window)) chronic.insert(subject);
    }
    for (Sign& sign : signs) {
      sign.is_chronic = sign.timing.kind == Timing::Kind::standing || sign.timing.kind == Timing::Kind::undated ||
                        chronic.contains({link_of(sign), sign.event->kind});
    }
  }

  /// The restart or loss of a node at either end that explains what its link did meanwhile.
  const Sign* absence_behind(const Sign& sign) const {
    const Event& event = *sign.event;
    const bool has_own_cause = event.cause == "unplugged" || event.cause == "signal" || event.cause == "module";
    const bool may_follow = sign.is_of_link_state() || event.kind == EventKind::finding ||
                            event.kind == EventKind::discards || event.kind == EventKind::errors;
    for (const PortRef end : {sign.at, sign.peer.value_or(sign.at)}) {
      const auto found = may_follow ? absences_.find(end.node) : absences_.end();
      for (const Sign& absence : found != absences_.end() ? std::span(found->second) : std::span<const Sign>()) {
        const Event& away = *absence.event;
        const bool is_meanwhile = event.since && event.seen > away.since.value_or(away.time) && event.seen <= away.seen;
        if (is_meanwhile && (!has_own_cause || away.kind == EventKind::switch_lost)) return &absence;
      }
    }
    return nullptr;
  }

  void file_under_node(const Sign& absence, const Sign& sign) {
    const bool is_switch = fabric_.nodes[absence.at.node].is_switch();
    const std::string host = is_switch ? "" : hosts_[absence.at.node];
    Case& found = cases_[{host, is_switch ? sockets_.of({absence.at.node}) : PortRef{}, false}];
    found.kind = is_switch ? Suspect::Kind::switch_node : Suspect::Kind::host;
    found.host = host;
    // The node's own event tells it best, even if only its links' fall into the window.
    if (std::ranges::count(found.signs, absence.event, &Sign::event) == 0) found.signs.push_back(absence);
    Sign& filed = *std::ranges::find(found.signs, absence.event, &Sign::event);
    const bool is_better =
        filed.score == 0 || std::pair(!sign.is_chronic, sign.score) > std::pair(!filed.is_chronic, filed.score);
    if (is_better) std::tie(filed.score, filed.is_chronic) = std::tie(sign.score, sign.is_chronic);
  }

  void file(const Sign& sign) {
    const Event& event = *sign.event;
    const bool is_of_switch = sign.at.port == 0 && fabric_.nodes[sign.at.node].is_switch();
    if (event.kind == EventKind::restart || is_of_switch) return file_under_node(sign, sign);
    if (const Sign* absence = absence_behind(sign)) return file_under_node(*absence, sign);
    if (const auto end = host_end(sign); end && sign.is_of_link_state()) {
      const std::string& host = hosts_[end->node];
      const bool is_hosts_doing = event.cause == "peer_restart" && sign.peer == end;
      if (is_hosts_doing || has_lost_all(host, event.seen)) {
        Case& found = cases_[{host, {}, false}];
        found = {Suspect::Kind::host, std::move(found.signs), host, is_hosts_doing};
        found.signs.push_back(sign);
        return;
      }
    }
    const bool is_congestion = event.kind == EventKind::congestion;
    Case& found = cases_[{"", sockets_.cable_at(sign.at, sign.peer), true}];
    if (found.signs.empty() || !is_congestion)
      found.kind = is_congestion ? Suspect::Kind::congestion : Suspect::Kind::link;
    found.signs.push_back(sign);
  }

  std::string when(const Sign& sign) const {
    const Event& event = *sign.event;
    const auto clock = [this](history::Timestamp time) { return history::short_time(time, question_.now); };
    if (!event.since)
      return sign.timing.kind == Timing::Kind::standing ? "since before the history began" : "at an unknown time";
    if (sign.timing.kind == Timing::Kind::undated) return "at some time since " + clock(*event.since);
    if (sign.timing.kind == Timing::Kind::standing) return "since " + clock(event.time);
    const bool is_exact = event.time != event.seen || event.time - *event.since < 2s;
    return is_exact ? "at " + clock(event.time)
                    : fmt::format("between {} and {}", clock(*event.since), clock(event.time));
  }

  std::string words_for(const Sign& sign, const Case& found) const {
    const Event& event = *sign.event;
    if (found.kind == Suspect::Kind::host) {
      const bool has_restarted = event.kind == EventKind::restart || found.is_certain;
      return fmt::format(
          "{}, the host {} itself {}", when(sign), found.host,
          has_restarted ? "restarted" : "went away with all its links, as when it reboots or loses power");
    }
    std::string words = fmt::format("{}, {}", when(sign), event.message);
    if (event.is_lasting() && event.id != 0 && !event.ended) words += ", and that has not ended";
    if (event.is_lasting() && event.ended > event.seen)
      words += ", until " + history::short_time(*event.ended, question_.now);
    if (event.kind == EventKind::congestion && weight_on_path(sign) == 0) words += ", on links that the job shares";
    if (const auto hidden = hosts_hidden_by(sign); !hidden.empty())
      words += "; it may have cut off " + checks::some_of(hidden);
    return words;
  }

  Suspect conclude(Case& found) const {
    std::ranges::stable_sort(found.signs, {}, [](const Sign& sign) { return std::pair(sign.is_chronic, -sign.score); });
    const Sign& best = found.signs.front();
    Suspect suspect{
        found.kind, best.at, best.peer, best.event->time, best.score, best.is_chronic, words_for(best, found)};
    if (found.kind == Suspect::Kind::host && !hosts_.contains(best.at.node) && best.peer) {
      suspect.at = *best.peer;
      suspect.peer = best.at;
    }
    const auto repeats = static_cast<std::size_t>(std::ranges::count_if(found.signs, [&](const Sign& sign) {
      return sign.event->kind == best.event->kind && sign.event->seen != best.event->seen;
    }));
    if (repeats > 0) suspect.evidence += fmt::format("; likewise {}", counted(repeats, "other time"));
    // Another kind of sign is a second witness.
    std::set<EventKind> kinds{best.event->kind};
    for (const Sign& sign : found.signs) {
      if (found.kind == Suspect::Kind::host || !kinds.insert(sign.event->kind).second) continue;
      if (sign.is_chronic == best.is_chronic) suspect.score += sign.score / 5;
      if (kinds.size() <= 3) suspect.evidence += "; " + words_for(sign, found);
    }
    if (best.timing.kind == Timing::Kind::perhaps)
      suspect.evidence += ", which may have been outside the time asked about";
    if (best.is_chronic && best.timing.kind != Timing::Kind::undated)
      suspect.evidence += "; it was no better before the job";
    suspect.evidence[0] = static_cast<char>(std::toupper(suspect.evidence[0]));
    suspect.evidence += '.';
    suspect.hint = hint_for(suspect, *best.event, fabric_);
    return suspect;
  }

  const model::Fabric& fabric_;
  const Job& job_;
  const Paths& paths_;
  const Question& question_;
  const history::PortFinder finder_;
  const history::Sockets sockets_;
  mutable std::optional<LooseEnds> loose_ends_;  ///< seldom needed, and dear on a large fabric
  std::map<NodeId, std::string> hosts_;
  std::map<NodeId, std::vector<Sign>> absences_;
  std::map<std::pair<PortRef, EventKind>, std::vector<const Event*>> earlier_;
  std::map<std::pair<std::string, history::Timestamp>, std::set<PortRef>> links_lost_;  ///< by host and round
  std::set<model::PortKey> explained_victims_;
  /// By host, or by switch, or by cable, for which the last is true.
  std::map<std::tuple<std::string, PortRef, bool>, Case> cases_;
};

}  // namespace

std::string_view to_string(Suspect::Kind kind) {
  constexpr std::array<std::string_view, 4> names{"link", "switch", "host", "congestion"};
  return names.at(static_cast<std::size_t>(kind));
}

history::Window context_of(history::Window window) { return {window.since - 24h, window.until + 1h}; }

void drop_idle_links(model::Fabric& fabric, std::span<const Event> events, history::Window window) {
  const history::PortFinder finder(fabric);
  for (const Event& event : events) {
    if (event.kind != EventKind::link_down || timing_of(event, {window}).kind != Timing::Kind::standing) continue;
    const auto at = finder.find(event.at);
    const auto peer = at ? fabric.port(*at).peer : std::nullopt;
    if (!peer || !fabric.nodes[at->node].is_switch() || !fabric.nodes[peer->node].is_switch()) continue;
    if (event.ended && *event.ended < window.until) continue;
    fabric.port(*at).peer = fabric.port(*peer).peer = std::nullopt;
  }
}

std::vector<Suspect> rank_suspects(const model::Fabric& fabric, const Job& job, const Paths& paths,
                                   std::span<const Event> events, const Question& question) {
  return Ranker(fabric, job, paths, question).rank(events);
}

}  // namespace ibsh::suspects
