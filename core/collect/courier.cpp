#include "collect/courier.h"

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

Courier::Courier(engine::Engine& engine, model::Fabric& fabric, const engine::Settings& settings)
    : engine_(engine), fabric_(fabric), paths_(fabric), retries_(settings.retries), window_(settings.smp_window) {}

void Courier::ask(PortRef at, std::uint16_t attribute_id, std::uint32_t modifier, engine::Callback on_reply) {
  ready_.push_back({at, attribute_id, modifier, std::move(on_reply)});
}

void Courier::ask_across(PortRef from, engine::Callback on_reply) {
  ready_.push_back({from, wire::NodeInfo::id, 0, std::move(on_reply), true});
}

unsigned Courier::tries() const {
  constexpr unsigned telling_recoveries = 3;
  return 1 + (retries_ * (recoveries_ >= telling_recoveries ? 3 : 1));
}

void Courier::run(std::string_view task) {
  while (!ready_.empty()) {
    dispatch();
    engine_.run(task);
    for (Errand& errand : std::exchange(exhausted_, {})) {
      if (has_untried_way(errand)) {
        errand.losses = 0;
        ready_.push_back(std::move(errand));
      } else {
        errand.on_reply(errand.last_reply);
      }
    }
  }
}

void Courier::dispatch() {
  // Enough for the engine to spread its window over several nodes.
  while (!ready_.empty() && holding_places_ < 4 * window_) {
    Desk& desk = desks_[ready_.front().at.node];
    const bool must_wait = desk.under_way == window_;
    Errands& next_place = must_wait ? desk.waiting : under_way_;
    next_place.splice(next_place.end(), ready_, ready_.begin());
    if (must_wait) continue;
    ++desk.under_way;
    ++holding_places_;
    under_way_.back().holds_place = true;
    send(std::prev(under_way_.end()));
  }
}

void Courier::send(Errands::iterator errand) {
  DirectedRoute& route = errand->route = paths_.route_to(errand->at);
  if (errand->goes_across && route.is_full()) {
    // A detour has grown too long for one more hop.
    take_reply(errand, {.outcome = engine::Outcome::no_reply});
    return;
  }
  if (errand->goes_across) route = route.then(errand->at.port);
  engine_.submit(
      single_try(route, errand->attribute_id, errand->modifier),
      [this, errand](const Reply& reply) {
        take_reply(errand, reply);
        dispatch();
      },
      [this, errand] {
        free_place(*errand);
        dispatch();
      });
}

void Courier::free_place(Errand& errand) {
  if (!std::exchange(errand.holds_place, false)) return;
  Desk& desk = desks_[errand.at.node];
  --desk.under_way;
  --holding_places_;
  if (!desk.waiting.empty()) ready_.splice(ready_.begin(), desk.waiting, desk.waiting.begin());
}

void Courier::take_reply(Errands::iterator errand, const Reply& reply) {
  free_place(*errand);
  const DirectedRoute& route = errand->route;
  if (is_lost(reply)) {
    if (std::ranges::count(fabric_.doubtful_routes, route) == 0) fabric_.doubtful_routes.push_back(route);
  } else {
    paths_.clear(route);
    if (errand->losses > 0) note_recovery();
  }
  if (!is_lost(reply) || errand->goes_across) {
    const engine::Callback on_reply = std::move(errand->on_reply);
    under_way_.erase(errand);
    on_reply(reply);
    return;
  }
  note_loss(*errand);
  errand->last_reply = reply;
  const bool goes_again = errand->losses < tries();
  (goes_again ? ready_ : exhausted_).splice(goes_again ? ready_.begin() : exhausted_.end(), under_way_, errand);
}

void Courier::note_loss(Errand& errand) {
  paths_.blame(errand.route);
  const auto entries = entries_along(fabric_, errand.route);
  if (!std::exchange(errand.was_ever_lost, true)) errand.always_entered = entries;
  ++errand.losses;
  std::erase_if(errand.always_entered, [&](PortRef entry) { return std::ranges::count(entries, entry) == 0; });
}

bool Courier::has_untried_way(const Errand& errand) {
  const auto entries = entries_along(fabric_, paths_.route_to(errand.at));
  return std::ranges::any_of(errand.always_entered,
                             [&](PortRef entry) { return std::ranges::count(entries, entry) == 0; });
}

}  // namespace ibsh::collect
