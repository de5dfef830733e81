#pragma once

#include <vector>

#include "base/text_file.h"
#include "wire/link_rate.h"

namespace ibsh::checks {

/// Before FEC, after it, and after retransmission too.
enum class BerKind : std::uint8_t { raw, effective, symbol };
constexpr std::array<std::string_view, 3> ber_names{"raw_ber", "effective_ber", "symbol_ber"};

/// A site's own limit, for the links that it matches.
struct BerRule {
  std::optional<wire::Speed> speed;
  std::string fec;  ///< in small letters; empty for any
  BerKind kind = BerKind::raw;
  double most = 0;
};

/// Whether a line of a thresholds file is for `read_ber_rules`.
bool is_ber_rule(std::string_view line);
/// Reads lines such as `NDR RS-544 effective_ber=1e-13`, and passes over the others.
std::vector<BerRule> read_ber_rules(const TextFile& file);

}  // namespace ibsh::checks
