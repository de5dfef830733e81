#include "base/stop_point.h"

#include <utility>

#include "base/error.h"

namespace ibsh {
namespace {

thread_local StoppableWork* innermost_work = nullptr;

}  // namespace

StoppableWork::StoppableWork(Monitor& monitor) : monitor_(monitor), outer_(std::exchange(innermost_work, this)) {}

StoppableWork::~StoppableWork() { innermost_work = outer_; }

void stop_point(std::size_t items) {
  constexpr std::size_t small_work = 100'000;
  StoppableWork* const work = innermost_work;
  if (work == nullptr) return;
  work->items_ += items;
  if (work->items_ > small_work && !work->monitor_.is_uninterrupted() && work->monitor_.take_stop_request())
    fail(ErrorKind::interrupted, "interrupted");
}

}  // namespace ibsh
