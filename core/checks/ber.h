#pragma once

#include "checks/finding.h"
#include "readings/bit_errors.h"

namespace ibsh::checks {

/// The same port's row in the baseline; null without either.
template <class Row>
const Row* earlier_row(const model::Fabric& fabric, const Options& options, model::PortRef at) {
  const model::Samples* samples = options.baseline != nullptr ? samples_of(*options.baseline, Row::topic) : nullptr;
  if (samples == nullptr) return nullptr;
  const auto [first, last] = samples->places_of(fabric.key(at));
  return first == last ? nullptr : static_cast<const Row*>(samples->row(first));
}

/// What one port receives, against its limits.
struct BerJudgement {
  readings::BitErrors counted;  ///< since the baseline, if that has the port
  /// By `BerKind`.
  std::array<std::optional<readings::Ber>, 3> rates;
  std::array<std::optional<double>, 3> limits;  ///< the highest that pass
  BerKind worst = BerKind::raw;
  double excess = 0;  ///< the worst rate over its limit; no more than 1 while the errors are too few to tell
  std::optional<Severity> severity;
};

/// Which limit holds where a link's FEC or medium is not known.
enum class InDoubt : std::uint8_t { lenient, strict };

/// None if the port has no link, or its bit errors are not known.
std::optional<BerJudgement> judge_ber(const model::Fabric& fabric, const Options& options, model::PortRef at,
                                      InDoubt in_doubt = InDoubt::lenient);

/// "effective BER is 1e-9 (limit 5e-14) over 3 h", for each rate that is too high.
std::string describe_excess(const BerJudgement& judged);

/// The lane that has far more raw errors than the others, and how many times more than the next.
std::optional<std::pair<std::size_t, double>> odd_lane(const readings::BitErrors& counted);

/// "1e-9", "2.5e-14"
std::string short_rate(double rate);
/// "40 s", "12 min", "3 h", "30 days"
std::string rough_time(double seconds);

/// A link, by its worse end.
struct LinkBer {
  model::PortRef at;
  double excess = 0;
  BerKind worst = BerKind::raw;
  double rate = 0;
  std::optional<Severity> severity;
};

/// Each link with an end whose bit errors are known, in the order of `Fabric::links`.
std::vector<LinkBer> judge_links(const model::Fabric& fabric, const Options& options);

}  // namespace ibsh::checks
