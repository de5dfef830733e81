#pragma once

// Lets Ctrl-C stop long work that sends no MAD, such as rendering millions of table entries.

#include <cstddef>

#include "base/monitor.h"

namespace ibsh {

/// While one lives, `stop_point` obeys this monitor.
class StoppableWork {
 public:
  explicit StoppableWork(Monitor& monitor);
  StoppableWork(const StoppableWork&) = delete;
  StoppableWork& operator=(const StoppableWork&) = delete;
  ~StoppableWork();

 private:
  friend void stop_point(std::size_t items);

  Monitor& monitor_;
  StoppableWork* outer_;
  std::size_t items_ = 0;
};

/// Counts items of work, and fails if a stop was requested. Small work always runs to its end, so that an interrupted
/// burn can still report.
void stop_point(std::size_t items = 1);

}  // namespace ibsh
