#pragma once

#include "model/samples.h"

namespace ibsh::readings {

/// Why a link went down, by the firmware's code. There are more than are named here.
enum class DownReason : std::uint8_t {
  none = 0,
  fec_sync_lost = 5,
  in_band_command = 17,
  remote_fault = 20,
  peer_training = 21,
  unplugged = 23,
  peer_disabled = 33,
  peer_reset = 37,
};
std::string to_string(DownReason reason);

/// What the reasons of both ends come to.
enum class DownCause : std::uint8_t {
  none,
  signal,
  link_layer,
  module,
  unplugged,
  command,
  peer_command,
  peer_restart,
  peer_fault,
};
std::string_view to_string(DownCause cause);
/// Whether somebody meant it to happen.
inline bool is_intended(DownCause cause) {
  return cause == DownCause::command || cause == DownCause::peer_command || cause == DownCause::peer_restart;
}

/// How often a port's link has dropped, and why it last did. A reason is absent if its code is not known here.
struct LinkDown {
  static constexpr model::Topic topic{"link_down"};
  std::optional<std::uint32_t> link_downs;  ///< that this end did not intend, whatever the peer did
  std::optional<std::uint32_t> recoveries;  ///< since the link came up
  std::optional<double> seconds;            ///< since the counters were cleared
  std::optional<DownReason> reason;
  std::optional<DownReason> peer_reason;  ///< as the peer told it when the link came up again
};

std::optional<DownCause> cause_of(const LinkDown& row);
/// "the module was unplugged"; empty if it never went down, or the reason is unknown.
std::string explain(const LinkDown& row);

}  // namespace ibsh::readings
