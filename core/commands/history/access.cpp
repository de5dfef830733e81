#include "commands/history/access.h"

#include "base/text.h"
#include "history/topology.h"
#include "model/names.h"

namespace ibsh::commands {

using model::PortKey;
using model::Timestamp;

std::shared_ptr<const history::Store> open_history(Session& session) {
  if (const auto& recorder = session.recording().recorder) return recorder->state().round ? recorder->store() : nullptr;
  return session.history_path() ? history::Store::open(*session.history_path()) : nullptr;
}

std::shared_ptr<const history::Store> require_history(Session& session) {
  auto store = open_history(session);
  if (store) return store;
  fail(ErrorKind::file, "there is no history{}: `ib record` or `ib watch` starts one",
       session.history_path() ? " in " + printable(*session.history_path()) : " yet");
}

history::Source live_source(Session& session) {
  return {session.linked_engine(), session.settings(), [&session] { return session.sweep(); },
          [&session] { return session.now(); }};
}

Timestamp now_in(Session& session, const history::Store* store) {
  return store != nullptr && store->is_simulated() ? std::max(session.now(), store->last_round()->time) : session.now();
}

std::optional<Timestamp> time_option(const Arguments& arguments, std::string_view name, Timestamp now) {
  const auto text = arguments.option(name);
  if (!text) return std::nullopt;
  return within(fmt::format("-{}", name), [&] { return history::parse_time(*text, now); });
}

history::Window window_in(const Arguments& arguments, Timestamp now, history::Window usual) {
  const auto since = time_option(arguments, "since", now);
  const auto until = time_option(arguments, "until", now);
  history::Window window{since.value_or(usual.since), until.value_or(usual.until)};
  if (!since && until && (*until <= usual.since || usual.until == now))
    window.since = *until - (usual.until - usual.since);
  if (!until && window.since >= usual.until) window.until = now;
  if (window.since > window.until) {
    fail(ErrorKind::value, "-since is {}, which is after {}{}", history::short_time(window.since, now),
         until ? "-until, " : "now, ", history::short_time(window.until, now));
  }
  // Times are printed in whole seconds.
  if (until && *until == std::chrono::floor<std::chrono::seconds>(*until))
    window.until += std::chrono::milliseconds(999);
  return window;
}

model::Fabric named_atlas(Session& session, const history::Store& store, std::optional<std::int64_t> round) {
  model::Fabric atlas = history::atlas_at(store, round.value_or(store.last_round()->id));
  session.names().apply(atlas);
  return atlas;
}

EventPresenter::EventPresenter(const model::Fabric& fabric) : fabric_(fabric), finder_(fabric) {
  for (const model::Node& node : fabric.nodes) ++namesakes_[model::short_name(node)];
}

Record EventPresenter::port_keys(const std::optional<PortKey>& at, const std::optional<PortKey>& peer) const {
  Record keys;
  for (const auto& [prefix, key] : {std::pair("", at), std::pair("peer_", peer)}) {
    const auto found = finder_.find(key);
    keys.push_back({fmt::format("{}guid", prefix), key ? Value(key->node) : Value()});
    keys.push_back({fmt::format("{}name", prefix), found ? Value(fabric_.nodes[found->node].name) : Value()});
    keys.push_back({fmt::format("{}port", prefix), key && key->port != 0 ? Value(key->port) : Value()});
  }
  return keys;
}

std::string EventPresenter::label(const PortKey& key) const {
  const auto at = finder_.find(key);
  if (!at) return to_string(key.node) + (key.port != 0 ? fmt::format("/{}", key.port) : "");
  const model::Node& node = fabric_.nodes[at->node];
  // Unmanaged switches all have one name.
  const std::string name = model::short_name(node);
  return (namesakes_.at(name) > 1 ? to_string(key.node) : name) +
         (key.port != 0 ? '/' + model::port_label(node, key.port) : "");
}

std::string EventPresenter::place(const std::optional<PortKey>& at, const std::optional<PortKey>& peer) const {
  return (at ? label(*at) : "fabric") + (peer ? " - " + label(*peer) : "");
}

Record EventPresenter::row(const history::Event& event) const {
  const auto time = [](std::optional<Timestamp> maybe) { return maybe ? Value(history::iso_time(*maybe)) : Value(); };
  const auto text = [](const std::string& maybe) { return maybe.empty() ? Value() : Value(maybe); };
  Record row{{"time", time(event.time)}, {"event", to_string(event.kind)}};
  std::ranges::move(port_keys(event.at, event.peer), std::back_inserter(row));
  row.insert(row.end(), {{"message", event.message},
                         {"cause", text(event.cause)},
                         {"since", time(event.since)},
                         {"ended", event.is_lasting() ? time(event.ended) : Value()},
                         {"serial", text(event.serial)}});
  return row;
}

Record EventPresenter::table_row(const history::Event& event, Timestamp now) const {
  return {{"time", history::short_time(event.time, now)},
          {"event", to_string(event.kind)},
          {"place", place(event.at, event.peer)},
          {"message", event.message}};
}

}  // namespace ibsh::commands
