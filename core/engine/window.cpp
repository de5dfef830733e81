#include "engine/window.h"

#include <utility>

namespace ibsh::engine {

void Window::add(std::unique_ptr<Exchange> exchange) {
  const std::size_t device = exchange->device;
  Lane& lane = lanes_[device];
  const bool was_ready = lane.is_ready();
  lane.waiting.push_back(std::move(exchange));
  if (!was_ready && lane.is_ready()) turns_.push_back(device);
}

std::unique_ptr<Exchange> Window::admit() {
  if (admitted_ == size_ || turns_.empty()) return nullptr;
  Lane& lane = lanes_.at(turns_.front());
  turns_.pop_front();
  auto exchange = std::move(lane.waiting.front());
  lane.waiting.pop_front();
  ++lane.admitted;
  ++admitted_;
  if (lane.is_ready()) turns_.push_back(exchange->device);
  return exchange;
}

void Window::release(const Exchange& exchange) {
  Lane& lane = lanes_.at(exchange.device);
  const bool was_ready = lane.is_ready();
  --lane.admitted;
  --admitted_;
  if (!was_ready && lane.is_ready()) turns_.push_back(exchange.device);
  if (lane.admitted == 0 && lane.waiting.empty()) lanes_.erase(exchange.device);
}

void Window::clear() {
  lanes_.clear();
  turns_.clear();
  admitted_ = 0;
}

}  // namespace ibsh::engine
