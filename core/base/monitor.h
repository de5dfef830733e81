#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string_view>

namespace ibsh {

class Value;

/// How long work reaches whoever waits for it: progress and warnings go out, a request to stop comes in.
/// The base class shows nothing.
class Monitor {
 public:
  Monitor() = default;
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  virtual ~Monitor() = default;

  virtual void progress(std::string_view /*task*/, std::size_t /*done*/, std::size_t /*known*/,
                        std::string_view /*unit*/) {}
  virtual void progress_ended() {}
  virtual void warn(std::string_view /*message*/) {}
  /// Shows `preamble`, and asks for a yes or no. None if there is nobody to ask.
  virtual std::optional<bool> confirm(std::string_view /*preamble*/, std::string_view /*question*/) {
    return std::nullopt;
  }

  /// The lines of the terminal, if someone watches one and can press keys.
  virtual std::optional<std::size_t> screen_lines() const { return std::nullopt; }
  /// Fills that terminal with a heading and a table, and returns after `wait` of real time or with the first key.
  virtual std::optional<char> show(std::string_view /*heading*/, const Value& /*table*/,
                                   std::chrono::milliseconds /*wait*/) {
    return std::nullopt;
  }
  /// Gives the terminal back as it was before the first `show`.
  virtual void show_ended() {}

  enum class Stop { none, once, lasting };

  /// Safe in a signal handler. `none` withdraws a request.
  void request_stop(Stop stop = Stop::once) { stop_ = stop; }
  /// For work that winds down by itself, and leaves the request for whoever called it.
  bool is_stop_requested() const { return stop_ != Stop::none; }
  /// Whoever is told true must stop. A lasting request stays for all work that follows.
  bool take_stop_request() {
    Stop stop = stop_;
    if (stop == Stop::once) stop_.compare_exchange_strong(stop, Stop::none);
    return stop != Stop::none;
  }

 private:
  std::atomic<Stop> stop_ = Stop::none;
};

}  // namespace ibsh
