#include "engine/engine.h"

#include <utility>

#include "base/text.h"

namespace ibsh::engine {
namespace {

using namespace std::chrono_literals;
using transport::Duration;

/// The kernel reports most timeouts itself; our own deadline, a little later, is for those that it does not.
constexpr Duration grace = 20ms;
/// A signal that comes just before a wait is noticed this much later at most.
constexpr Duration longest_wait = 100ms;
constexpr Duration first_busy_pause = 4ms;
/// A brief request waits this many usual round trips, and at least this share of the timeout.
constexpr unsigned brief_round_trips = 8;
constexpr unsigned brief_timeouts_in_a_whole = 50;
constexpr unsigned most_busy_replies = 8;
constexpr unsigned most_redirects = 3;
/// A flood of strays must not put deadlines off for ever.
constexpr unsigned most_strays_in_a_row = 1024;

std::size_t device_of(const Request& request) {
  if (request.mad.header.mad_class != wire::MadClass::directed_smp) return request.to.lid.value;
  const auto path = bytes_of(request.mad).subspan(offsetof(wire::Smp, initial_path), sizeof(wire::Smp::initial_path));
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(path.data()), path.size()});
}

/// The SMP device of an adapter that has two sends nothing by LID.
void send_by_route(Request& request, const LidDirectory& directory) {
  if (request.mad.header.mad_class != wire::MadClass::lid_routed_smp) return;
  const LidDirectory::Entry* owner = directory.find(request.to.lid);
  if (owner == nullptr || !owner->route) return;
  auto smp = wire::recast<wire::Smp>(request.mad);
  wire::set_route(smp, *owner->route);
  request.mad = wire::recast<wire::Mad>(smp);
  request.to.lid = Lid{Lid::permissive};
}

std::uint16_t status_of(const wire::MadHeader& header) {
  const bool is_directed = header.mad_class == wire::MadClass::directed_smp;
  return static_cast<std::uint16_t>(header.status & ~(is_directed ? unsigned{wire::status::returning} : 0U));
}

}  // namespace

void fail_read_only() { fail(ErrorKind::read_only, "this would change a device, and ibsh runs with --read-only"); }

Engine::Engine(std::unique_ptr<transport::Transport> transport, const Settings& settings, Keys keys, Monitor& monitor)
    : transport_(std::move(transport)),
      timeout_(settings.timeout),
      retries_(settings.retries),
      read_only_(settings.read_only),
      total_window_(settings.total_window),
      keys_(std::move(keys)),
      monitor_(monitor),
      smps_(settings.smp_window),
      gmps_(settings.gmp_window) {}

void Engine::submit(const Request& request, Callback on_reply) {
  if (read_only_ && request.changes_device) {
    abandon();
    fail_read_only();
  }
  auto exchange = std::make_unique<Exchange>(Exchange{request, std::move(on_reply)});
  keys_.stamp(exchange->request, port().guid, directory_);
  if (port().has_separate_smi) send_by_route(exchange->request, directory_);
  exchange->device = device_of(exchange->request);
  ++submitted_;
  Window& window = window_for(*exchange);
  window.add(std::move(exchange));
}

std::uint64_t Engine::key_for(Request request) const {
  keys_.stamp(request, port().guid, directory_);
  return request.mad.key;
}

void Engine::after(Duration time, std::function<void()> action) {
  ++submitted_;
  timers_.emplace(now() + time, std::move(action));
}

void Engine::run(std::string_view task) {
  const std::uint64_t changes_before = statistics_.changes;
  try {
    while (finished_ < submitted_) {
      if (!monitor_.is_uninterrupted() && monitor_.take_stop_request()) {
        const std::uint64_t changes = statistics_.changes - changes_before;
        if (changes == 0) fail(ErrorKind::interrupted, "interrupted");
        fail(ErrorKind::interrupted, "interrupted after sending {}, which may have taken effect",
             counted(changes, "change"));
      }
      if (!task.empty()) monitor_.progress(task, finished_, submitted_, "MADs");
      step();
    }
  } catch (...) {
    // The callbacks refer to a caller that is about to unwind.
    abandon();
    throw;
  }
  submitted_ = finished_ = 0;
  monitor_.progress_ended();
}

