#include "wire/link_rate.h"

#include "base/error.h"
#include "base/text.h"

namespace ibsh::wire {
namespace {

template <class Code, std::size_t Size>
std::optional<std::size_t> place_of(Code code, const std::array<Named<Code>, Size>& table) {
  const auto found = std::ranges::find(table, code, &Named<Code>::code);
  return found == table.end() ? std::nullopt : std::optional(static_cast<std::size_t>(found - table.begin()));
}

struct LaneGbps {
  double nominal;
  double data;
};

std::optional<double> link_gbps(const Rate& rate, double LaneGbps::*kind) {
  constexpr std::array<double, widths.size()> lanes{1, 2, 4, 8, 12};
  constexpr std::array<LaneGbps, speeds.size()> per_lane{
      {{2.5, 2}, {5, 4}, {10, 8}, {10, 10}, {14, 14.0625 * 64 / 66}, {25, 25}, {50, 50}, {100, 100}, {200, 200}}};
  static_assert(lanes.back() > 0 && per_lane.back().data > 0);
  const auto width = rate.width ? rank(*rate.width) : std::nullopt;
  const auto speed = rate.speed ? rank(*rate.speed) : std::nullopt;
  return width && speed ? std::optional(lanes[*width] * (per_lane[*speed].*kind)) : std::nullopt;
}

}  // namespace

std::optional<double> data_gbps(const Rate& rate) { return link_gbps(rate, &LaneGbps::data); }
std::optional<double> nominal_gbps(const Rate& rate) { return link_gbps(rate, &LaneGbps::nominal); }

std::optional<std::size_t> rank(Width width) { return place_of(width, widths); }
std::optional<std::size_t> rank(Speed speed) { return place_of(speed, speeds); }

std::string to_string(Width width) {
  const auto place = rank(width);
  return place ? std::string(widths[*place].name) : unknown_code(width.code);
}

std::string to_string(Speed speed) {
  if (const auto place = rank(speed)) return std::string(speeds[*place].name);
  if (speed.field == Speed::Field::base) return unknown_code(speed.code);
  return fmt::format("unknown (ext{} {})", speed.field == Speed::Field::extended2 ? "2" : "", speed.code);
}

Rate parse_rate(std::string_view text) {
  Rate rate;
  std::string_view rest = trim(text);
  for (const auto& [name, width] : widths) {
    if (!rate.width && equal_ignoring_case(rest.substr(0, name.size()), name)) {
      rate.width = width;
      rest = trim(rest.substr(name.size()));
    }
  }
  for (const auto& [name, speed] : speeds) {
    if (equal_ignoring_case(rest, name)) rate.speed = speed;
  }
  if (!rate.speed && (!rate.width || !rest.empty())) {
    fail(ErrorKind::value, "{} is no link rate: give 1x, 2x, 4x, 8x or 12x, and a speed from SDR to XDR, as in 4xHDR",
         quote(text));
  }
  return rate;
}

Speed active_speed(const PortInfo& port, const PortInfo& capabilities) {
  const auto read = [&](Speed::Field field, Bits<PortInfo> bits) {
    return Speed{field, static_cast<std::uint8_t>(bits.get(port))};
  };
  if ((capabilities.capability_mask & capability::extended_speeds) != 0) {
    const bool has_second_field = (capabilities.capability_mask & capability::has_mask2) != 0 &&
                                  (capabilities.capability_mask2 & capability2::extended_speeds2) != 0;
    const Speed extended2 = read(Speed::Field::extended2, port_info::speed_ext2_active);
    if (has_second_field && extended2.code != 0) return extended2;
    const Speed extended = read(Speed::Field::extended, port_info::speed_ext_active);
    if (extended.code != 0) return extended;
  }
  return read(Speed::Field::base, port_info::speed_active);
}

bool may_run_fdr10(std::uint32_t vendor_id, std::uint16_t device_id) {
  constexpr std::uint32_t bull = 0x119f;
  const auto among = [device_id](unsigned first, unsigned last) { return device_id >= first && device_id <= last; };
  const bool is_switch = among(0xc738, 0xc73b) || device_id == 0xcb20 || device_id == 0xcf08 || among(0xd2f0, 0xd2f2);
  const bool is_adapter = among(0x1003, 0x1021);
  return is_switch || is_adapter || (vendor_id == bull && among(0x1b00, 0x1bff));
}

}  // namespace ibsh::wire
