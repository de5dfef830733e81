#pragma once

#include "model/samples.h"

namespace ibsh::readings {

/// What a port has received since its physical counters were cleared. The errors are those of one direction.
struct BitErrors {
  static constexpr model::Topic topic{"ber"};
  std::uint64_t received_bits = 0;
  std::optional<std::uint64_t> raw_errors;        ///< before FEC
  std::optional<std::uint64_t> effective_errors;  ///< after FEC
  std::optional<std::uint64_t> symbol_errors;     ///< after FEC and retransmission
  std::vector<std::uint64_t> lane_errors;         ///< raw
  double seconds = 0;                             ///< since they were cleared
  std::optional<double> up_seconds;               ///< since the link came up; only adapters tell
  model::Timestamp read_at;
};

/// A bit error rate, to two digits.
struct Ber {
  double rate = 0;
  std::uint64_t errors = 0;

  /// With no error seen, `rate` is only what the true one is below, with 95% confidence.
  bool is_bound() const { return errors == 0; }
};

/// "2.5e-09" or "<1.4e-15"
std::string to_string(const Ber& ber);

/// None without a count, or without bits.
std::optional<Ber> ber_of(std::optional<std::uint64_t> errors, std::uint64_t bits);
inline std::optional<Ber> raw_ber(const BitErrors& row) { return ber_of(row.raw_errors, row.received_bits); }
inline std::optional<Ber> effective_ber(const BitErrors& row) {
  return ber_of(row.effective_errors, row.received_bits);
}
inline std::optional<Ber> symbol_ber(const BitErrors& row) { return ber_of(row.symbol_errors, row.received_bits); }

/// Whether the counters were cleared between two readings, even if they have since passed their old values.
bool was_cleared(const BitErrors& before, const BitErrors& after);
/// What was counted between two readings; or since the counters were cleared, if that came between.
BitErrors growth_between(const BitErrors& before, const BitErrors& after);

/// How many codewords had 0, 1, 2... bad symbols. A tail near `most_correctable` means that FEC has no margin left.
struct FecHistogram {
  static constexpr model::Topic topic{"fec_histogram"};
  std::vector<std::uint64_t> codewords;  ///< up to the last bin that is not empty
  std::vector<std::uint8_t> bin_ends;    ///< the most bad symbols in each bin; empty if bin n has just n
  std::uint8_t most_correctable = 0;

  unsigned symbols_in(std::size_t bin) const {
    return bin < bin_ends.size() ? bin_ends[bin] : static_cast<unsigned>(bin);
  }
  unsigned most_seen() const { return codewords.empty() ? 0 : symbols_in(codewords.size() - 1); }
};

}  // namespace ibsh::readings
