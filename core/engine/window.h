#pragma once

#include <deque>
#include <list>
#include <unordered_map>

#include "engine/request.h"

namespace ibsh::engine {

/// A request on its way, with what has happened to it so far.
struct Exchange {
  Request request;
  Callback on_reply;
  std::size_t device = 0;  ///< equal for requests that go the same way
  unsigned losses = 0;
  unsigned busy_replies = 0;
  unsigned redirects = 0;
};

/// Decides which request goes next. Devices take turns, so that a slow one holds up only its own requests.
class Window {
 public:
  /// A switch's agent is a small CPU that the SM needs too.
  static constexpr unsigned most_per_device = 4;

  explicit Window(std::size_t size) : size_(size) {}

  void add(std::unique_ptr<Exchange> exchange);
  /// The next request, which holds a place until `release`; null if none may go now.
  std::unique_ptr<Exchange> admit();
  void release(const Exchange& exchange);
  void clear();
  std::size_t admitted() const { return admitted_; }

 private:
  struct Lane {
    std::list<std::unique_ptr<Exchange>> waiting;
    unsigned admitted = 0;

    bool is_ready() const { return !waiting.empty() && admitted < most_per_device; }
  };

  std::size_t size_;
  std::size_t admitted_ = 0;
  std::unordered_map<std::size_t, Lane> lanes_;
  std::deque<std::size_t> turns_;  ///< each device whose lane is ready, once
};

}  // namespace ibsh::engine
