#pragma once

#include "model/samples.h"

namespace ibsh::readings {

/// As the registers number the modes, which is not as MADs do. There are more than are named here.
enum class Fec : std::uint8_t {
  none = 0,
  rs_528 = 2,
  rs_271 = 3,
  rs_544 = 7,
  rs_544_plr = 12,
  rs_271_plr = 13,
  rs_272_plr = 14,
};
constexpr std::uint8_t fec_count = 19;
std::string to_string(Fec fec);
/// Whether the link sends again what FEC could not correct.
bool retransmits(Fec fec);

/// How a port's link runs, and what its firmware thinks is wrong with it.
struct LinkState {
  static constexpr model::Topic topic{"link_state"};
  // Some opcodes.
  static constexpr std::uint16_t nothing_wrong = 0;
  static constexpr std::uint16_t closed_by_command = 1;
  static constexpr std::uint16_t no_signal = 57;
  static constexpr std::uint16_t no_cable = 1024;

  std::optional<Fec> fec;  ///< none while the link is down
  std::optional<std::uint16_t> opcode;
  std::optional<std::string> message;  ///< the firmware's own words, if something is wrong; printable
};

/// What the opcode means; none if it is not known here.
std::optional<std::string_view> diagnosis_of(const LinkState& row);

}  // namespace ibsh::readings
