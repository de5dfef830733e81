#pragma once

// What one event says against its place, whatever that place is.

#include "suspects/ranking.h"

namespace ibsh::suspects {

/// How likely such an event is to kill a job that crosses it, up to 100. 0 for one that hurts none.
double harm_of(const history::Event& event, bool is_at_host);

struct Timing {
  enum class Kind : std::uint8_t {
    outside,
    during,    ///< it began in the window
    perhaps,   ///< it began between two readings, only one of which is in the window
    undated,   ///< the device has only a total
    standing,  ///< it began earlier, and went on
  };
  Kind kind = Kind::outside;
  double weight = 0;
};

Timing timing_of(const history::Event& event, const Question& question);

/// Whether these events of one kind on one link, in the window, are no more than it had before.
bool is_chronic(std::span<const history::Event* const> earlier, std::span<const history::Event* const> during,
                history::Window window);

}  // namespace ibsh::suspects
