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

  /// While one lives, steps that must not be parted are under way: the engine leaves a request to stop for later, and
  /// a signal should not end the process.
  class Uninterrupted {
   public:
    explicit Uninterrupted(Monitor& monitor) : monitor_(monitor) { ++monitor_.uninterrupted_; }
    Uninterrupted(const Uninterrupted&) = delete;
    Uninterrupted& operator=(const Uninterrupted&) = delete;
    ~Uninterrupted() { --monitor_.uninterrupted_; }

   private:
    Monitor& monitor_;
  };

  /// Safe in a signal handler.
  bool is_uninterrupted() const { return uninterrupted_ > 0; }

 private:
  std::atomic<Stop> stop_ = Stop::none;
  std::atomic<unsigned> uninterrupted_ = 0;
};

}  // namespace ibsh