Reply Engine::call(const Request& request) {
  Reply result;
  submit(request, [&](const Reply& reply) { result = reply; });
  run("waiting for a reply");
  return result;
}

Window& Engine::window_for(const Exchange& exchange) {
  return is_smp(exchange.request.mad.header.mad_class) ? smps_ : gmps_;
}

void Engine::step() {
  ring_timers();
  fill_windows();
  if (flights_.empty() && timers_.empty()) return;
  transport::Time first_due = timers_.empty() ? transport::Time::max() : timers_.begin()->first;
  for (const Flight& flight : flights_) first_due = std::min(first_due, flight.due);
  Duration wait = std::clamp(first_due - now(), Duration::zero(), longest_wait);
  // Replies that are already waiting count, however long this process was held up.
  // Sending in bursts wakes the other side less often, but the window must not run dry meanwhile.
  const std::size_t refill_at = flights_.size() * 3 / 4;
  for (unsigned strays = 0; strays < most_strays_in_a_row && transport_->receive(incoming_, std::exchange(wait, {}));) {
    if (!take_incoming()) {
      ++strays;
    } else if (flights_.empty() || (flights_.size() <= refill_at && now() < first_due)) {
      return;
    }
  }
  if (now() < first_due) return;
  expire();
}

void Engine::fill_windows() {
  for (Window* window : {&smps_, &gmps_}) {
    while (!total_window_ || smps_.admitted() + gmps_.admitted() < *total_window_) {
      auto exchange = window->admit();
      if (!exchange) break;
      transmit(std::move(exchange));
    }
  }
}

void Engine::transmit(std::unique_ptr<Exchange> exchange) {
  Request& request = exchange->request;
  // Each try has a new id: the kernel refuses one that is still pending.
  request.mad.header.transaction_id = ++last_transaction_id_;
  const Duration timeout = timeout_for(request);
  const std::error_code error =
      transport_->send(request.to, bytes_of(request.mad), request.awaits_reply ? timeout : 0ms);
  if (error) {
    // After an earlier try, "not sent" would be untrue.
    const Outcome outcome = exchange->losses == 0 ? Outcome::not_sent : Outcome::no_reply;
    return finish(std::move(exchange), {.outcome = outcome, .send_error = error});
  }
  ++statistics_.sent;
  if (request.changes_device) ++statistics_.changes;
  if (!request.awaits_reply) return finish(std::move(exchange), {.outcome = Outcome::ok});
  const transport::Time time = now();
  flights_.push_back({last_transaction_id_, time,
                      time + timeout + (request.is_brief ? std::min(grace, timeout / 2) : grace), std::move(exchange)});
}

bool Engine::take_incoming() {
  const auto header = wire::load<wire::MadHeader>(incoming_.bytes);
  const auto flight = std::ranges::find_if(flights_, [&](const Flight& candidate) {
    return candidate.transaction_id == header.transaction_id.value() &&
           candidate.exchange->request.mad.header.mad_class == header.mad_class;
  });
  if (flight == flights_.end() || !(incoming_.timed_out || is_response(header.method))) {
    if (!incoming_.timed_out) ++statistics_.strays;
    return false;
  }
  if (!incoming_.timed_out) {
    constexpr int weight = 8;
    const Duration taken = now() - flight->sent;
    round_trip_ = round_trip_ ? *round_trip_ + (taken - *round_trip_) / weight : taken;
  }
  auto exchange = std::move(flight->exchange);
  flights_.erase(flight);
  if (incoming_.timed_out) {
    retry_or_finish(std::move(exchange), Outcome::no_reply);
  } else {
    judge(std::move(exchange), header);
  }
  return true;
}

