#pragma once

#include "model/count.h"
#include "model/samples.h"

namespace ibsh::readings {

/// What a switch port without a link still shows of the link that it had.
struct DownPort {
  static constexpr model::Topic topic{"down_port"};
  model::CounterValue link_downed;
  /// In 64 bits, and only if it had a link. The two ends of a cable agree on them.
  std::optional<std::uint64_t> xmit_packets;
  std::optional<std::uint64_t> rcv_packets;
  model::Timestamp read_at;

  bool was_up() const { return link_downed.count > 0; }
};

}  // namespace ibsh::readings
