#include "model/plans/spelling.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"
#include "model/names.h"

namespace ibsh::model {
namespace {

/// Reads a cell from left to right, without regard to letter case, spaces and underscores between its words.
class CellScanner {
 public:
  explicit CellScanner(std::string_view cell) : text_(lowercase(trim(cell))) {}

  bool take(std::string_view word) {
    const std::size_t start = std::min(text_.find_first_not_of(" _", at_), text_.size());
    if (text_.compare(start, word.size(), word) != 0) return false;
    at_ = start + word.size();
    return true;
  }

  bool take_any(std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [this](std::string_view word) { return take(word); });
  }

  std::optional<std::uint64_t> take_number() {
    take("");
    const std::size_t end = std::min(text_.find_first_not_of("0123456789", at_), text_.size());
    const auto number = try_parse_number(rest().substr(0, end - at_));
    at_ = end;
    return number;
  }

  std::optional<PortNumber> take_port() {
    const auto number = take_number();
    return number && *number <= all_ones(8) ? std::optional(static_cast<PortNumber>(*number)) : std::nullopt;
  }

  std::string_view rest() const { return std::string_view(text_).substr(at_); }
  /// A spreadsheet may add ".0" to a whole number.
  bool is_done() const {
    return rest().empty() || (rest().find_first_of(".,") == 0 && rest().find_first_not_of('0', 1) == std::string::npos);
  }

 private:
  std::string text_;
  std::size_t at_ = 0;
};

/// "Blade 16_Port 2/20" is leaf 16, chip 2, port 20.
bool read_blade_port(PlannedEnd& end) {
  CellScanner scanner(end.cell);
  const auto blade = scanner.take("blade") ? scanner.take_port() : std::nullopt;
  const auto chip = blade && scanner.take("port") ? scanner.take_port() : std::nullopt;
  const auto port = chip && scanner.take("/") ? scanner.take_port() : std::nullopt;
  if (!port || !scanner.is_done()) return false;
  end.name += fmt::format("/L{:02}/U{}", *blade, *chip);
  end.number = port;
  end.is_on_blade = true;
  return true;
}

/// "5", "P05", "Port 5", "IB Port 5" and "ib4"; and labels, which may have those words before them.
bool read_number_or_label(PlannedEnd& end) {
  CellScanner scanner(end.cell);
  const bool has_ib = scanner.take("ib");
  const bool has_port = scanner.take("port") || (!has_ib && scanner.take("p"));
  scanner.take("#");
  const std::string rest(trim(scanner.rest()));
  const bool is_xdr_label = scanner.take("sw");
  const auto number = scanner.take_port();
  if (!number) return false;
  if (is_xdr_label || scanner.take("/")) {
    end.label = rest;
    return true;
  }
  const bool counts_from_0 = has_ib && !has_port;
  if (!scanner.is_done() || (counts_from_0 && number == all_ones(8))) return false;
  end.number = static_cast<PortNumber>(*number + (counts_from_0 ? 1 : 0));
  if (has_ib) end.adapter = end.cell;
  return true;
}

/// "mlx5_4" and "HCA-2", perhaps with a port: "mlx4_0/P2", "mlx4_0:2" or "HCA-1 port 2".
bool read_adapter(PlannedEnd& end, std::string_view cell) {
  const std::size_t length = std::min(cell.find_first_of("/: "), cell.size());
  if (!is_adapter_word(cell.substr(0, length))) return false;
  if (length < cell.size()) {
    CellScanner scanner(cell.substr(length + 1));
    scanner.take_any({"port", "p"});
    end.adapter_port = scanner.take_port();
    if (end.adapter_port.value_or(0) == 0 || !scanner.is_done()) return false;
  }
  end.adapter = cell.substr(0, length);
  return true;
}

/// UFM gives an adapter's whole description as its port.
bool read_description(PlannedEnd& end) {
  const auto [host, adapter] = split_adapter_name(end.cell);
  if (equal_ignoring_case(end.cell, end.name)) return true;
  if (adapter.empty() || (!equal_ignoring_case(host, end.name) && !is_adapter_word(adapter))) return false;
  end.name = host;
  end.adapter = adapter;
  return true;
}

std::vector<wire::Rate> rates_giving(double gbps) {
  std::vector<wire::Rate> rates;
  for (const auto& width : wire::widths) {
    for (const auto& speed : wire::speeds) {
      if (wire::nominal_gbps({width.code, speed.code}) == gbps) rates.push_back({width.code, speed.code});
    }
  }
  return rates;
}

/// "400G", "400 Gb/s", and "200000" or "200,000" in Mb/s.
std::optional<double> take_gbps(CellScanner& scanner) {
  constexpr std::uint64_t thousand = 1000;
  auto number = scanner.take_number();
  if (!number) return std::nullopt;
  if (*number < thousand && scanner.take_any({",000", ".000", "000"})) *number *= thousand;
  scanner.take_any({".00", ".0", ",0"});
  const bool is_giga = scanner.take("g");
  const bool is_mega = !is_giga && (scanner.take("m") || *number >= thousand);
  scanner.take_any({"bit/s", "bps", "b/sec", "b/s", "bit", "b"});
  return static_cast<double>(*number) / (is_mega ? static_cast<double>(thousand) : 1);
}

std::optional<wire::Speed> take_speed(CellScanner& scanner) {
  for (const auto& [name, speed] : wire::speeds) {
    if (scanner.take(lowercase(name))) return speed;
  }
  return std::nullopt;
}

}  // namespace