void Engine::judge(std::unique_ptr<Exchange> exchange, const wire::MadHeader& header) {
  const Request& request = exchange->request;
  const std::uint16_t status = status_of(header);
  const bool is_redirect = (status & wire::status::redirect) != 0 && header.attribute_id == wire::ClassPortInfo::id;
  if (header.attribute_id != request.mad.header.attribute_id && !is_redirect)
    return retry_or_finish(std::move(exchange), Outcome::malformed);
  // Busy and redirect both mean that the device did not act, so any request may go again.
  if ((status & wire::status::busy) != 0) {
    ++statistics_.busy;
    if (exchange->busy_replies < most_busy_replies) {
      const Duration pause = first_busy_pause * (1U << exchange->busy_replies++);
      flights_.push_back({std::nullopt, now(), now() + pause, std::move(exchange)});
      return;
    }
  } else if ((status & wire::status::redirect) != 0 && follow_redirect(*exchange)) {
    return transmit(std::move(exchange));
  }
  if (status == wire::status::ok && incoming_.bytes.size() < request.least_reply_size)
    return retry_or_finish(std::move(exchange), Outcome::malformed);
  const Outcome outcome = status == wire::status::ok ? Outcome::ok : Outcome::bad_status;
  Reply reply{.outcome = outcome, .status = status, .bytes = std::move(incoming_.bytes)};
  finish(std::move(exchange), reply);
  incoming_.bytes = std::move(reply.bytes);  // saves the next reply an allocation
}

bool Engine::follow_redirect(Exchange& exchange) const {
  const wire::MadClass mad_class = exchange.request.mad.header.mad_class;
  const auto target = wire::load<wire::ClassPortInfo>(incoming_.bytes, wire::data_offset(mad_class));
  // A redirect by GID alone would need a path query; without both, the agent has only moved to another QP.
  const bool needs_gid = target.redirect_lid == 0 && (target.redirect_gid.prefix != 0 || target.redirect_gid.guid != 0);
  const unsigned qp = wire::class_port_info::redirect_qp.get(target);
  if (is_smp(mad_class) || needs_gid || qp == 0 || exchange.redirects == most_redirects) return false;
  ++exchange.redirects;
  transport::Address& to = exchange.request.to;
  if (target.redirect_lid != 0) to.lid = Lid{target.redirect_lid};
  if (target.redirect_p_key != 0) to.p_key = target.redirect_p_key;
  to.qp = qp;
  to.sl = static_cast<std::uint8_t>(wire::class_port_info::redirect_sl.get(target));
  return true;
}

Duration Engine::timeout_for(const Request& request) const {
  const Duration whole = std::max<Duration>(timeout_ * request.patience, request.least_timeout);
  if (!request.is_brief || !round_trip_) return whole;
  return std::clamp<Duration>(brief_round_trips * *round_trip_, whole / brief_timeouts_in_a_whole, whole);
}

void Engine::expire() {
  const transport::Time time = now();
  const auto first_due =
      std::ranges::stable_partition(flights_, [time](const Flight& flight) { return flight.due > time; }).begin();
  std::vector<Flight> due(std::make_move_iterator(first_due), std::make_move_iterator(flights_.end()));
  flights_.erase(first_due, flights_.end());
  for (Flight& flight : due) {
    if (flight.transaction_id) {
      retry_or_finish(std::move(flight.exchange), Outcome::no_reply);
    } else {
      transmit(std::move(flight.exchange));
    }
  }
}

void Engine::ring_timers() {
  while (!timers_.empty() && timers_.begin()->first <= now()) {
    ++finished_;
    timers_.extract(timers_.begin()).mapped()();
  }
}

void Engine::retry_or_finish(std::unique_ptr<Exchange> exchange, Outcome outcome) {
  if (outcome == Outcome::no_reply) ++statistics_.timeouts;
  if (exchange->request.repeatable && exchange->losses++ < retries_) return transmit(std::move(exchange));
  finish(std::move(exchange), {.outcome = outcome});
}

void Engine::finish(std::unique_ptr<Exchange> exchange, const Reply& reply) {
  window_for(*exchange).release(*exchange);
  ++finished_;
  exchange->on_reply(reply);
}

void Engine::abandon() {
  flights_.clear();
  timers_.clear();
  smps_.clear();
  gmps_.clear();
  submitted_ = finished_ = 0;
  monitor_.progress_ended();
}

}  // namespace ibsh::engine
