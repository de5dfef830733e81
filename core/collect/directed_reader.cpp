#include "collect/directed_reader.h"

#include <utility>

#include "mgmt/smp.h"

namespace ibsh::collect {

using engine::Reply;
using model::PortRef;

namespace {

std::string hops_of(const DirectedRoute& route) { return {route.hops().begin(), route.hops().end()}; }

}  // namespace

engine::Request single_try(const DirectedRoute& route, std::uint16_t attribute_id, std::uint32_t modifier) {
  engine::Request request = mgmt::smp_request(route, wire::Method::get, attribute_id, modifier);
  request.repeatable = false;
  return request;
}

bool is_lost(const Reply& reply) {
  return reply.outcome == engine::Outcome::no_reply || reply.outcome == engine::Outcome::malformed;
}

DirectedReader::DirectedReader(engine::Engine& engine, model::Fabric& fabric, const engine::Settings& settings)
    : engine_(engine), fabric_(fabric), paths_(fabric), retries_(settings.retries), window_(settings.smp_window) {
  for (const DirectedRoute& route : fabric.doubtful_routes) doubtful_routes_.insert(hops_of(route));
}

void DirectedReader::ask(PortRef at, std::uint16_t attribute_id, std::uint32_t modifier, engine::Callback on_reply) {
  ready_.push_back({at, attribute_id, modifier, std::move(on_reply)});
}

void DirectedReader::ask_across(PortRef from, unsigned losses, engine::Callback on_reply) {
  ready_.push_back({from, wire::NodeInfo::id, 0, std::move(on_reply), true});
  ready_.back().losses = losses;
}

bool DirectedReader::is_lossy() const {
  constexpr unsigned telling_recoveries = 3;
  return retries_ > 0 && recoveries_ >= telling_recoveries;
}

unsigned DirectedReader::tries() const { return 1 + (retries_ * (is_lossy() ? 3 : 1)); }

/// A request holds its place in the window until its timeout. So once whole timeouts have shown that the fabric loses
/// requests rather than answers late, some tries wait only briefly.
bool DirectedReader::expects_loss(const Transaction& transaction) const {
  constexpr unsigned brief_first_tries = 2;
  constexpr std::size_t several_silent_ports = 8;
  constexpr std::size_t many_silent_ports = 64;
  if (is_lossy() && transaction.losses < brief_first_tries) return true;
  if (!transaction.goes_across) return false;
  return waited_out_.size() > (has_waited_out(transaction.at) ? several_silent_ports : many_silent_ports);
}

void DirectedReader::run(std::string_view task) {
  while (!ready_.empty()) {
    dispatch();
    engine_.run(task);
    for (Transaction& transaction : std::exchange(exhausted_, {})) {
      if (has_untried_way(transaction)) {
        transaction.losses = 0;
        ready_.push_back(std::move(transaction));
      } else {
        transaction.on_reply(transaction.last_reply);
      }
    }
  }
}

void DirectedReader::dispatch() {
  // Enough for the engine to spread its window over several nodes.
  while (!ready_.empty() && under_way_.size() < 4 * window_) {
    NodeQueue& queue = queues_[ready_.front().at.node];
    const bool must_wait = queue.under_way == window_;
    Transactions& next_place = must_wait ? queue.waiting : under_way_;
    next_place.splice(next_place.end(), ready_, ready_.begin());
    if (must_wait) continue;
    ++queue.under_way;
    send(std::prev(under_way_.end()));
  }
}

void DirectedReader::send(Transactions::iterator transaction) {
  DirectedRoute& route = transaction->route = paths_.route_to(transaction->at);
  if (transaction->goes_across && route.is_full()) {
    // A detour has grown too long for one more hop.
    take_reply(transaction, {.outcome = engine::Outcome::no_reply});
    return;
  }
  if (transaction->goes_across) route = route.then(transaction->at.port);
  engine::Request request = single_try(route, transaction->attribute_id, transaction->modifier);
  request.is_brief = transaction->is_brief = expects_loss(*transaction);
  engine_.submit(request, [this, transaction](const Reply& reply) {
    take_reply(transaction, reply);
    dispatch();
  });
}

void DirectedReader::free_place(const Transaction& transaction) {
  NodeQueue& queue = queues_[transaction.at.node];
  --queue.under_way;
  if (!queue.waiting.empty()) ready_.splice(ready_.begin(), queue.waiting, queue.waiting.begin());
}

void DirectedReader::take_reply(Transactions::iterator transaction, const Reply& reply) {
  free_place(*transaction);
  const DirectedRoute& route = transaction->route;
  if (is_lost(reply)) {
    if (doubtful_routes_.insert(hops_of(route)).second) fabric_.doubtful_routes.push_back(route);
    if (transaction->goes_across && !transaction->is_brief) waited_out_.insert(transaction->at);
  } else {
    if (transaction->goes_across) waited_out_.erase(transaction->at);
    paths_.clear(route);
    if (transaction->losses > 0) ++recoveries_;
  }
  if (!is_lost(reply) || transaction->goes_across) {
    const engine::Callback on_reply = std::move(transaction->on_reply);
    under_way_.erase(transaction);
    on_reply(reply);
    return;
  }
  note_loss(*transaction);
  transaction->last_reply = reply;
  const bool goes_again = transaction->losses < tries();
  (goes_again ? ready_ : exhausted_).splice(goes_again ? ready_.begin() : exhausted_.end(), under_way_, transaction);
}

void DirectedReader::note_loss(Transaction& transaction) {
  // Each blame may cost a search of the whole fabric. Where losses are everywhere, only a run of them points at a
  // cable.
  constexpr unsigned recoveries_of_widespread_loss = 16;
  constexpr unsigned losses_by_chance = 2;
  if (recoveries_ < recoveries_of_widespread_loss || transaction.losses >= losses_by_chance)
    paths_.blame(transaction.route);
  const auto entries = entries_along(fabric_, transaction.route);
  if (!std::exchange(transaction.was_ever_lost, true)) transaction.always_entered = entries;
  ++transaction.losses;
  std::erase_if(transaction.always_entered, [&](PortRef entry) { return std::ranges::count(entries, entry) == 0; });
}

bool DirectedReader::has_untried_way(const Transaction& transaction) {
  const auto entries = entries_along(fabric_, paths_.route_to(transaction.at));
  return std::ranges::any_of(transaction.always_entered,
                             [&](PortRef entry) { return std::ranges::count(entries, entry) == 0; });
}

}  // namespace ibsh::collect