std::optional<PlannedEnd> read_planned_end(std::string_view name, std::string_view cell) {
  PlannedEnd end{printable(name), printable(cell)};
  if (!cell.empty() && !read_blade_port(end) && !read_number_or_label(end) && !read_adapter(end, end.cell) &&
      !read_description(end)) {
    return std::nullopt;
  }
  // "Server 1 IB Port 2" has the port "IB Port 2".
  if (!end.adapter.empty() && lowercase(end.name).ends_with(' ' + lowercase(end.adapter))) {
    end.name = std::string(trim(end.name.substr(0, end.name.size() - end.adapter.size())));
  }
  return end;
}

std::optional<unsigned> adapter_number(std::string_view adapter) {
  CellScanner scanner(adapter);
  const bool counts_from_1 = scanner.take_any({"hca-", "ib port"});
  if (!counts_from_1 && !scanner.take_any({"mlx5_", "mlx4_", "hfi1_", "mthca", "qib", "ib"})) return std::nullopt;
  const auto number = scanner.take_port();
  if (!number || !scanner.is_done()) return std::nullopt;
  return *number + (counts_from_1 ? 0U : 1U);
}

void PlannedRate::read(std::string_view cell) {
  CellScanner scanner(cell);
  PlannedRate part;
  for (const auto& [name, width] : wire::widths) {
    if (!part.rate.width && scanner.take(name)) part.rate.width = width;
  }
  scanner.take("-");
  part.rate.speed = take_speed(scanner);
  const bool has_number = !scanner.rest().empty();
  if (has_number) part.gbps = take_gbps(scanner);
  if (!part.rate.speed) part.rate.speed = take_speed(scanner);
  if (part.gbps && part.rate.width && !part.rate.speed) {
    // "4x-50G" gives a lane's rate, and "4x 400G" can only give the link's.
    const double lanes =
        *wire::nominal_gbps({part.rate.width, wire::ndr}) / *wire::nominal_gbps({wire::widths[0].code, wire::ndr});
    const bool is_of_lane = cell.find('-') != std::string_view::npos || *part.gbps == 50 || *part.gbps == 25;
    if (is_of_lane) *part.gbps *= lanes;
  }
  if (!scanner.rest().empty() || (has_number && !part.gbps && !part.rate.speed) ||
      (part.gbps && rates_giving(*part.gbps).empty())) {
    fail(ErrorKind::value, "{} is no link rate: give one such as 4xHDR, NDR, 400G or 200000", quote(cell));
  }
  if (part.rate.width) rate.width = part.rate.width;
  if (part.rate.speed) rate.speed = part.rate.speed;
  if (part.gbps) gbps = part.gbps;
}

wire::Rate PlannedRate::against(const wire::Rate& actual) const {
  if (!gbps) return rate;
  // Wider but slower counts as degraded, so 100G must not be 4xEDR beside a link that is 2xNDR.
  const auto merit = [&](const wire::Rate& each) {
    const bool is_as_planned =
        each.width == rate.width.value_or(*each.width) && each.speed == rate.speed.value_or(*each.speed);
    const bool has_width = each.width == actual.width;
    const bool has_speed = each.speed == actual.speed;
    const bool is_4x = each.width == wire::width_4x;
    return std::array{is_as_planned, has_width && has_speed, is_4x && actual.width == wire::width_4x, has_speed, is_4x};
  };
  return std::ranges::max(rates_giving(*gbps), {}, merit);
}

}  // namespace ibsh::model
