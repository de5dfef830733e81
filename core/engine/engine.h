#pragma once

#include <map>

#include "base/monitor.h"
#include "engine/keys.h"
#include "engine/window.h"

namespace ibsh::engine {

constexpr std::chrono::milliseconds longest_timeout = std::chrono::hours(1);

struct Settings {
  std::chrono::milliseconds timeout{500};
  unsigned retries = 3;
  std::size_t smp_window = 8;  ///< small, because VL15 has no flow control and drops the SM's packets too
  std::size_t gmp_window = 128;
  std::optional<std::size_t> total_window;  ///< for both together
  bool read_only = false;
};

struct Statistics {
  std::uint64_t sent = 0;
  std::uint64_t changes = 0;  ///< of those sent, how many could change a device
  std::uint64_t timeouts = 0;
  std::uint64_t busy = 0;
  std::uint64_t strays = 0;  ///< replies that came late, twice or unasked
};

/// The one path to the wire. Every request ends in exactly one call of its callback, unless `run` fails.
class Engine {
 public:
  Engine(std::unique_ptr<transport::Transport> transport, const Settings& settings, Keys keys, Monitor& monitor);

  /// Queues a request for `run`. It keeps its place in the window until its reply or its timeout. A callback may
  /// submit more.
  void submit(const Request& request, Callback on_reply);
  /// Has `run` call `action` once this time has passed.
  void after(transport::Duration time, std::function<void()> action);
  /// Works until every request has ended. If it is asked to stop, or a callback fails, it drops them all and fails.
  /// It reports its progress as `task`, unless that is empty.
  void run(std::string_view task);
  Reply call(const Request& request);

  /// For steps that must not be parted.
  struct Uninterrupted : Monitor::Uninterrupted {
    explicit Uninterrupted(Engine& engine) : Monitor::Uninterrupted(engine.monitor_) {}
  };

  void set_timeout(std::chrono::milliseconds timeout) { timeout_ = timeout; }
  /// The key that `submit` would give this request.
  std::uint64_t key_for(Request request) const;
  /// Whether requests by LID need a directory: for the port's own keys, or to send SMPs by directed route.
  bool uses_directory() const { return keys_.has_keys_per_port() || port().has_separate_smi; }
  void set_directory(LidDirectory directory) { directory_ = std::move(directory); }
  const Statistics& statistics() const { return statistics_; }
  const transport::LocalPort& port() const { return transport_->port(); }
  transport::Time now() const { return transport_->now(); }

 private:
  struct Flight {
    std::optional<std::uint32_t> transaction_id;  ///< none while it waits out a busy device
    transport::Time sent;
    transport::Time due;
    std::unique_ptr<Exchange> exchange;
  };

  Window& window_for(const Exchange& exchange);
  void step();
  void fill_windows();
  void transmit(std::unique_ptr<Exchange> exchange);
  bool take_incoming();
  void judge(std::unique_ptr<Exchange> exchange, const wire::MadHeader& header);
  bool follow_redirect(Exchange& exchange) const;
  transport::Duration timeout_for(const Request& request) const;
  void expire();
  void ring_timers();
  void retry_or_finish(std::unique_ptr<Exchange> exchange, Outcome outcome);
  void finish(std::unique_ptr<Exchange> exchange, const Reply& reply);
  void abandon();

  std::unique_ptr<transport::Transport> transport_;
  std::chrono::milliseconds timeout_;
  const unsigned retries_;
  const bool read_only_;
  const std::optional<std::size_t> total_window_;
  Keys keys_;
  LidDirectory directory_;
  Monitor& monitor_;
  Window smps_;
  Window gmps_;
  std::vector<Flight> flights_;
  std::multimap<transport::Time, std::function<void()>> timers_;
  transport::Incoming incoming_;
  std::uint32_t last_transaction_id_ = 0;
  std::size_t submitted_ = 0;
  std::size_t finished_ = 0;
  std::optional<transport::Duration> round_trip_;  ///< a moving average
  Statistics statistics_;
};

/// The refusal of a change under `Settings::read_only`.
[[noreturn]] void fail_read_only();

}  // namespace ibsh::engine
