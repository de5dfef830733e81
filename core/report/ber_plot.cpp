#include "report/ber_plot.h"

#include <fmt/format.h>

#include <cmath>

#include "base/text.h"
#include "report/details.h"
#include "report/wording.h"

namespace ibsh::report {
namespace {

/// Links from left to right; upwards, the rate as a multiple of its limit, in powers of ten.
class BerPlot {
 public:
  static constexpr double width = 1200;
  static constexpr double height = 250;

  explicit BerPlot(std::span<const checks::LinkBer> links)
      : count_(static_cast<double>(links.size())),
        highest_(std::max(2, static_cast<int>(std::ceil(std::log10(
                                 std::max(1.0, std::ranges::max(links, {}, &checks::LinkBer::excess).excess)))))) {}

  long x_of(std::size_t place) const {
    return std::lround(left + ((static_cast<double>(place) + 0.5) / count_ * (width - left)));
  }
  long y_of(double excess) const {
    const double power = std::max<double>(lowest, std::log10(std::max(excess, 1e-99)));
    return std::lround(margin + ((highest_ - power) / (highest_ - lowest) * (height - (2 * margin))));
  }

  std::string axes() const {
    std::string out;
    for (int power = lowest; power <= highest_; power += highest_ > 6 ? 3 : 2) {
      std::string label = power == 0 ? "limit" : fmt::format("× 1e{}", power);
      if (power == lowest) label.insert(0, "≤ ");
      const long y = y_of(std::pow(10, power));
      out += fmt::format(R"(<path class="{}" d="M{} {}H{}"/><text class="remark" x="{}" y="{}">{}</text>)",
                         power == 0 ? "limit" : "grid", left, y, width, left - 8, y, label);
    }
    return out;
  }

 private:
  static constexpr double left = 76;
  static constexpr double margin = 22;
  static constexpr int lowest = -6;

  double count_;
  int highest_;
};

/// `number` is that of its finding, or 0 if that was silenced.
std::string outlier_html(const model::Fabric& fabric, const checks::LinkBer& link, std::pair<long, long> point,
                         std::size_t number, bool is_named) {
  const auto [x, y] = point;
  const std::string name = html_text(fabric.label(link.at));
  std::string mark =
      fmt::format(R"(<title>{}: {} {}</title><circle cx="{}" cy="{}" r="6"/>)", name,
                  checks::ber_names.at(static_cast<std::size_t>(link.worst)), checks::short_rate(link.rate), x, y);
  if (is_named) mark += fmt::format(R"(<text x="{}" y="{}">{}</text>)", std::min(x, 1140L), y - 14, name);
  const std::string style = to_string(*link.severity);
  if (number == 0) return fmt::format(R"(<g class="outlier {}">{}</g>)", style, mark);
  return fmt::format(R"(<a class="outlier {}" href="#{}-{}">{}</a>)", style,
                     number <= most_details ? "detail" : "finding", number, mark);
}

}  // namespace

std::string ber_section(const model::Fabric& fabric, std::span<const checks::LinkBer> links,
                        std::span<const checks::Finding> findings) {
  constexpr std::size_t most_named = 8;
  if (links.empty()) return "";
  std::map<model::PortRef, std::size_t> numbers;
  for (std::size_t place = 0; place < findings.size(); ++place) {
    const checks::Finding& finding = findings[place];
    if (finding.code == "ber") numbers.try_emplace({finding.at->node, finding.at->port.value_or(0)}, place + 1);
  }
  const BerPlot plot(links);
  const auto bad = static_cast<std::size_t>(
      std::ranges::count_if(links, [](const auto& link) { return link.severity.has_value(); }));
  std::set<std::pair<long, long>> points;
  std::string outliers;
  for (std::size_t place = 0; place < links.size(); ++place) {
    const checks::LinkBer& link = links[place];
    const std::pair point(plot.x_of(place), plot.y_of(link.excess));
    if (link.severity) {
      const std::size_t number = numbers.contains(link.at) ? numbers.at(link.at) : 0;
      outliers += outlier_html(fabric, link, point, number, bad <= most_named);
    } else {
      // Dots that would hide each other are drawn once.
      points.emplace(point.first / 3 * 3, point.second / 2 * 2);
    }
  }
  std::string dots;
  for (const auto& [x, y] : points) dots += fmt::format("M{} {}h0", x, y);
  const std::size_t unknown = fabric.links().size() - links.size();
  return fmt::format(
      R"(<section id="ber"><div class="bar"><h2>Bit errors</h2><p class="note">{} of {} above the limit{}</p></div>)"
      R"(<div class="scroll"><svg viewBox="0 0 {} {}" aria-label="Each link's bit error rate against its limit">{})"
      R"(<path class="dots" d="{}"/>{}</svg></div><p class="note">A dot is a link, placed by whichever rate, at either )"
      R"(end, is highest against its own limit. <span class="how">Click one above the line for its details.)"
      "</span></p></section>",
      bad, counted(links.size(), "link"), unknown > 0 ? fmt::format("; {} more not examined", unknown) : "",
      BerPlot::width, BerPlot::height, plot.axes(), dots, outliers);
}

}  // namespace ibsh::report
