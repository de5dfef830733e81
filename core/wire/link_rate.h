#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "wire/smp_fields.h"

namespace ibsh::wire {

/// A link width, as PortInfo codes it. Codes without a name are kept.
struct Width {
  std::uint8_t code = 0;
  bool operator==(const Width&) const = default;
};

/// A link speed: the field that holds it, and its code there.
struct Speed {
  enum class Field : std::uint8_t { base, mellanox, extended, extended2 };
  Field field = Field::base;
  std::uint8_t code = 0;
  bool operator==(const Speed&) const = default;
};

template <class Code>
struct Named {
  std::string_view name;
  Code code;
};

constexpr Width width_2x{16};
constexpr Width width_4x{2};
/// Narrowest first.
constexpr std::array<Named<Width>, 5> widths{
    {{"1x", {1}}, {"2x", width_2x}, {"4x", width_4x}, {"8x", {4}}, {"12x", {8}}}};

constexpr Speed sdr{Speed::Field::base, 1};
constexpr Speed qdr{Speed::Field::base, 4};
constexpr Speed fdr10{Speed::Field::mellanox, 1};
constexpr Speed hdr{Speed::Field::extended, 4};
constexpr Speed ndr{Speed::Field::extended, 8};
constexpr Speed xdr{Speed::Field::extended2, 1};
/// Slowest first.
constexpr std::array<Named<Speed>, 9> speeds{{{"SDR", sdr},
                                              {"DDR", {Speed::Field::base, 2}},
                                              {"QDR", qdr},
                                              {"FDR10", fdr10},
                                              {"FDR", {Speed::Field::extended, 1}},
                                              {"EDR", {Speed::Field::extended, 2}},
                                              {"HDR", hdr},
                                              {"NDR", ndr},
                                              {"XDR", xdr}}};

std::string to_string(Width width);
std::string to_string(Speed speed);

/// The place in `widths` or `speeds`; none for an unknown code.
std::optional<std::size_t> rank(Width width);
std::optional<std::size_t> rank(Speed speed);

struct Rate {
  std::optional<Width> width;
  std::optional<Speed> speed;
};

/// What a link carries each way after encoding, in Gb/s: 32 for 4xQDR. None unless its width and speed have names.
std::optional<double> data_gbps(const Rate& rate);
/// The rate that a link is sold under, and that the SA gives: 40 for 4xQDR.
std::optional<double> nominal_gbps(const Rate& rate);

/// Reads `4xHDR`, `2x` or `EDR`, in any letter case.
Rate parse_rate(std::string_view text);

/// The speed that `port` runs at. `capabilities` is the port itself, or port 0 of a switch.
/// FDR10 reads as QDR here: see `may_run_fdr10`.
Speed active_speed(const PortInfo& port, const PortInfo& capabilities);

/// Whether a device is known to have MlnxExtPortInfo. Others may take that vendor attribute for something else.
bool may_run_fdr10(std::uint32_t vendor_id, std::uint16_t device_id);

inline bool runs_fdr10(const MlnxExtPortInfo& info) { return (info.link_speed_active & fdr10.code) != 0; }

}  // namespace ibsh::wire
