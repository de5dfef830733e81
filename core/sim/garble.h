#pragma once

#include <random>

#include "transport/transport.h"

namespace ibsh::sim {

struct Delivery {
  std::vector<std::uint8_t> reply;
  transport::Duration delay;
};

/// What a sick device or driver does to a share of the replies.
struct Garbling {
  enum class Kind : std::uint8_t {
    duplicate,
    late,
    cut_short,
    nonsense,  ///< only its transaction id and class are right
    noise,     ///< its headers are right, so nothing but its content can give it away
  };

  Kind kind = Kind::duplicate;
  unsigned percent = 0;
};

/// What arrives in place of `delivery`, for a request that waits `timeout`.
std::vector<Delivery> garble(const Garbling& garbling, Delivery delivery, transport::Duration timeout,
                             std::mt19937& random);

}  // namespace ibsh::sim
