#include "collect/directed_reader.h"

#include <utility>

#include "mgmt/smp.h"

namespace ibsh::collect {

using engine::Reply;
using model::PortRef;

engine::Request single_try(const DirectedRoute& route, std::uint16_t attribute_id, std::uint32_t modifier) {
  engine::Request request = mgmt::smp_request(route, wire::Method::get, attribute_id, modifier);
  request.repeatable = false;
  return request;
}

bool is_lost(const Reply& reply) {
  return reply.outcome == engine::Outcome::no_reply || reply.outcome == engine::Outcome::malformed;
}

DirectedReader::DirectedReader(engine::Engine& engine, model::Fabric& fabric, const engine::Settings& settings)
    : engine_(engine), fabric_(fabric), paths_(fabric), retries_(settings.retries), window_(settings.smp_window) {}

void DirectedReader::ask(PortRef at, std::uint16_t attribute_id, std::uint32_t modifier, engine::Callback on_reply) {
  ready_.push_back({at, attribute_id, modifier, std::move(on_reply)});
}

void DirectedReader::ask_across(PortRef from, engine::Callback on_reply) {
  ready_.push_back({from, wire::NodeInfo::id, 0, std::move(on_reply), true});
}

unsigned DirectedReader::tries() const {
  constexpr unsigned telling_recoveries = 3;
  return 1 + (retries_ * (recoveries_ >= telling_recoveries ? 3 : 1));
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
  while (!ready_.empty() && holding_places_ < 4 * window_) {
    NodeQueue& queue = queues_[ready_.front().at.node];
    const bool must_wait = queue.under_way == window_;
    Transactions& next_place = must_wait ? queue.waiting : under_way_;
    next_place.splice(next_place.end(), ready_, ready_.begin());
    if (must_wait) continue;
    ++queue.under_way;
    ++holding_places_;
    under_way_.back().holds_place = true;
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
  engine_.submit(
      single_try(route, transaction->attribute_id, transaction->modifier),
      [this, transaction](const Reply& reply) {
        take_reply(transaction, reply);
        dispatch();
      },
      [this, transaction] {
        free_place(*transaction);
        dispatch();
      });
}

void DirectedReader::free_place(Transaction& transaction) {
  if (!std::exchange(transaction.holds_place, false)) return;
  NodeQueue& queue = queues_[transaction.at.node];
  --queue.under_way;
  --holding_places_;
  if (!queue.waiting.empty()) ready_.splice(ready_.begin(), queue.waiting, queue.waiting.begin());
}

void DirectedReader::take_reply(Transactions::iterator transaction, const Reply& reply) {
  free_place(*transaction);
  const DirectedRoute& route = transaction->route;
  if (is_lost(reply)) {
    if (std::ranges::count(fabric_.doubtful_routes, route) == 0) fabric_.doubtful_routes.push_back(route);
  } else {
    paths_.clear(route);
    if (transaction->losses > 0) note_recovery();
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
