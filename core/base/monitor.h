#pragma once

#include <atomic>
#include <cstddef>
#include <string_view>

namespace ibsh {

/// How long work reaches whoever waits for it: progress and warnings go out, a request to stop comes in.
/// The base class shows nothing.
class Monitor {
 public:
  Monitor() = default;
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;
  virtual ~Monitor() = default;

  virtual void progress(std::string_view /*task*/, std::size_t /*done*/, std::size_t /*known*/) {}
  virtual void progress_ended() {}
  virtual void warn(std::string_view /*message*/) {}

  /// Safe in a signal handler.
  void request_stop() { stop_ = true; }
  /// True once for each request: whoever takes it must act on it.
  bool take_stop_request() { return stop_.load() && stop_.exchange(false); }

 private:
  std::atomic<bool> stop_ = false;
};

}  // namespace ibsh
